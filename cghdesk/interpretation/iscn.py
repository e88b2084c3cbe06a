"""Microarray nomenclature after ISCN 2024, chapter 8. PAR stands for pseudo-autosomal region."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import bands_of, euchromatin_of
from cghdesk.interpretation.syndromes import calls_on_x_and_y
from cghdesk.model.alleles import MakeUp
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import X, Y, is_autosome, order, short
from cghdesk.model.coverage import assessed_chromosomes, main_zones, sex_chromosomes_assessed
from cghdesk.model.flags import FlagKind
from cghdesk.model.purity import Solution
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding
from cghdesk.model.verdict import Verdict, decide_verdict

MIN_ARM_COVERAGE = 0.9  # an arm is abbreviated only when abnormal probes span this much of its euchromatin
MIN_PAR_COVERAGE = 0.5  # a call that may reach over this much of a PAR stands for all of it


@dataclass(frozen=True, kw_only=True)
class _Item:
    """One change in the string."""

    chrom: str
    start: int  # for sorting
    location: str  # 21, 1q, or 22q11.21(18,916,842_21,465,659)
    state: str  # x1dn[0.5]
    is_abbreviated: bool = False  # a whole chromosome or arm, which has no coordinates


def call_iscn(finding: Finding, genome: Genome | None, summary: Summary | None = None, extended: bool = False) -> str:
    """One finding, whatever its state. With the summary, a male's pseudo-autosomal change is placed on X or Y.

    The extended form adds the flanking normal probes.
    """
    if genome is None or not genome.has("cytobands"):
        return ""
    item = _extended_item(finding, genome) if extended else _item(finding, genome, summary)
    return _join_items([item], genome)


def sample_iscn(
    summary: Summary | None, findings: Sequence[Finding], genome: Genome | None, every_call: bool = False
) -> str:
    """The reportable findings, or else the normal string. Empty where there is none and normal cannot be said."""
    if summary is None or genome is None or not genome.has("cytobands"):
        return ""
    reported = [finding for finding in findings if (finding.is_called if every_call else finding.reportable)]
    if not reported:
        is_normal = decide_verdict(summary, findings) is Verdict.NORMAL
        omitted = {finding.call.chrom for finding in findings if finding.is_called and finding.call.whole_chromosome}
        return _normal_string(summary, genome, omitted) if is_normal else ""

    sex_calls = [finding.call for finding in reported if not is_autosome(finding.call.chrom)]
    sex_aneuploidies = [call for call in sex_calls if call.whole_chromosome and not call.is_neutral]
    # One that is omitted is not written, but neither is it said to have one copy.
    sex_calls += [call for call in calls_on_x_and_y(findings) if call.whole_chromosome]
    items = [
        _item(finding, genome, summary)
        for finding in reported
        if not repeats_aneuploidy(finding.call, sex_aneuploidies, genome)
    ]
    if summary.solution and summary.solution.baseline_copies != 2:
        items += _baseline_items(summary, summary.solution, [finding.call for finding in reported])
    elif sex_aneuploidies:
        items += _unchanged_male_sex_chromosomes(summary, sex_calls, genome)
    # ISCN puts X and Y first.
    items.sort(key=lambda item: (is_autosome(item.chrom), order(item.chrom), item.start))
    return _join_items(items, genome, with_ranges=summary.make_up is not MakeUp.DIPLOID)


def typeset(iscn: str) -> str:
    """With the signs that the book prints. The build's name, before the first space, is left as it is."""
    head, space, items = iscn.partition(" ")
    return head + space + items.replace("x", "×").replace("-", "–")


def _normal_string(summary: Summary, genome: Genome, omitted: set[str]) -> str:
    """It leaves out a chromosome whose aneuploidy is omitted. X and Y are left out together, as when masked."""
    assessed = assessed_chromosomes(summary) - omitted
    names = [short(chrom) for chrom in genome.lengths if chrom in assessed]
    autosomes = _ranges_text([int(name) for name in names if name.isdigit()])
    if omitted & {X, Y} or summary.masked:
        return f"arr ({autosomes})x2"
    if summary.pairing.sample == "female":
        return f"arr (X,{autosomes})x2"
    return f"arr (X,Y)x1,({autosomes})x2"


