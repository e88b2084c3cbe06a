"""Well-known patterns among a tumour's changes. What each means depends on the tumour's type, which is not known."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from cghdesk.genome.arms import human_arms
from cghdesk.interpretation.labelled_tables import rows_of
from cghdesk.interpretation.patterns import Pattern, PatternKind
from cghdesk.interpretation.tumours.karyotype import MOST_HYPERDIPLOID, Karyotype, stretches_of
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import is_autosome, order, short
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary
from cghdesk.model.words import with_capital

_LEAST_ARM_SHARE = 0.2  # a call that holds less of an arm is no part of that arm's change
_LEAST_HYPERDIPLOID = 51
_LEAST_TRISOMIES = 4
_MOST_NEAR_HAPLOID = 31
_MOST_LOW_HYPODIPLOID = 39
_LEUKAEMIA_GAINS = {"4", "6", "10", "14", "17", "18", "21"}
_MYELOMA_GAINS = {"3", "5", "7", "9", "11", "15", "19", "21"}

_LEAST_SWITCHES = 10  # the usual limit for chromothripsis
_MOST_STATES = 3
_OSCILLATING_SHARE = 0.9  # of a chromosome's stretches lie in so few states


def tumour_patterns(summary: Summary, karyotype: Karyotype, calls: Sequence[Call]) -> list[Pattern]:
    """`calls` are the tumour's own, without the germ line's."""
    return [*_of_ploidy(summary, karyotype, calls), *_of_arms(karyotype, calls), *_chromothripsis(calls)]


def _of_ploidy(summary: Summary, karyotype: Karyotype, calls: Sequence[Call]) -> Iterator[Pattern]:
    number = karyotype.modal_number
    if number is None or summary.solution is None:
        return
    whole = tuple(call for call in calls if karyotype.whole.get(call.chrom) is call.direction and _holds_arm(call))
    gained = {short(chrom) for chrom, way in karyotype.whole.items() if way is Direction.GAIN and is_autosome(chrom)}
    count = f"There are about {number} chromosomes."
    hedge = "probable " if summary.has_flag(FlagKind.PLOIDY_OPEN) else ""
    if number <= _MOST_LOW_HYPODIPLOID:
        title = with_capital(hedge + ("near-haploidy" if number <= _MOST_NEAR_HAPLOID else "low hypodiploidy"))
        if summary.solution.baseline_copies == 1:
            single = [str(number) for number in range(1, HUMAN_AUTOSOMES + 1) if str(number) not in gained]
            count += f" One copy is left of {', '.join(single)}."
        explanation = f"{count} In acute lymphoblastic leukaemia this is high-risk, also where the clone has doubled."
        yield Pattern(PatternKind.TUMOUR, title, explanation, whole)
    elif (
        summary.solution.baseline_copies == 2
        and _LEAST_HYPERDIPLOID <= number <= MOST_HYPERDIPLOID
        and len(gained) >= _LEAST_TRISOMIES
    ):
        gains = tuple(call for call in whole if call.direction is Direction.GAIN)
        title = with_capital(f"{hedge}high hyperdiploidy")
        yield Pattern(PatternKind.TUMOUR, title, f"{count} {_typical_of(gained)}".strip(), gains)


def _typical_of(gained: set[str]) -> str:
    typical = {"childhood B-lymphoblastic leukaemia": _LEUKAEMIA_GAINS, "myeloma": _MYELOMA_GAINS}
    disease = max(typical, key=lambda name: len(typical[name] & gained))
    shared = sorted(typical[disease] & gained, key=order)
    return f"The gains of {', '.join(shared)} are typical of {disease}." if len(shared) >= _LEAST_TRISOMIES else ""


def _holds_arm(call: Call, names: Sequence[str] = ()) -> bool:
    """Whether it is a fair part of an arm; of one of these, if any are named."""
    arms = [arm for arm in human_arms(call.chrom, None) if arm.name in names or not names]
    is_part = any(call.overlap(arm) >= _LEAST_ARM_SHARE * arm.size for arm in arms)
    return not call.to_normal and (is_part or (call.whole_chromosome and not names))


def _of_arms(karyotype: Karyotype, calls: Sequence[Call]) -> Iterator[Pattern]:
    """A pattern lists the arms that are gained, lost and kept. A kept arm must not have changed with its other arm."""
    for row in rows_of("tumour_patterns"):
        wanted = dict.fromkeys(row["gained"].split(), Direction.GAIN)
        wanted |= dict.fromkeys(row["lost"].split(), Direction.LOSS)
        is_whole = any(f"chr{arm[:-1]}" in karyotype.whole for arm in row["kept"].split())
        if wanted.items() <= karyotype.arms.items() and not is_whole:
            own = [
                call
                for call in calls
                if any(direction is call.direction and _holds_arm(call, [arm]) for arm, direction in wanted.items())
            ]
            yield Pattern(PatternKind.TUMOUR, row["title"], row["explanation"], tuple(own))


def _chromothripsis(calls: Sequence[Call]) -> Iterator[Pattern]:
    """Shattering leaves many switches among few states, where change upon change would leave many states."""
    for chrom in dict.fromkeys(call.chrom for call in calls):
        own = [call for call in calls if call.chrom == chrom]
        span = Region(chrom, min(call.start for call in own), max(call.end for call in own))
        # Neighbouring calls do not touch, but no probe lies between them.
        stretches = [each for each in stretches_of(span, own) if each[1] or not _is_between_probes(each[0], own)]
        states = [state for state, _ in groupby(_state(call) for _, call in stretches)]
        usual = sum(count for _, count in Counter(states).most_common(_MOST_STATES))
        if len(states) - 1 >= _LEAST_SWITCHES and usual >= _OSCILLATING_SHARE * len(states):
            explanation = (
                f"Chromosome {short(chrom)} switches {len(states) - 1} times among few copy numbers, which suggests "
                f"chromothripsis. In ISCN that is ({short(chrom)})cth. An array cannot show how the pieces are joined."
            )
            yield Pattern(PatternKind.CHROMOTHRIPSIS, f"Possible ({short(chrom)})cth", explanation, tuple(own))


def _is_between_probes(gap: Region, calls: Sequence[Call]) -> bool:
    return any(call.end == gap.start and call.outer_end >= gap.end for call in calls)


def _state(call: Call | None) -> object:
    """All amplifications are one state."""
    if call is None:
        return None
    return call.type, None if call.type is CallType.AMPLIFICATION else call.copy_number
