"""The laboratory's triage rule, and its own regions as they are typed."""

import re
from collections.abc import Sequence
from pathlib import Path

from cghdesk.formats.annotation.bed import read_bed
from cghdesk.genome.build import Genome
from cghdesk.interpretation.places import find_place
from cghdesk.model.calls import Direction
from cghdesk.model.errors import SettingsError
from cghdesk.model.triage import OwnRegion, TriageRule
from cghdesk.workflow.laboratory.own_files import read_own, save_own

LEAST_COMMON_FREQUENCY = 0.01  # the tables of common variants hold none that are rarer
_FILE = "triage-rule.json"
_DIRECTIONS = {
    **dict.fromkeys(("gain", "dup", "duplication"), Direction.GAIN),
    **dict.fromkeys(("loss", "del", "deletion"), Direction.LOSS),
    "both": None,
}
_SPACED_DASH = re.compile(r"(?<=\d)\s*[-–]\s*(?=\d)")
_BED_COLUMNS = re.compile(r"^(\w+)\s+(\d[\d,]*)\s+(\d[\d,]*)(?=\s|$)")
_LONGEST_QUOTE = 60  # characters


def current_rule() -> TriageRule:
    return read_own(_FILE, TriageRule, "Triage Rule")


def save_rule(rule: TriageRule) -> None:
    if not LEAST_COMMON_FREQUENCY <= rule.common_frequency <= 1:
        raise SettingsError(f"A common variant's frequency must be from {LEAST_COMMON_FREQUENCY:.0%} to 100%.")
    for direction in Direction:
        if rule.small(direction) > rule.large(direction):
            raise SettingsError(f"The size of a small {direction} cannot be more than that of a large one.")
    save_own(_FILE, rule)


def read_regions(text: str, genome: Genome) -> tuple[OwnRegion, ...]:
    """A line for each: a gene, band or position, then if wished gain, loss or both, and then a name."""
    return tuple(_read_region(line, genome) for line in text.splitlines() if line.strip())


def _read_region(line: str, genome: Genome) -> OwnRegion:
    typed = _BED_COLUMNS.sub(r"\1:\2-\3", line.strip())
    place, *words = _SPACED_DASH.sub("-", re.sub(r":\s+(?=\d)", ":", typed, count=1), count=1).split()
    region = find_place(place, genome)
    # A position with a slip in it would otherwise be read as its whole chromosome, or as one base.
    if region is None or region.size in (1, genome.lengths[region.chrom]):
        quote = line.strip()[:_LONGEST_QUOTE]
        raise SettingsError(f"'{quote}' does not begin with a gene, a band or a position such as chr7:1,000-2,000.")
    direction = _DIRECTIONS[words.pop(0).lower()] if words and words[0].lower() in _DIRECTIONS else None
    name = " ".join(words) or ("" if ":" in place else place)
    return OwnRegion(region.chrom, region.start, region.end, build=genome.name, name=name, direction=direction)


def regions_in_bed(path: Path, genome: Genome) -> tuple[OwnRegion, ...]:
    track = read_bed(path, genome)
    rows = zip(*(track[column].tolist() for column in ("chrom", "start", "end", "name")), strict=True)
    return tuple(OwnRegion(chrom, start, end, build=genome.name, name=name) for chrom, start, end, name in rows)


def regions_text(regions: Sequence[OwnRegion]) -> str:
    """As `read_regions` takes them."""
    return "\n".join(f"{region.locus} {region.direction or 'both'} {region.name}".strip() for region in regions)
