"""Fits a tumour's purity and ploidy to its levels, lists the other solutions, and says when they leave it open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from cghdesk.engine.copy_number import comb
from cghdesk.engine.copy_number.histories import HISTORIES
from cghdesk.engine.copy_number.response import cross_hybridization
from cghdesk.engine.copy_number.tumour_levels import TumourLevel
from cghdesk.engine.copy_number.tumour_states import copies_and_share
from cghdesk.engine.kinds import LEAST_PURITY, Tumour
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats
from cghdesk.model.purity import BASELINE_NAMES, FAR_FROM_PATHOLOGIST, FittedLevel, PurityFit, Solution
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Response, ResponseSource

# Past 1, the array responds better than was thought. Such a solution is given as a pure tumour.
_PURITIES = np.arange(LEAST_PURITY, 1.2, 0.0025)
_EXCESS_SD = 0.06
_USUAL_PURITY = 0.3  # a laboratory seldom takes a sample with less, so the prior falls below it
_PATHOLOGIST_SD = 0.1
_PATHOLOGIST_WRONG = 0.05  # the chance that an estimate by eye says nothing

SAME_PURITY = 0.2  # as a log ratio: peaks this close are one solution
MOST_SOLUTIONS = 6
LEAST_CHANCE = 1e-5
_LEAST_DIPLOID_CHANCE = 0.2
_RIVAL_CHANCE = 0.05  # from here, another meaning holds the sample for review
_LEAST_SURE_PURITY = 0.2  # with alleles. Below it, a copy moves a level no further than a wave does.
LEAST_DIFFERENCE = 20_000_000  # bp, about the shortest arm: two solutions that differ over less have one meaning


def fit_purity(
    levels: Sequence[TumourLevel], male_x: TumourLevel | None, response: Response, stated: Tumour
) -> PurityFit | None:
    """`levels` are the autosomes'. None where they show no change, and no purity is stated."""
    changes = [level for level in levels if level.is_change]
    if not (changes or stated.purity or stated.chosen_purity):
        return None
    fitted = _fitted_solutions(levels, male_x, response.value, stated.purity / 100) if changes else []
    solution = _solution_to_use(fitted, levels, stated)
    if fitted and _contradicts(stated, fitted[0]):
        # The levels may all be one subclone's, which no peak stands for.
        by_eye = _solution(max(stated.purity / 100, LEAST_PURITY), 2, levels, chance=LEAST_CHANCE)
        if not any(
            is_same_solution(by_eye, each) and each.chance >= LEAST_CHANCE for each in fitted[: MOST_SOLUTIONS - 1]
        ):
            fitted = [fitted[0], by_eye, *(each for each in fitted[1:] if not is_same_solution(by_eye, each))]
    others = [
        replace(other, changes_meaning=_differ(solution, other, levels))
        for other in fitted
        if not is_same_solution(other, solution)
    ]
    # What the levels rule out is not offered, unless the solution in use would else stand alone.
    others = others[:1] + [other for other in others[1:] if other.chance >= LEAST_CHANCE]
    return PurityFit(
        solutions=(solution, *others[: MOST_SOLUTIONS - 1]),
        levels=tuple(
            FittedLevel(part.chrom, part.start, part.end, level.log2) for level in levels for part in level.parts
        ),
        changes=len(changes),
        purity_range=_purity_range(solution, response),
        is_chosen=bool(stated.chosen_purity or stated.chosen_copies),
    )


def _contradicts(stated: Tumour, solution: Solution) -> bool:
    """Levels can show that a tumour is purer than it looked, but not that it is less pure."""
    return stated.purity / 100 - solution.purity > FAR_FROM_PATHOLOGIST


def _fitted_solutions(
    levels: Sequence[TumourLevel], male_x: TumourLevel | None, response: float, stated: float
) -> list[Solution]:
    """Each peak of the posterior, from the likeliest down."""
    changes = [level for level in levels if level.is_change]
    peaks = []
    for baseline in BASELINE_NAMES:
        by_history = [
            history.log_prior(levels) + comb.log_likelihood(changes, male_x, _PURITIES, history, response)
            for history in HISTORIES
            if history.baseline == baseline
        ]
        posterior = purity_log_prior(_PURITIES, stated) + logsumexp(by_history, axis=0)
        peaks += [(mass, purity, baseline) for purity, mass in _peaks(posterior)]
    peaks.sort(reverse=True)
    total = logsumexp([mass for mass, _, _ in peaks])
    return [_solution(purity, baseline, levels, float(np.exp(mass - total))) for mass, purity, baseline in peaks]


def purity_log_prior(purities: Floats, stated: float) -> Floats:
    prior = np.minimum(purities / _USUAL_PURITY, 1)
    if stated:
        near = np.exp(-0.5 * ((np.minimum(purities, 1) - stated) / _PATHOLOGIST_SD) ** 2)
        prior *= _PATHOLOGIST_WRONG + (1 - _PATHOLOGIST_WRONG) * near / (_PATHOLOGIST_SD * np.sqrt(2 * np.pi))
    return np.log(prior) - 0.5 * (np.maximum(purities - 1, 0) / _EXCESS_SD) ** 2


