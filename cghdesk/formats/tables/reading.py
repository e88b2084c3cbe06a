"""What every reader is, and what it gives: a file's rows in the file's own order."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

import numpy as np

from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.numbers import Texts
from cghdesk.formats.text.table import Table
from cghdesk.genome.catalogue import build_name
from cghdesk.model.flags import Flag
from cghdesk.model.probes import Channel, Floats, Mask, Source
from cghdesk.model.progress import Progress

Dye = Literal["cy5", "cy3"]
OTHER_DYE: dict[str, Dye] = {"cy5": "cy3", "cy3": "cy5"}
CONTROL = "control"
_BUILD = re.compile(r"(?<![a-z])(?:hg(?:1[6-9]|38)|grc[hm]\d\d|ncbi3[4-6]|mm(?:[7-9]|10|39))(?!\d)", re.IGNORECASE)


@dataclass(frozen=True)
class TableLayout:
    """How to read a plain table."""

    roles: tuple[str, ...]  # one for each column
    value_scale: str = "log2"
    position_unit: str = "bp"


@dataclass(frozen=True)
class Options:
    """What the user has said about a file."""

    value_scale: str = "auto"
    position_unit: str = "auto"
    chromosome: str = ""
    layout: TableLayout | None = None


@dataclass(frozen=True, eq=False)
class Places:
    chromosome: Texts  # as spelled
    start: Floats  # bp, 0-based; NaN where there is none
    end: Floats
    unit: Literal["known", "accepted", "assumed"] = "known"  # accepted: bp was proposed in a preview, and left so


@dataclass(frozen=True, eq=False)
class Sample:
    name: str = ""  # empty for the file's own
    channels: tuple[Channel, ...] = ()  # ordered as in Probes; a NimbleGen file has only one
    log2: Floats | None = None
    problem: str = ""  # why there are no values


@dataclass(frozen=True, eq=False)
class Reading:
    source: Source
    name: Texts
    places: Places | None
    samples: tuple[Sample, ...] = ()
    left_out: dict[str, Mask] = field(default_factory=dict)  # by reason
    flagged: Mask | None = None
    row: Floats | None = None
    column: Floats | None = None
    block: Floats | None = None
    probe_gc: Floats | None = None
    feature: Texts | None = None  # a second name, by which a companion table may know the spot
    spot: tuple[Floats, Floats, Floats] | None = None  # block, and row and column within it
    dye: Dye | None = None  # of a file with one channel

    @property
    def wanted(self) -> Mask:
        """The rows that are neither controls nor otherwise left out."""
        wanted = np.ones(len(self.name), bool)
        for rows in self.left_out.values():
            wanted &= ~rows
        return wanted

    def with_flags(self, *flags: Flag) -> "Reading":
        return replace(self, source=replace(self.source, flags=tuple(dict.fromkeys((*self.source.flags, *flags)))))


class Reader(ABC):
    """One file of one format. Making it reads no more than the file's first lines."""

    format: ClassVar[str]
    titles: ClassVar[tuple[str, ...]] = ()  # the columns by which the format is known
    family: ClassVar[str] = ""  # a companion table serves only the files of its own family, if it has one
    has_values = True  # or else it is a companion table
    has_positions = True
    has_keys = True  # names or spots, by which it can be joined to another table
    needs_scale = False  # the file does not say what its values are

    def __init__(self, table: Table) -> None:
        self.table, self.path = table, table.file.path
        self.source = Source(self.path.name, format=self.format)

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        table = Table.headed(file, *cls.titles)
        return cls(table) if table else None

    @abstractmethod
    def read(self, options: Options, progress: Progress) -> Reading: ...


def build_in(text: str) -> str:
    """The genome build that a text names, if it names just one."""
    builds = {build_name(spelling) for spelling in _BUILD.findall(text)}
    return builds.pop().lower() if len(builds) == 1 else ""


def single(values: Floats) -> Floats:
    """Values as they are stored. What is too large for that is missing."""
    return np.where(np.abs(values) < np.finfo(np.float32).max, values, np.nan).astype(np.float32)


def median_of(values: Floats | None) -> float | None:
    known = np.zeros(0) if values is None else values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else None
