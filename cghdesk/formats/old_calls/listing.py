"""The cases that a file of old calls lists, checked line by line."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cghdesk.formats.annotation.bed import BASES_OR_MB, UNPLACED, parse_position
from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import build_name, builds_named_in, find_genome
from cghdesk.model.calls import Direction
from cghdesk.model.chromosomes import X, canonical, is_autosome
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.errors import InputError
from cghdesk.model.flags import FlagKind
from cghdesk.model.laboratory import LabCall
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region
from cghdesk.model.words import LONGEST_KEY, first_few, identifier_key

MOST_CALLS = 5_000_000
UNCHANGED = "with no change of copy number"  # a reason to leave a line out
_MOST_CAUSES = 10
_MOST_BAD_LINES = 100  # of one cause
_NAMED_LINES = 5
_PROGRESS_LINES = 5000


@dataclass(kw_only=True)
class ListedCase:
    identifier: str
    build: str
    name: str = ""  # of the sample, where the file has both
    patient_id: str = ""
    date: str = ""
    calls: list[LabCall] = field(default_factory=list)


class CallListing:
    def __init__(self, file_name: str, stated_build: str, progress: Progress) -> None:
        self.cases: dict[tuple[str, str], ListedCase] = {}
        self.left_out: Counter[str] = Counter()
        """Lines, by the reason."""
        self.unused_columns: list[str] = []
        self._bad_lines: dict[str, list[int]] = {}  # by the cause
        self._file_name = file_name
        self._stated_build = build_name(stated_build)
        self._file_build = ""
        self._genomes: dict[str, Genome | None] = {}
        self._progress = progress

    @contextmanager
    def line(self, number: int) -> Iterator[None]:
        """An error in the block continues the sentence "Line 7 ...". Reading goes on, so that one try names many."""
        if number > MOST_CALLS:
            raise InputError(f"It is past the limit of {MOST_CALLS:,} lines. Split it.")
        if number % _PROGRESS_LINES == 0:
            self._progress(0, f"Reading {self._file_name}: line {number:,}")
        try:
            yield
        except InputError as error:
            self._bad_lines.setdefault(str(error), []).append(number)
            if len(self._bad_lines) == _MOST_CAUSES or len(self._bad_lines[str(error)]) == _MOST_BAD_LINES:
                self.refuse_bad_lines()

    def refuse_bad_lines(self) -> None:
        sentences = []
        for cause, (first, *others) in self._bad_lines.items():
            likewise = (
                f" Likewise: {first_few([f'line {number}' for number in others], _NAMED_LINES)}." if others else ""
            )
            sentences.append(f"Line {first} {cause}{likewise}")
        if sentences:
            raise InputError(" ".join(sentences))

    def note_build(self, text: str) -> None:
        """Takes the build that a header's text names, if it names just one, for the file's."""
        named = builds_named_in(text)
        self._file_build = named.pop() if len(named) == 1 else self._file_build

    def _build(self, cell: str) -> str:
        own = (min(builds_named_in(cell), default="") or build_name(cell)) or self._file_build
        if own and self._stated_build not in ("", own):
            raise InputError(f"is on {own[:30]}, not on {self._stated_build}.")
        build = own or self._stated_build
        if not build:
            raise InputError("names no genome build. State one, as with --genome hg19.")
        if build not in self._genomes:
            self._genomes[build] = find_genome(build)
        if self._genomes[build] is None and not builds_named_in(build):
            raise InputError(f"is on '{build[:30]}', which is no known build.")
        return build

    def case(self, identifier: str, build_cell: str = "") -> ListedCase:
        if not identifier_key(identifier) or len(identifier) > LONGEST_KEY:
            raise InputError("names no case. Give each line its sample's identifier.")
        key = (identifier_key(identifier), build_cell)
        if key not in self.cases:
            self.cases[key] = ListedCase(identifier=identifier, build=self._build(build_cell))
        return self.cases[key]

    def length(self, case: ListedCase, chrom: str) -> int:
        genome = self._genomes[case.build]
        if genome is None or chrom not in genome.lengths:
            raise InputError(f"has a whole {chrom}, whose length in {case.build} is not known here.")
        return genome.lengths[chrom]

    def region(self, case: ListedCase, chrom_cell: str, start: int, end: int) -> Region | None:
        """0-based. None on an unplaced contig or the mitochondrion."""
        genome = self._genomes[case.build]
        chrom = canonical(chrom_cell, genome.autosomes if genome else HUMAN_AUTOSOMES)
        if chrom is None and UNPLACED.fullmatch(chrom_cell):
            self.left_out["on no chromosome"] += 1
            return None
        if chrom is None:
            raise InputError(f"has '{chrom_cell[:30]}' for its chromosome.")
        if end <= start:
            raise InputError("ends before it starts.")
        if end > (genome.lengths.get(chrom, 0) if genome else 2**31):
            raise InputError(f"lies beyond the end of {chrom} in {case.build}. Is the file for another build?")
        return Region(chrom, max(start, 0), end)


def refuse_simulated(flags: str) -> None:
    """Our own exports list a sample's flags, and these say if it is simulated."""
    if re.search(rf"(^|[;(] ?){FlagKind.SIMULATED}($|[;)])", flags):
        raise InputError("is of a simulated sample, and those never go in.")


def positions(start: str, end: str) -> tuple[int, int]:
    first = parse_position(start)
    last = parse_position(end)
    if first is None or last is None or (BASES_OR_MB.fullmatch(start) and BASES_OR_MB.fullmatch(end) and "." in end):
        raise InputError("needs a start and an end in whole bases.")
    return first, last


def direction_of_copies(region: Region, copies: float, is_male: bool | None = None) -> Direction | None:
    """None for the normal number. On X and Y that depends on the sex."""
    normal = 2
    if not is_autosome(region.chrom) and is_male is not None:
        in_female = 2 if region.chrom == X else 0
        normal = 1 if is_male else in_female
    elif not is_autosome(region.chrom) and 0 < copies <= 2:
        raise InputError(f"has {copies:g} for the copies of {region.chrom}, but gives no sex, nor says gain or loss.")
    if copies == normal:
        return None
    return Direction.GAIN if copies > normal else Direction.LOSS
