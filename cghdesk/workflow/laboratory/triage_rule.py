"""The laboratory's triage rule, and its own regions as they are typed."""

import re
from collections.abc import Sequence
from pathlib import Path

from cghdesk.formats.annotation.bed import read_bed
from cghdesk.genome.build import Genome
from cghdesk.interpretation.places import find_place
from cghdesk.model.calls import GAIN_AND_LOSS, Direction
from cghdesk.model.errors import SettingsError
from cghdesk.model.regions import Region, parse_locus
from cghdesk.model.triage import OwnRegion, TriageRule
from cghdesk.workflow.laboratory.own_files import read_own, save_own

LEAST_COMMON_FREQUENCY = 0.01  # the tables of common variants hold none that are rarer
_FILE = "triage-rule.json"
_DIRECTION_WORDS = {
    Direction.GAIN: re.compile(
        r"\b(gains?|amp(lification)?s?|dups?|(micro)?duplications?)\b|\)[x×][3-9]", re.IGNORECASE
    ),
    Direction.LOSS: re.compile(r"\b(loss(es)?|dels?|(micro)?deletions?)\b|\)[x×][01]", re.IGNORECASE),
}
_BOTH = "both"
_SPACED_DASH = re.compile(r"(?<=\d)\s*[-–]\s*(?=[\dpq])")
_BED_COLUMNS = re.compile(r"^(\w+)\s+(\d[\d,]*)\s+(\d[\d,]*)(?=\s|$)")
_LEAST_REGION = 100  # bases. A smaller one was meant in kb or Mb.
_LONGEST_QUOTE = 60  # characters


def current_rule() -> TriageRule:
    return read_own(_FILE, TriageRule, TriageRule(), "Save it again under Tools, Triage Rule.")


def save_rule(rule: TriageRule) -> None:
    if not LEAST_COMMON_FREQUENCY <= rule.common_frequency <= 1:
        raise SettingsError(f"A common variant's frequency must be from {LEAST_COMMON_FREQUENCY:.0%} to 100%.")
    for direction in GAIN_AND_LOSS:
        if rule.small(direction) > rule.large(direction):
            raise SettingsError(f"The size of a small {direction} cannot be more than that of a large one.")
    save_own(_FILE, rule)


def read_regions(text: str, genome: Genome, needs_direction: bool = False) -> tuple[OwnRegion, ...]:
    """A line for each: a gene, band or position, then gain, loss or both, and then a name if wished."""
    regions = []
    for line in filter(None, map(str.strip, text.splitlines())):
        try:
            regions.append(_read_region(line, genome, needs_direction))
        except SettingsError as error:
            raise SettingsError(f"'{line[:_LONGEST_QUOTE]}' {error}") from None
    return tuple(regions)


def _read_region(line: str, genome: Genome, needs_direction: bool) -> OwnRegion:
    typed = re.sub(r":\s+(?=\d)", ":", _BED_COLUMNS.sub(r"\1:\2-\3", line), count=1)
    place, *words = _SPACED_DASH.sub("-", typed, count=1).split()
    region = _read_place(place, genome)
    is_position = any(sign in place for sign in ":(")
    stated = words[0].lower() if words else ""
    if stated == _BOTH or any(pattern.fullmatch(stated) for pattern in _DIRECTION_WORDS.values()):
        is_pair = len(words) > 2 and words[1].lower() in ("and", "or", "&", "/")  # gains and losses
        directions = _directions_in(" ".join(words[:3]) if is_pair else words[0]) or list(GAIN_AND_LOSS)
        words = words[3 if is_pair else 1 :]
    else:
        directions = _directions_in(line)
        # After a position, a gene is its name. After a gene or band, it may be meant as a second place.
        if not is_position and any(not word.isdigit() and find_place(word.strip(",;"), genome) for word in words):
            raise SettingsError("names more than one place. Give each a line, or put gain, loss or both before a name.")
    if needs_direction and not directions:
        raise SettingsError("does not say what is harmless there. Add gain, loss or both.")
    name = " ".join(words) or ("" if is_position else place)
    return _own_region(region, genome, name, directions)


def _read_place(place: str, genome: Genome) -> Region:
    """A position with a slip in it would otherwise be read as its whole chromosome, or as a few bases."""
    region = find_place(place, genome)
    if region is None or region.size < _LEAST_REGION or region.size == genome.lengths[region.chrom]:
        raise SettingsError("does not begin with a gene, a band or a position in bases, such as chr7:1,000-2,000.")
    if (unclipped := parse_locus(place, genome.autosomes)) and unclipped != region:
        raise SettingsError(f"reaches past the end of {region.chrom} in {genome.name}.")
    return region


def _directions_in(text: str) -> list[Direction]:
    return [direction for direction, words in _DIRECTION_WORDS.items() if words.search(text.replace("_", " "))]


def _own_region(region: Region, genome: Genome, name: str, directions: Sequence[Direction]) -> OwnRegion:
    direction = directions[0] if len(directions) == 1 else None
    return OwnRegion(region.chrom, region.start, region.end, build=genome.name, name=name, direction=direction)


def regions_in_bed(path: Path, genome: Genome) -> tuple[OwnRegion, ...]:
    """A region's name may give its direction."""
    track = read_bed(path, genome)
    names = track["name"].tolist()
    return tuple(_own_region(track.region(row), genome, name, _directions_in(name)) for row, name in enumerate(names))


def regions_text(regions: Sequence[OwnRegion]) -> str:
    """As `read_regions` takes them."""
    return "\n".join(f"{region.locus} {region.direction or _BOTH} {region.name}".strip() for region in regions)
