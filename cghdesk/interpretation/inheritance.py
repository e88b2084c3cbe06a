"""Proposes where a child's change came from, by the parents' probes in its region."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from cghdesk.interpretation.dosage import MIN_COVERAGE
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.families import (
    MOSAIC_CARRIAGES,
    PARENTS,
    Carriage,
    ParentReading,
    ProposedInheritance,
    RegionLevel,
    Relation,
)
from cghdesk.model.laboratory import SAME_CHANGE
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary
from cghdesk.model.words import counted

ReadLevel = Callable[[Region, Sequence[Region]], RegionLevel | None]
"""A parent's level in a region, apart from some stretches. None where no probe is left."""

_LEAST_PROBES = 2
_LOG_ODDS = math.log(200)  # by which the probes must favour a carrier, or the opposite
_OFF_NORMAL_Z = 3.0  # the child's call names the place and the direction, so noise has only one try
_SURE_MOSAIC_Z = 5.0
_REGIONAL_SD = 0.02  # log2: however many its probes, GC correction can leave a normal region so far off
_LEAST_CARRIER = 0.7  # of the child's step. Two arrays respond differently, so a parent above this is no mosaic.
_HIGH_MOSAIC = 0.45  # of the child's step: what a carrier shows on the poorest array
_FAR_WIDER = 3  # times the child's call. Noise and another design move an edge by less.
_LEAST_STEP = 0.05  # copies
_CODES = {Relation.MOTHER: "mat", Relation.FATHER: "pat"}
_PASSES_ON = (Carriage.CARRIES, Carriage.MOSAIC)


def can_be_traced(call: Call) -> bool:
    """On X and Y the answer depends on the child's sex, so there is none where that is open or masked."""
    has_dose = call.probes > 0 and not call.to_normal and not call.is_neutral
    return has_dose and (is_autosome(call.chrom) or call.normal_copies is not None)


def changed_copies(call: Call) -> int:
    """How many copies the child has gained or lost."""
    if call.is_mosaic or call.copy_number is None or call.normal_copies is None:
        return 1
    return max(abs(call.copy_number - call.normal_copies), 1)


def _step_of(call: Call, child: Summary) -> float:
    """What one changed copy shows here, in copies. The child measures it, for repeats respond less than the rest."""
    zone = max(child.zones, key=call.overlap)
    size = min(max(abs(zone.change_at(call.log2)) / changed_copies(call), _LEAST_STEP), 1)
    return size if call.direction is Direction.GAIN else -size


def read_parent(call: Call, child: Summary, read_level: ReadLevel, own_calls: Sequence[Call]) -> ParentReading:
    """A change of the parent's own, if much larger or smaller, would pass for the child's or hide it."""
    step = _step_of(call, child)
    own_calls = [other for other in own_calls if not other.is_neutral]
    wider = [other for other in own_calls if 2 * call.overlap(other) > call.size and _is_far_wider(other, call)]
    if wider:
        return _reading_within(call, step, read_level, min(wider, key=lambda other: other.size))
    whole = _reading(call, step, read_level(call, call.spared))
    smaller = [other for other in own_calls if 0 < call.overlap(other) < MIN_COVERAGE * call.size]
    if not smaller:
        return whole
    rest = _reading(call, step, read_level(call, [*call.spared, *smaller]))
    shared = sum(call.overlap(other) for other in smaller if other.direction is call.direction)
    if shared < SAME_CHANGE * call.size:
        return replace(rest, has_smaller_change=True) if rest.level else whole
    return replace(whole, carriage=Carriage.IN_PART) if rest.carriage is Carriage.LACKS else whole


def _is_far_wider(other: Call, call: Call) -> bool:
    return not call.whole_chromosome and (other.whole_chromosome or other.size > _FAR_WIDER * call.size)


def _reading_within(call: Call, step: float, read_level: ReadLevel, wider: Call) -> ParentReading:
    """Against the rest of the wider change, in place of the normal level."""
    level = read_level(call, call.spared)
    around = read_level(wider, [call])
    if level and around:
        zone = level.zone
        # The same model of the ratio, with the wider change's copies as the usual ones.
        change = around.zone.change_at(around.log2)
        expected = zone.level_of(zone.copies_at(zone.expected_log2) + change)
        shifted = replace(zone, expected_log2=expected, cross_hybridization=zone.cross_hybridization + change)
        level = replace(level, zone=shifted, sd=math.hypot(level.sd, around.sd))
    reading = _reading(call, step, level if around else None)
    is_settled = reading.carriage is Carriage.CARRIES or wider.direction is not call.direction
    return reading if is_settled else replace(reading, carriage=Carriage.WIDER)


