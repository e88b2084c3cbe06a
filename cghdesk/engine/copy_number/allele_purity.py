"""Fits a tumour's purity and ploidy to its levels and its alleles together, after ASCAT (Van Loo et al. 2010).

A level gives only a difference in copies, where the balance of the alleles gives their ratio. Together they also fix
which level has two copies, and how far the array compresses. Unlike ASCAT, this weighs every solution by how common its
states are, allows for subclones, and says when rivals remain.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from cghdesk.engine.copy_number.allele_search import (
    COMPRESSIONS,
    COPIES_AT_ZERO,
    DOUBLED,
    PURITIES,
    JointSegment,
    Peak,
    Search,
)
from cghdesk.engine.copy_number.allele_states import TUMOUR_STATES, State
from cghdesk.engine.copy_number.purity import (
    LEAST_CHANCE,
    LEAST_DIFFERENCE,
    MOST_SOLUTIONS,
    is_same_solution,
    purity_log_prior,
)
from cghdesk.engine.kinds import LEAST_PURITY, Tumour
from cghdesk.model.probes import Mask
from cghdesk.model.purity import BASELINE_NAMES, PurityFit, Solution

_MOST_HYPODIPLOID = 1.7  # ploidy: 39 chromosomes
_MOST_SEGMENTS = 80  # of the changes, and half as many of the rest: the longest are fitted


def fit_allele_purity(
    segments: Sequence[JointSegment], usual: float, usual_sd: float, stated: Tumour, keeps_zero: bool
) -> tuple[PurityFit, Peak] | None:
    """None where no segment is changed. `usual` is the compression that is expected.

    With `keeps_zero`, the analyst has chosen the baseline's level, and only its copies are fitted.
    """
    fitted = sorted(segments, key=lambda segment: (not segment.is_change, -segment.level.size))
    changes = [segment for segment in fitted if segment.is_change]
    if not changes:
        return None
    fitted = [*changes[:_MOST_SEGMENTS], *fitted[len(changes) :][: _MOST_SEGMENTS // 2]]
    search = Search(fitted, -0.5 * ((COMPRESSIONS - usual) / usual_sd) ** 2, stated)
    allowed = np.ones((len(PURITIES), len(COPIES_AT_ZERO)), bool)
    if keeps_zero:
        allowed &= np.isin(COPIES_AT_ZERO.round(1), list(BASELINE_NAMES))
    peaks = _with_doubled_twin(sorted(search.peaks(allowed), key=lambda peak: -peak.log_mass), stated)
    total = logsumexp([peak.log_mass for peak in peaks])
    used = _peak_to_use(search, peaks, allowed, stated)
    if keeps_zero:
        used = _with_baseline(used, round(used.solution.tumour_copies(2 * 2 ** (-used.zero / used.compression))))

    def weighed(peak: Peak) -> Solution:
        differing = search.sizes[peak.states != used.states].sum()
        chance = float(np.exp(peak.log_mass - total))
        purity = max(peak.solution.purity, LEAST_PURITY)
        return replace(peak.solution, purity=purity, chance=chance, changes_meaning=bool(differing >= LEAST_DIFFERENCE))

    others = [weighed(peak) for peak in peaks if not np.array_equal(peak.states, used.states)]
    others = others[:1] + [other for other in others[1:] if other.chance >= LEAST_CHANCE]
    solution = weighed(used)
    zero = 0 if keeps_zero else used.zero
    fit = PurityFit(
        solutions=(solution, *others[: MOST_SOLUTIONS - 1]),
        levels=tuple(replace(segment.level, log2=segment.level.log2 - zero) for segment in segments),
        changes=len(
            {(each.level.chrom, state) for each, state in zip(fitted, used.states, strict=True) if each.is_change}
        ),
        purity_range=(round(solution.purity, 2), round(solution.purity, 2)),
        is_chosen=bool(stated.chosen_purity or stated.chosen_copies),
        uses_alleles=True,
    )
    return fit, replace(used, zero=zero)


def _with_doubled_twin(peaks: list[Peak], stated: Tumour) -> list[Peak]:
    """Both lists go from the likeliest down.

    A hypodiploid clone often doubles and changes no further. Every level and balance then stays as it was, at a purity
    of p / (2 - p), so only the prior tells the two apart.
    """
    best = peaks[0]
    single = best.solution
    if single.ploidy > _MOST_HYPODIPLOID:
        return peaks
    doubled = Solution(
        purity=round(single.purity / (2 - single.purity), 3),
        baseline_copies=2 * single.baseline_copies,
        ploidy=2 * single.ploidy,
    )
    of_single, of_doubled = purity_log_prior(np.array([single.purity, doubled.purity]), stated.purity / 100)
    twin = replace(
        best,
        solution=doubled,
        states=np.array([_doubled_state(TUMOUR_STATES[state]) for state in best.states]),
        log_mass=best.log_mass + np.log(DOUBLED / (1 - DOUBLED)) + of_doubled - of_single,
    )
    others = [peak for peak in peaks if not is_same_solution(peak.solution, doubled)]
    return sorted([twin, *others], key=lambda peak: -peak.log_mass)


def _doubled_state(state: State) -> int:
    """Its place in TUMOUR_STATES, which end at a highest number of copies."""
    total = min(2 * state.total, TUMOUR_STATES[-1].total)
    return TUMOUR_STATES.index(State(total, min(2 * state.minor, total // 2)))


def _peak_to_use(search: Search, peaks: Sequence[Peak], allowed: Mask, stated: Tumour) -> Peak:
    """The analyst's choice, or else the likeliest."""
    purity = stated.chosen_purity / 100
    if purity:
        is_nearest = np.arange(len(PURITIES)) == np.argmin(np.abs(PURITIES - purity))
        at_purity = sorted(search.peaks(allowed & is_nearest[:, None]), key=lambda peak: -peak.log_mass)
        peaks = [replace(peak, solution=replace(peak.solution, purity=purity)) for peak in at_purity]
    matching = [peak for peak in peaks if stated.chosen_copies in (0, peak.solution.baseline_copies)]
    return matching[0] if matching else _with_baseline(peaks[0], stated.chosen_copies)


def _with_baseline(peak: Peak, copies: int) -> Peak:
    return replace(peak, solution=replace(peak.solution, baseline_copies=max(copies, 1)))