def _peaks(log_posterior: Floats) -> Iterator[tuple[float, float]]:
    """The purity of each, and the log of the posterior around it.

    Between the peaks every change would be a subclone's, which gives the same copies, and so counts for no solution.
    """
    padded = np.pad(log_posterior, 1, constant_values=-np.inf)
    tops = np.flatnonzero((log_posterior > padded[:-2]) & (log_posterior >= padded[2:]))
    free = np.ones(len(_PURITIES), bool)
    for top in sorted(tops.tolist(), key=lambda top: -log_posterior[top]):
        if free[top]:
            near = free & (np.abs(np.log(_PURITIES / _PURITIES[top])) < SAME_PURITY)
            free &= ~near
            yield float(_PURITIES[top]), float(logsumexp(log_posterior[near]))


def _solution(purity: float, baseline: int, levels: Sequence[TumourLevel], chance: float) -> Solution:
    solution = Solution(purity=round(min(purity, 1), 3), baseline_copies=baseline, ploidy=baseline, chance=chance)
    broad = [level for level in levels if level.is_broad]
    if not broad:
        return solution
    copies = [max(solution.tumour_copies(level.mixture), 0) if level.is_change else baseline for level in broad]
    return replace(solution, ploidy=round(float(np.average(copies, weights=[level.size for level in broad])), 2))


def _solution_to_use(fitted: Sequence[Solution], levels: Sequence[TumourLevel], stated: Tumour) -> Solution:
    """The analyst's choice, or else the likeliest. With no change to fit, the pathologist's purity.

    One comb fits several baselines alike, so the diploid one, which is the simplest, stands until it is unlikely.
    """
    baseline = stated.chosen_copies
    if not baseline and sum(each.chance for each in fitted if each.baseline_copies == 2) >= _LEAST_DIPLOID_CHANCE:
        baseline = 2
    allowed = [each for each in fitted if baseline in (0, each.baseline_copies)]
    if stated.chosen_purity:
        chosen = _solution(stated.chosen_purity / 100, baseline or 2, levels, chance=0)
        return replace(chosen, chance=sum(each.chance for each in fitted if is_same_solution(each, chosen)))
    if allowed:
        return allowed[0]
    return _solution(max(stated.purity / 100, LEAST_PURITY), baseline or 2, levels, chance=1)


def _purity_at(step: float, baseline: int) -> float:
    """The inverse of `Solution.step`, up to 1."""
    return 2 * step / max(2 + step * (2 - baseline), 2 * step)


def is_same_solution(one: Solution, other: Solution) -> bool:
    return one.baseline_copies == other.baseline_copies and abs(np.log(one.purity / other.purity)) < SAME_PURITY


def _differ(one: Solution, other: Solution, levels: Sequence[TumourLevel]) -> bool:
    """Whether they differ in the baseline, in a homozygous loss, or in the copies of an arm."""
    if one.baseline_copies != other.baseline_copies:
        return True
    differing = 0
    for level in levels:
        if level.is_change:
            copies = {
                copies_and_share(each.tumour_copies(level.mixture), each.baseline_copies, level.size)[0]
                for each in (one, other)
            }
            if len(copies) > 1 and 0 in copies:
                return True
            differing += level.size * (len(copies) > 1)
    return differing >= LEAST_DIFFERENCE


def _purity_range(solution: Solution, response: Response) -> tuple[float, float]:
    """The same comb is that of a purer tumour on an array that responds less."""
    highest = 1 if response.source is ResponseSource.ASSUMED else min(2 * response.value - response.least, 1)
    k = cross_hybridization(response.value)
    purities = []
    for other in (highest, response.least):
        step = solution.step * (2 + cross_hybridization(other)) / (2 + k)
        purities.append(round(_purity_at(float(step), solution.baseline_copies), 2))
    return purities[0], purities[1]


def purity_flags(fit: PurityFit | None, stated: Tumour) -> Iterator[Flag]:
    """Ratios can suggest a baseline that is not diploid, but only alleles can prove it."""
    if fit is None:
        return
    solution = fit.solution
    if not fit.changes and solution.purity < _USUAL_PURITY:
        detail = "No broad change shows, but with so few tumour cells one could be missed."
        yield Flag(FlagKind.FEW_TUMOUR_CELLS, detail, QcStatus.REVIEW)
    if fit.is_chosen:
        return
    rivals = [other for other in fit.solutions if other.changes_meaning]
    detail = f"The levels fit {_in_words(solution)}"
    if _contradicts(stated, solution):
        detail += f", but the pathologist gave {stated.purity:g}%. In a purer tumour, they would be a subclone's"
    elif fit.uses_alleles and solution.purity < _LEAST_SURE_PURITY:
        detail += ", but with so few tumour cells, one copy more or fewer hardly shows"
    elif (solution.baseline_copies == 2 or fit.uses_alleles) and sum(rival.chance for rival in rivals) < _RIVAL_CHANCE:
        return
    elif rivals:
        detail += f", but also {_in_words(rivals[0])}, which gives other copies"
    evidence = "The array" if fit.uses_alleles else "Ratios alone"
    detail += f". {evidence} cannot settle it; a karyotype, FISH or the DNA index can."
    yield Flag(FlagKind.PLOIDY_OPEN, detail, QcStatus.REVIEW)


def _in_words(solution: Solution) -> str:
    return f"a {BASELINE_NAMES[solution.baseline_copies]} baseline ({solution.label})"