def _ranges_text(numbers: Sequence[int]) -> str:
    """Consecutive numbers as ranges: 1-4,6,8-22."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _join_items(items: Sequence[_Item], genome: Genome, with_ranges: bool = False) -> str:
    """Abbreviated neighbours in one state share their brackets: (13,21)x3. Only coordinates need the build."""
    parts = []
    for (is_abbreviated, state), neighbours in groupby(items, key=lambda item: (item.is_abbreviated, item.state)):
        locations = [item.location for item in neighbours]
        if is_abbreviated and with_ranges:
            numbers = [int(location) for location in locations if location.isdigit()]
            locations = [location for location in locations if not location.isdigit()]
            locations += [_ranges_text(numbers)] if numbers else []
        if is_abbreviated:
            parts.append(f"({','.join(locations)}){state}")
        else:
            parts += [location + state for location in locations]
    build = "" if all(item.is_abbreviated for item in items) else f"[{genome.assembly}]"
    return f"arr{build} {','.join(parts)}"


def _item(finding: Finding, genome: Genome, summary: Summary | None) -> _Item:
    call = finding.call
    state = _state_text(finding)
    if call.whole_chromosome:
        return _whole_chromosome_item(call.chrom, state)
    if arm := _whole_arm(call, genome):
        location = short(call.chrom) + arm
        return _Item(chrom=call.chrom, start=call.start, location=location, state=state, is_abbreviated=True)
    location = _location_text(call, genome)
    if summary and summary.pairing.sample == "male" and (on_y := _same_bases_on_y(call, genome)):
        location += f"{state} or {_location_text(on_y, genome)}"
    return _Item(chrom=call.chrom, start=call.start, location=location, state=state)


def _whole_chromosome_item(chrom: str, state: str) -> _Item:
    return _Item(chrom=chrom, start=0, location=short(chrom), state=state, is_abbreviated=True)


def _extended_item(finding: Finding, genome: Genome) -> _Item:
    """22q11.21(18640000x2,18916842_21465659x1,21800000x2). A chromosome's end has no flanking probe."""
    call = finding.call
    normal_copies = "x?" if call.normal_copies is None else f"x{call.normal_copies}"
    parts = []
    if 0 < call.outer_start <= call.start:
        parts.append(f"{call.outer_start}{normal_copies}")
    parts.append(f"{call.start + 1}_{call.end}{_copies_text(call)}")
    if call.end <= call.outer_end < genome.lengths.get(call.chrom, 0):
        parts.append(f"{call.outer_end + 1}{normal_copies}")
    location = f"{_bands_text(call, genome)}({','.join(parts)})"
    state = finding.assessment.inheritance + _cell_fraction_text(call)
    return _Item(chrom=call.chrom, start=call.start, location=location, state=state)


def _bands_text(region: Region, genome: Genome) -> str:
    return bands_of(region, genome) or short(region.chrom)


def _location_text(region: Region, genome: Genome) -> str:
    return f"{_bands_text(region, genome)}({region.start + 1:,}_{region.end:,})"


def _state_text(finding: Finding) -> str:
    """The copies, the inheritance and the fraction of cells: x1dn[0.5]."""
    call = finding.call
    inheritance = finding.assessment.inheritance
    if call.disomy and not inheritance:
        inheritance = call.disomy.code
    if inheritance and (call.type is CallType.AMPLIFICATION or _zygosity(call)):
        inheritance = f" {inheritance}"  # two words are kept apart: amp dn
    return _copies_text(call) + inheritance + _cell_fraction_text(call)


def _zygosity(call: Call) -> str:
    """Empty for a disomy that is of both kinds, and for any change of copies."""
    if call.disomy and call.disomy.has_heterodisomy:
        return "" if call.disomy.isodisomic else " htz"
    return " hmz" if call.is_neutral and call.minor_copies == 0 else ""


