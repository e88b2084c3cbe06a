"""What every reader is. All that an import knows of a format, it learns through this interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from cghdesk.formats.tables.positions import PositionUnit
from cghdesk.formats.tables.reading import Dye, Reading, SampleValues
from cghdesk.formats.tables.scales import Scale
from cghdesk.formats.text.file import TextFile, unpacked_name
from cghdesk.formats.text.table import Cells, TextTable
from cghdesk.genome.catalogue import builds_named_in
from cghdesk.model.account import TEST_ON_TOP, Basis, Fact, TableAccount, Topic, UnusedColumn
from cghdesk.model.probes import Source
from cghdesk.model.progress import Progress

NO_VALUES = (
    "It holds no ratios or signals. A table of positions is imported together with the files that lack them, "
    "or is chosen as a probe map."
)
DIRECTION_OF_FORMAT = Fact(Topic.DIRECTION, TEST_ON_TOP, Basis.READ, "the format")


@dataclass(frozen=True)
class TableLayout:
    """How to read a plain table. It is stored in the user's preferences, so it holds enums by their values."""

    roles: tuple[str, ...]  # a Role for each column
    value_scale: str = Scale.LOG2.value
    position_unit: str = PositionUnit.BP.value


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What the user has said about a file."""

    value_scale: Scale = Scale.AUTO
    position_unit: PositionUnit = PositionUnit.AUTO
    chromosome: str = ""
    layout: TableLayout | None = None


@dataclass(frozen=True, kw_only=True)
class TablePreview:
    """A table's first rows, with a layout for the user to confirm or correct."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    layout: TableLayout
    certain: bool  # nothing needs asking
    problem: str  # why it cannot be read with this layout


class Reader(ABC):
    """One file of one format. Making it reads no more than the file's first lines.

    A subclass needs `format`, `suffixes`, `titles` and `read`. The other defaults suit a file that needs no other.
    A companion table holds no values, and gives other files their positions. A partner is the file that holds the
    other channel of the same array, or the alleles that go with its ratios.
    """

    format: ClassVar[str]  # its name, for the user
    suffixes: ClassVar[tuple[str, ...]]  # by which its files are picked from a folder; they do not tell the format
    titles: ClassVar[tuple[str, ...]] = ()  # the columns that tell the format
    family: ClassVar[str] = ""  # a companion table that has a family serves only the files of that family
    join_order: ClassVar[int] = 0  # among a file's companion tables; the first that has positions gives them
    takes_layout: ClassVar[bool] = False  # the user can say what each column is
    is_one_channel: ClassVar[bool] = False  # so its samples have no reference DNA

    has_values = True
    has_positions = True
    has_keys = True  # names or spots, by which it can be joined to another table
    needs_trial = False  # only reading the whole file shows which samples it holds, or which facts are in doubt
    dye: Dye | None = None  # of a file that holds one channel, and so needs a partner
    array_name = ""  # what such a file and its partner are called together

    def __init__(self, table: TextTable) -> None:
        self.table = table
        self.path = table.file.path
        self.source = Source(self.path.name, format=self.format)

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        """A reader of the file, if it is of this format."""
        table = TextTable.with_titles(file, *cls.titles)
        return cls(table) if table else None

    @abstractmethod
    def read(self, options: ReadOptions, progress: Progress) -> Reading: ...

    def read_each(self, options: ReadOptions, progress: Progress) -> Iterator[Reading | SampleValues]:
        """Every table of the file; most have one. A sample whose table cannot be read comes with only its problem."""
        yield self.read(options, progress)

    def accounted(self, cells: Cells, signal: str = "") -> Source:
        """The source, with the flags and the account of a table that has been read.

        `signal` says which columns gave the values.
        """
        columns = range(len(self.table.titles))
        unused = tuple(self.unused_column(column) for column in columns if column not in cells.columns_read)
        left_out = {"comment": cells.comment_lines, "cut short": cells.cut_lines}
        table = TableAccount(
            rows=len(cells) + sum(left_out.values()),
            rows_left_out={reason: count for reason, count in left_out.items() if count},
            columns=len(self.table.titles),
            unused_columns=unused,
            code_page=self.table.file.code_page,
        )
        source = replace(self.source, account=replace(self.source.account, tables=(table,))).with_flags(*cells.flags)
        return source.with_facts(Fact(Topic.SIGNAL, signal, Basis.READ, "the format")) if signal else source

    def unused_column(self, column: int) -> UnusedColumn:
        return UnusedColumn(column + 1, self.table.titles[column], "not needed")

    def sample_names(self) -> tuple[str, ...]:
        """As far as the first lines show them. A file of one sample need not name it."""
        return ()

    def unread_names(self) -> tuple[str, ...]:
        """The samples that its unused columns would give."""
        return ()

    def problem(self) -> str:
        """Why the file cannot be read, if its first lines already show that."""
        return ""

    def table_preview(self) -> TablePreview | None:
        """None where the format leaves nothing to ask about the columns."""
        return None

    @property
    def needs_partner(self) -> bool:
        return self.dye is not None

    def is_partner(self, other: "Reader") -> bool:
        """Whether the two files hold the two channels of one array."""
        same_array = other.format == self.format and other.array_name == self.array_name
        return same_array and {self.dye, other.dye} == {"cy5", "cy3"}

    def usual_partner_path(self) -> Path | None:
        """Where the scanner would have written the other channel."""
        return None

    @property
    def is_companion(self) -> bool:
        return self.has_keys and not self.has_values

    def fitting_companions(self, tables: Sequence["Reader"]) -> list["Reader"]:
        """The companion tables that could serve this file, in the order in which they would be joined.

        Tables of its own family rule out those of none. Within a format, those that name its design rule out the rest.
        """
        if not (self.has_values and self.has_keys):
            return []
        candidates = [table for table in tables if self.family and table.family == self.family]
        if not candidates and not self.has_positions:
            candidates = [table for table in tables if not table.family]
        of_own_design = [table for table in candidates if self._is_of_own_design(table)]
        served_formats = {table.format for table in of_own_design}
        others = [table for table in candidates if table.format not in served_formats]
        fitting = of_own_design + [table for table in others if self.accepts_unmatched_companion(table)]
        return sorted(fitting, key=lambda table: table.join_order)

    def accepts_unmatched_companion(self, table: "Reader") -> bool:
        """Whether a companion table is worth trying although it does not name this file's design."""
        return True

    def _is_of_own_design(self, table: "Reader") -> bool:
        design = self.source.design.lower()
        table_design = table.source.design or file_label(table.path)
        return bool(design) and design in table_design.lower()


def file_label(path: Path) -> str:
    """A file's name without its suffix: `a` for `a.txt.gz`."""
    return unpacked_name(path).stem or path.name


def build_named_in(text: str) -> str:
    """The genome build that a text names, if it names just one."""
    builds = builds_named_in(text)
    return builds.pop() if len(builds) == 1 else ""
