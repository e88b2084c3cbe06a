"""Microarray nomenclature after ISCN 2024, chapter 8."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import bands_of
from cghdesk.model.calls import Call, CallType
from cghdesk.model.chromosomes import X, Y, is_autosome, order, short
from cghdesk.model.coverage import assessed_chromosomes, sex_chromosomes_assessed
from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding
from cghdesk.model.verdict import Verdict, decide_verdict

WHOLE_ARM = 0.9  # an arm is abbreviated only when abnormal probes span this much of its euchromatin
WHOLE_PAR = 0.5  # a call that may reach over this much of a pseudo-autosomal region stands for all of it
_HETEROCHROMATIN = ("acen", "gvar", "stalk")


@dataclass(frozen=True)
class _Item:
    region: Region
    place: str  # 21, 1q, or 22q11.21(18,916,842_21,465,659)
    state: str  # x1dn[0.5]

    @property
    def abbreviated(self) -> bool:
        return "(" not in self.place


def call_iscn(finding: Finding, genome: Genome | None, summary: Summary | None = None, extended: bool = False) -> str:
    """One finding, whatever its state. With the summary, a male's pseudo-autosomal change is placed on X or Y.

    The extended form adds the flanking normal probes.
    """
    if genome is None or not genome.has("cytobands"):
        return ""
    item = _extended(finding, genome) if extended else _item(finding, genome, summary)
    return _written([item], genome)


def sample_iscn(summary: Summary | None, findings: Sequence[Finding], genome: Genome | None) -> str:
    """The reported findings, or else the normal string. Empty where nothing was called and normal cannot be said."""
    if summary is None or genome is None or not genome.has("cytobands"):
        return ""
    reported = [finding for finding in findings if finding.reported]
    if not reported:
        return _normal(summary, genome) if decide_verdict(summary, findings) is Verdict.NORMAL else ""
    sex_calls = [finding.call for finding in reported if not is_autosome(finding.call.chrom)]
    aneuploid = [call for call in sex_calls if call.whole_chromosome]
    items = [_item(found, genome, summary) for found in reported if not _follows_from(found.call, aneuploid, genome)]
    # Without its partner, the (X)x2 of 47,XXY would read as a normal female.
    counted = sex_chromosomes_assessed(summary) and not summary.has_flag(FlagKind.SEX_CONFLICT)
    if aneuploid and summary.pairing.sample == "male" and counted:
        changed = {call.chrom for call in sex_calls if not _pseudoautosomal(call, genome)}
        items += [_Item(Region(chrom, 0, 0), short(chrom), "x1") for chrom in (X, Y) if chrom not in changed]
    items.sort(key=lambda item: (is_autosome(item.region.chrom), order(item.region.chrom), item.region.start))
    return _written(items, genome)


def _normal(summary: Summary, genome: Genome) -> str:
    assessed = assessed_chromosomes(summary)
    autosomes = _runs([order(chrom)[0] for chrom in genome.lengths if chrom in assessed and short(chrom).isdigit()])
    return f"arr (X,{autosomes})x2" if summary.pairing.sample == "female" else f"arr (X,Y)x1,({autosomes})x2"


def _runs(numbers: list[int]) -> str:
    """1-4,6-22"""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _written(items: list[_Item], genome: Genome) -> str:
    parts = []
    for (abbreviated, state), group in groupby(items, lambda item: (item.abbreviated, item.state)):
        places = [item.place for item in group]
        parts += [f"({','.join(places)}){state}"] if abbreviated else [place + state for place in places]
    build = "" if all(item.abbreviated for item in items) else f"[{genome.assembly}]"
    return f"arr{build} {','.join(parts)}"


def typeset(iscn: str) -> str:
    """With the signs that the book prints."""
    head, space, items = iscn.partition(" ")
    return head + space + items.replace("x", "×").replace("-", "–")


def _item(finding: Finding, genome: Genome, summary: Summary | None) -> _Item:
    call = finding.call
    state = _copies(call) + _suffix(finding, after_word=call.type is CallType.AMPLIFICATION)
    if call.whole_chromosome:
        return _Item(Region(call.chrom, 0, call.end), short(call.chrom), state)
    if arm := _whole_arm(call, genome):
        return _Item(call.region, short(call.chrom) + arm, state)
    place = _place(call, genome)
    if summary and summary.pairing.sample == "male" and (twin := _twin_on_y(call, genome)):
        place += f"{state} or {_place(twin, genome)}"
    return _Item(call.region, place, state)


def _extended(finding: Finding, genome: Genome) -> _Item:
    call = finding.call
    normal = "x?" if call.normal_copies is None else f"x{call.normal_copies}"
    parts = [f"{call.start + 1}_{call.end}{_copies(call)}"]
    if 0 < call.outer_start <= call.start:
        parts.insert(0, f"{call.outer_start}{normal}")
    if call.end <= call.outer_end < genome.lengths.get(call.chrom, 0):
        parts.append(f"{call.outer_end + 1}{normal}")
    place = f"{bands_of(call, genome) or short(call.chrom)}({','.join(parts)})"
    return _Item(call.region, place, _suffix(finding, after_word=False))


def _place(region: Region, genome: Genome) -> str:
    return f"{bands_of(region, genome) or short(region.chrom)}({region.start + 1:,}_{region.end:,})"


def _copies(call: Call) -> str:
    if call.type is CallType.AMPLIFICATION:
        return "amp"
    copies = call.copy_number
    if copies is None:
        return "x0" if call.type is CallType.HOMOZYGOUS_LOSS else "x?"
    if copies == call.normal_copies:  # a change too weak to round away from normal must not read as normal
        return f"x{copies}~{copies + 1}" if call.is_gain else f"x{max(copies - 1, 0)}~{copies}"
    return f"x{copies}"


def _suffix(finding: Finding, after_word: bool) -> str:
    """Inheritance, then the proportion of cells."""
    call, inheritance = finding.call, finding.assessment.inheritance
    if call.mosaic_fraction is not None:
        proportion = f"[{min(max(round(call.mosaic_fraction, 2), 0.01), 0.99):g}]"
    else:
        proportion = "[?]" if call.type is CallType.AMPLIFICATION else ""
    return (" " if inheritance and after_word else "") + inheritance + proportion


def _whole_arm(call: Call, genome: Genome) -> str:
    """p or q when the call is that arm from end to end, with no normal probe on it."""
    track = genome.track("cytobands")
    if track is None:
        return ""
    arms = {band[:1] for band in track["band"][track.overlapping(call)]}
    if arms not in ({"p"}, {"q"}):
        return ""
    arm = arms.pop()
    rows = range(len(track))[track.on(call.chrom)]
    bands = [row for row in rows if track["band"][row][:1] == arm and track["stain"][row] not in _HETEROCHROMATIN]
    if not bands:
        return ""
    euchromatin = Region(call.chrom, int(track["start"][bands[0]]), int(track["end"][bands[-1]]))
    return arm if call.outer.contains(euchromatin) and call.overlap(euchromatin) >= WHOLE_ARM * euchromatin.size else ""


def _pseudoautosomal(call: Call, genome: Genome) -> Region | None:
    return next((par for par in genome.pseudoautosomal(call.chrom) if par.contains(call)), None)


def _twin_on_y(call: Call, genome: Genome) -> Region | None:
    """The same bases in Y's copy of a pseudo-autosomal region."""
    for on_x, on_y in zip(genome.pseudoautosomal(X), genome.pseudoautosomal(Y), strict=False):
        if on_x.contains(call) and on_x.size == on_y.size:
            shift = on_y.start - on_x.start
            return Region(Y, call.start + shift, call.end + shift)
    return None


def _follows_from(call: Call, aneuploid: list[Call], genome: Genome) -> bool:
    """Whether a pseudo-autosomal call only repeats the gain or loss of a whole X or Y."""
    par = _pseudoautosomal(call, genome) if aneuploid and not call.whole_chromosome else None
    if par is None or call.outer.overlap(par) < WHOLE_PAR * par.size:
        return False
    changes = [_change(whole) for whole in aneuploid]
    return None not in changes and _change(call) == sum(filter(None, changes))


def _change(call: Call) -> int | None:
    return None if call.copy_number is None or call.normal_copies is None else call.copy_number - call.normal_copies
