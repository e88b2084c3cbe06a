"""Guesses what each column of a plain table is, from its title and its first cells."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from cghdesk.formats.tables.positions import LOCUS
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.formats.text.numbers import is_missing, number
from cghdesk.formats.text.table import Table, key
from cghdesk.model.chromosomes import canonical

ROLES = {
    "ignore": "Ignore",
    "name": "Probe name",
    "chromosome": "Chromosome",
    "position": "Position",
    "start": "Start",
    "end": "End",
    "locus": "Location (chr1:100-200)",
    "ratio": "Ratio",
    "test": "Test signal",
    "reference": "Reference signal",
    "cy5": "Cy5 signal",
    "cy3": "Cy3 signal",
    "test_background": "Test background",
    "reference_background": "Reference background",
    "flag": "Flag (0 is good)",
    "gc": "Probe GC",
    "row": "Row on the slide",
    "column": "Column on the slide",
    "block": "Block on the slide",
    "sample": "Sample name",
}
VALUE_ROLES = ("ratio", "test", "reference", "cy5", "cy3", "test_background", "reference_background")

_WHOSE = r"(?:chr|chrom|chromosome|chromosomal|probe|clone|genomic|genome|physical|map|mapping|base|bin|loc|pos)?"
_NOTE = r"(?:in)?(?:bp|kbp?|mbp?|base|hg\d\d|grch\d\d|[01]based)*"
_CHROMOSOME = r"(?:ch|chrs?|chro?m|chromosome?|chromosomes|seqnames?|contig)(?:name|id|no|nr|num|number)?"
_POSITION = r"(?:pos|positions?|loc|location|coord|coordinates?|mid|midpoint|bp|kb|mb|mapinfo)"
_PLACES = {
    "chromosome": _CHROMOSOME + _NOTE,
    "start": rf"{_WHOSE}(?:start|begin|from)(?:pos|position)?{_NOTE}",
    "end": rf"{_WHOSE}(?:end|stop|to)(?:pos|position)?{_NOTE}",
    "position": rf"(?:kb|mb|bp|{_WHOSE}){_POSITION}{_NOTE}",
}
_LABELS = {
    "name": r"(?:probe|probeset|clone|bac|marker|snp|reporter|oligo)(?:name|id)?|name|id|idref|compositeelementref",
    "sample": r"(?:sample|patient|case|array)(?:name|id)?",
    "row": r"row|spotrowy?",
    "column": r"col|column|spotcolx?",
    "block": r"block",
    "flag": r"(?:spot)?flags?",
}
_ANNOTATION = re.compile(
    r"(?:pos|probe|clone|row|spot|feature|genome)?(?:order|index|idx|rank|num|number|no|nr)|spot|feature|unnamed\d+|bin"
    r"|genes?(?:names?|symbols?|id)?|symbol|(?:cyto)?band|(?:chromosome)?arm|strand|description|notes?|comments?|remarks?"
    r"|(?:probe)?(?:length|size|width|sequence)|weight|depth|score|quality|validation|pval(?:ue)?|sd|stdev|stderr|controltype"
    r"|calls?|state|status|genome|build|date|(?:image|arr|position)(?:colx|rowy|x|y)|.+(?:fore|back)"
)
_GC = re.compile(r"(?:probe)?gc(?:content|fraction|percent|pct)?")
_LONE_RATIO = re.compile(r"log(?:2|10)?(?:ratios?|r|fc|rat)?|lrr|l2r|ratios?|values?|m")
_SIDES = {"test": "test", "ref": "reference", "reference": "reference", "cy5": "cy5", "cy3": "cy3"}
_CHANNEL = re.compile(
    r"(?:(?P<sample>.*?)[\W_]+)??(?P<side>test|ref|reference|cy5|cy3)"
    r"(?:[\W_]*(?:signal|intensity)|[\W_]+(?P<part>[fb])[\W_]+(?:mean|median))?\W*",
    re.IGNORECASE,
)
_LARGEST_RATIO = 4  # of most log2 ratios, and of next to no intensities
_FEWEST_RANKS = 20  # whole numbers, all different, by which an index is known when the rows are shuffled
_JUDGED_CELLS = 10_000  # so that the preview of a wide table is quick too
_LEAST_NUMBERS = 0.1  # of a column's filled cells, for it to be a sample with bad cells and not a column of text


@dataclass(frozen=True)
class Guess:
    roles: tuple[str, ...]
    passed_over: tuple[str, ...]  # the titles of ignored columns that might be samples


def place_role(title: str) -> str | None:
    return next((role for role, pattern in _PLACES.items() if re.fullmatch(pattern, key(title))), None)


def is_lone_ratio(title: str) -> bool:
    """A title that says what the values are, and not whose."""
    return bool(_LONE_RATIO.fullmatch(key(title)))


def channel_owner(title: str) -> str | None:
    """`Case1` for `Case1.test`, nothing for `test`, and None for a title that names no channel."""
    match = _CHANNEL.fullmatch(title)
    return match and (match["sample"] or "")


def find_table(file: TextFile) -> Table:
    """The table under the line that looks most like a header. Titles and notes may stand above it."""

    def merit(line: Line) -> tuple[int, int]:
        words = [cell for cell in line.cells if cell and not cell[0].isdigit() and cell[0] != "-"][:20]
        places = {place_role(word) for word in words} - {None}
        named = any(re.fullmatch(_LABELS["name"], key(word)) for word in words)
        filled = sum(map(bool, line.cells))
        return (2 * len(places) + named if filled > 1 else 0), filled

    header = max(file.head, key=merit)
    if merit(header)[0]:
        return Table(file, header)
    width = sorted(len(line.cells) for line in file.head)[len(file.head) // 2]
    full = (line for line in file.head if len(line.cells) >= width - 1 and any(line.cells[1:]))
    first = next(full, file.head[0])
    if any(number(cell) is not None and not is_missing(cell) for cell in first.cells):
        return Table(file, None, first.number)
    return Table(file, first)


class _Content:
    def __init__(self, cells: list[str]) -> None:
        self.filled = [cell for cell in cells if not is_missing(cell)]
        self.numbers = [value for value in map(number, self.filled) if value is not None and math.isfinite(value)]
        self.is_text = len(self.numbers) < _LEAST_NUMBERS * len(self.filled)
        self.has_fractions = not self.is_text and any(value % 1 for value in self.numbers)
        self.is_small = 2 * sum(abs(value) < _LARGEST_RATIO for value in self.numbers) > len(self.numbers)
        self.is_signed = self.is_small and self.has_fractions and min(self.numbers) < 0
        self.is_locus = 2 * sum(bool(LOCUS.fullmatch(cell)) for cell in self.filled) > len(self.filled)
        steps = [b - a for a, b in zip(self.numbers, self.numbers[1:], strict=False)]
        self.is_index = len(steps) > 1 and not self.has_fractions and 2 * steps.count(1) > len(steps)
        all_different = len(set(self.numbers)) == len(self.numbers) > _FEWEST_RANKS
        self.is_rank = all_different and not self.has_fractions and min(self.numbers) >= 0


def _role(title: str, content: _Content) -> str | None:
    """None for a column that only its place among the others can explain."""
    name = key(title)
    # A sample may go by any name or initials, and nothing else in a table is a small fraction of either sign.
    if content.is_signed and not _CHANNEL.fullmatch(title):
        return None
    if role := place_role(title):
        return "locus" if content.is_locus else role
    for role, pattern in _LABELS.items():
        if re.fullmatch(pattern, name) and not content.has_fractions:
            if role == "sample" and not content.is_text and len(set(content.filled)) != 1:
                return None
            return "ignore" if content.is_text and role not in ("name", "sample") else role
    if content.is_locus:
        return "locus"
    if _GC.fullmatch(name) and content.numbers and min(content.numbers) >= 0:
        return "gc"
    if (match := _CHANNEL.fullmatch(title)) and not content.is_text:
        side = _SIDES[match["side"].lower()]
        return f"{side}_background" if match["part"] in ("b", "B") and side in ("test", "reference") else side
    if _ANNOTATION.fullmatch(name) or content.is_index or (not name and not content.has_fractions):
        return "ignore"
    return "ignore" if name in ("x", "y") and content.numbers and min(content.numbers) >= 0 else None


def _headerless(contents: list[_Content]) -> list[str]:
    """The order of BED files and of UCSC's tracks: chromosome, start, end, name."""
    roles = ["ignore"] * len(contents)
    for i, content in enumerate(contents[:2]):
        rest = contents[i + 1 : i + 3]
        named = 2 * sum(canonical(cell) is not None for cell in content.filled) > len(content.filled)
        if named and rest and rest[0].numbers and not rest[0].is_text:
            places = ["start", "end"] if rest[-1] is not rest[0] and not rest[1].has_fractions else ["position"]
            roles[i : i + 1 + len(places)] = ["chromosome", *places]
            break
    free = [i for i, role in enumerate(roles) if role == "ignore"]
    for i in [i for i in free if contents[i].is_text][:1]:
        roles[i] = "name"
    return ["ratio" if i in free and contents[i].has_fractions else role for i, role in enumerate(roles)]