def _copies_text(call: Call) -> str:
    if call.is_neutral:
        is_counted = call.copy_number is not None and call.minor_copies is not None
        return f"x{call.copy_number if is_counted else '?'}{_zygosity(call)}"
    if call.type is CallType.AMPLIFICATION:
        return "amp"
    copies = call.copy_number
    if copies is None:
        return "x0" if call.type is CallType.HOMOZYGOUS_LOSS else "x?"
    # A change too weak to round away from normal must not read as normal.
    if copies == call.normal_copies and call.direction is Direction.GAIN:
        return f"x{copies}~{copies + 1}"
    if copies == call.normal_copies and call.direction is Direction.LOSS:
        return f"x{max(copies - 1, 0)}~{copies}"
    return f"x{copies}"


def _cell_fraction_text(call: Call) -> str:
    if call.is_neutral and call.minor_copies is None:
        return "[?]"
    if call.mosaic_fraction is not None:
        fraction = min(max(round(call.mosaic_fraction, 2), 0.01), 0.99)  # a mosaic never reads as no cell, or all
        return f"[{fraction:g}]"
    return "[?]" if call.type is CallType.AMPLIFICATION else ""


def _whole_arm(call: Call, genome: Genome) -> str:
    """p or q when the call is that arm from end to end, with no normal probe on it. Otherwise empty."""
    track = genome.track("cytobands")
    if track is None:
        return ""
    arms = {band[:1] for band in track["band"][track.overlapping(call)]}
    if arms not in ({"p"}, {"q"}):
        return ""
    (arm,) = arms
    euchromatin = euchromatin_of(call.chrom, arm, genome)
    if euchromatin is None:
        return ""
    is_whole = call.outer.contains(euchromatin) and call.overlap(euchromatin) >= MIN_ARM_COVERAGE * euchromatin.size
    return arm if is_whole else ""


def _baseline_items(summary: Summary, solution: Solution, calls: Sequence[Call]) -> list[_Item]:
    """A tumour's calls depart from its baseline. Where that is not diploid, its own chromosomes are written too."""
    changed = {call.chrom for call in calls if call.whole_chromosome}
    zones = main_zones(summary)
    fraction = next(
        (_cell_fraction_text(call) for call in calls if call.tumour_share == 1 and call.mosaic_fraction), ""
    )
    return [
        _whole_chromosome_item(chrom, f"x{solution.unchanged_copies(normal)}{fraction}")
        for chrom in assessed_chromosomes(summary) - changed
        if (normal := zones[chrom].normal_copies)
    ]


def _unchanged_male_sex_chromosomes(summary: Summary, sex_calls: Sequence[Call], genome: Genome) -> list[_Item]:
    """Without (Y)x1 beside it, the (X)x2 of 47,XXY would read as a normal female."""
    are_counted = sex_chromosomes_assessed(summary) and not summary.has_flag(FlagKind.SEX_CONFLICT)
    if summary.pairing.sample != "male" or not are_counted:
        return []
    changed = {call.chrom for call in sex_calls if not _enclosing_par(call, genome)}
    return [_whole_chromosome_item(chrom, "x1") for chrom in (X, Y) if chrom not in changed]


def _enclosing_par(call: Call, genome: Genome) -> Region | None:
    return next((par for par in genome.pseudoautosomal(call.chrom) if par.contains(call)), None)


def _same_bases_on_y(call: Call, genome: Genome) -> Region | None:
    """Where a call in a PAR of X lies in Y's copy of that PAR."""
    for on_x, on_y in zip(genome.pseudoautosomal(X), genome.pseudoautosomal(Y), strict=False):
        if on_x.contains(call) and on_x.size == on_y.size:
            shift = on_y.start - on_x.start
            return Region(Y, call.start + shift, call.end + shift)
    return None


def repeats_aneuploidy(call: Call, sex_aneuploidies: Sequence[Call], genome: Genome) -> bool:
    """Whether a call in a PAR shows only the copies that came or went with a whole X or Y."""
    if not sex_aneuploidies or call.whole_chromosome:
        return False
    par = _enclosing_par(call, genome)
    if par is None or call.outer.overlap(par) < MIN_PAR_COVERAGE * par.size:
        return False
    expected_change = 0
    for aneuploidy in sex_aneuploidies:
        change = _copy_change(aneuploidy)
        if change is None:
            return False
        expected_change += change
    return _copy_change(call) == expected_change


def _copy_change(call: Call) -> int | None:
    if call.copy_number is None or call.normal_copies is None:
        return None
    return call.copy_number - call.normal_copies