def _reading(call: Call, step: float, level: RegionLevel | None) -> ParentReading:
    if level is None or level.probes < _LEAST_PROBES or not level.zone.assessed or not level.zone.normal_copies:
        return ParentReading(carriage=Carriage.NOT_MEASURED)
    zone = level.zone
    sd = math.hypot(level.sd, _REGIONAL_SD)
    share = zone.change_at(level.log2) / step
    # An error in log2 is more copies where there are more, so that of the higher state is taken.
    higher_state = max(level.zone.normal_copies + max(step, 0) + zone.cross_hybridization, 1)
    share_sd = higher_state * math.log(2) * sd / zone.compression / abs(step)
    off_normal = math.copysign(1, step) * (level.log2 - zone.expected_log2) / sd
    log_odds = (share - 0.5) / share_sd**2  # of a carrier against a normal parent
    is_short_of_carrier = share < min(_LEAST_CARRIER, 1 - _OFF_NORMAL_Z * share_sd)
    if off_normal < _OFF_NORMAL_Z:
        carriage = Carriage.LACKS if log_odds <= -_LOG_ODDS else Carriage.UNSURE
    elif is_short_of_carrier:
        carriage = Carriage.MOSAIC if off_normal >= _SURE_MOSAIC_Z else Carriage.MAY_BE_MOSAIC
    else:
        carriage = Carriage.CARRIES if log_odds >= _LOG_ODDS else Carriage.UNSURE
    childs_cells = abs(step) if call.is_mosaic else 1
    return ParentReading(
        carriage=carriage,
        level=level,
        share=share,
        cells=min(max(share, 0) * childs_cells, 1),
        most_cells=min((max(share, 0) + _OFF_NORMAL_Z * share_sd) * childs_cells, 1),
    )


def _possible_sources(call: Call) -> tuple[Relation, ...]:
    """A son's X is his mother's. A gain on it may lie on another chromosome, and so come from either parent."""
    if call.chrom == Y and call.normal_copies != 2:
        return (Relation.FATHER,)
    if call.chrom == X and call.normal_copies == 1 and call.direction is Direction.LOSS:
        return (Relation.MOTHER,)
    return PARENTS


def propose_inheritance(call: Call, readings: Mapping[Relation, ParentReading]) -> ProposedInheritance:
    """`readings` are those of the parents whose arrays are at hand."""
    sources = _possible_sources(call)
    relevant = {parent: reading for parent, reading in readings.items() if parent in sources}
    code, reason = _origin(call, sources, relevant)
    return ProposedInheritance(code=code, reason=reason, readings=relevant)


def _origin(call: Call, sources: Sequence[Relation], readings: Mapping[Relation, ParentReading]) -> tuple[str, str]:
    carriers = [parent for parent, reading in readings.items() if reading.carriage in _PASSES_ON]
    if call.whole_chromosome and any(readings[parent].carriage is Carriage.MOSAIC for parent in carriers):
        return "", "A parent is mosaic for it. The loss of an X or Y in some blood cells also comes with age."
    is_double = changed_copies(call) > 1
    if len(carriers) == 2:
        return ("mat pat", "Both parents carry it.") if is_double else ("", "Inherited, but from either parent.")
    if carriers:
        (parent,) = carriers
        holds_all = call.direction is Direction.GAIN and readings[parent].share > changed_copies(call) - 0.5
        if is_double and not holds_all:
            return "", f"The {parent} accounts for only part of the change. Consider a new change, or disomy."
        if call.chrom == X and call.normal_copies == 1 and parent is Relation.FATHER:
            return "", "The father carries it, but a son does not take his father's X."
        return _CODES[parent], ""
    if missing := [parent for parent in sources if parent not in readings]:
        return "", f"It takes the {' and the '.join(missing)} to tell."
    if all(reading.carriage is Carriage.LACKS for reading in readings.values()):
        return "dn", "Parentage is assumed. A balanced rearrangement, or a mosaic of the germ cells, would not show."
    return "", "The parents' probes do not settle it."


def reading_text(reading: ParentReading) -> str:
    """One parent's evidence, as a sentence without its subject."""
    level = reading.level
    if level is None:
        return "Has too few assessed probes here."
    hidden = f"A mosaic in under {reading.most_cells:.0%} of cells" if reading.most_cells < 1 else "A mosaic"
    words = {
        Carriage.CARRIES: "Carries it",
        Carriage.LACKS: "Lacks it",
        Carriage.MOSAIC: f"Mosaic, in about {reading.cells:.0%} of cells",
        Carriage.MAY_BE_MOSAIC: f"May be mosaic, in about {reading.cells:.0%} of cells",
        Carriage.IN_PART: "Has a change over only part of it",
        Carriage.WIDER: "Has a far larger change over it, and no further one here",
        Carriage.UNSURE: "Too few or too noisy probes to tell",
    }
    if reading.carriage is Carriage.MOSAIC and reading.share > _HIGH_MOSAIC:
        words[Carriage.MOSAIC] = (
            f"Carries it at {reading.share:.0%} of the child's level, so is mosaic or responds less"
        )
    if reading.carriage is Carriage.LACKS and reading.share < -_LEAST_CARRIER:
        words[Carriage.LACKS] = "Lacks it, but has the opposite change"
    shift = level.log2 - level.zone.expected_log2
    sentences = [f"{words[reading.carriage]}: log2 {shift:+z.2f} ± {level.sd:.2f} on {counted(level.probes, 'probe')}."]
    if reading.has_smaller_change:
        sentences.append("A smaller change within it was left out.")
    if reading.carriage is Carriage.LACKS:
        sentences.append(f"{hidden} could hide.")
    if reading.carriage in MOSAIC_CARRIAGES:
        sentences.append("Confirm it by another method, for it raises the risk of recurrence.")
    return " ".join(sentences)