def guess(table: Table) -> Guess:
    rows = max(_JUDGED_CELLS // max(len(table.titles), 1), 2 * _FEWEST_RANKS)
    contents = [_Content(table.first_cells(column)[:rows]) for column in range(len(table.titles))]
    if not any(table.titles):
        return Guess(tuple(_headerless(contents)), ())
    found = [_role(title, content) for title, content in zip(table.titles, contents, strict=True)]
    owners = [(channel_owner(title) or "").casefold() for title in table.titles]
    channels = Counter(owner for owner, role in zip(owners, found, strict=True) if role in _SIDES.values())
    for i, role in enumerate(found):
        if role in _SIDES.values() and channels[owners[i]] == 1 and contents[i].is_small:
            found[i] = None  # ratios of a sample that is called "test"
    has_ratios = any(content.is_signed for content in contents)
    lone = [i for i, role in enumerate(found) if role is None and is_lone_ratio(table.titles[i])]
    is_ma = any(name == "a" and not content.is_small for name, content in zip(table.keys, contents, strict=True))
    lone = [i for i in lone if "log" in table.keys[i] or (is_ma and table.keys[i] == "m")]
    roles, passed_over = [], []
    for i, role in enumerate(found):
        # Beside a column that is called just "log2", other numbers are the steps that led to it.
        if role is None and (contents[i].is_text or (lone and i not in lone) or (has_ratios and contents[i].is_rank)):
            passed_over.append(table.title(i))
            role = "ignore"
        roles.append(role or "ratio")
    return Guess(tuple(_without_spares(roles, contents)), tuple(passed_over))


def _without_spares(roles: list[str], contents: list[_Content]) -> list[str]:
    """Of several ways to name and place a probe, the best one."""
    spare = set()
    if {"start", "end"} <= set(roles) or ("start" in roles and "position" in roles):
        spare.add("position")
    if "chromosome" in roles and {"start", "position"} & set(roles):
        spare.add("locus")
    elif "locus" in roles:
        spare |= {"chromosome", "position", "start", "end"}
    if "start" not in roles and "position" not in roles:
        spare.add("end")
    names = sorted((i for i, role in enumerate(roles) if role == "name"), key=lambda i: not contents[i].is_text)
    samples = [i for i, role in enumerate(roles) if role == "sample"]
    return ["ignore" if role in spare or i in names[1:] + samples[1:] else role for i, role in enumerate(roles)]
