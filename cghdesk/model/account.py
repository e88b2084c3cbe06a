"""The account of an import: how each fact about a file was learnt, and what became of its rows, columns and values.

It is stored with a sample and shown in its QC, so it never names another sample.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Self

TEST_ON_TOP = "test/reference"
REFERENCE_ON_TOP = "reference/test"


class Topic(StrEnum):
    """What must be known of a file before its numbers mean anything, in the order in which it is shown."""

    SIGNAL = auto()
    SCALE = auto()
    DIRECTION = auto()
    DYE = auto()
    UNIT = auto()
    BUILD = auto()
    SPECIES = auto()


class Basis(StrEnum):
    STATED = auto()  # by the user: in the window, a sample sheet or an option
    READ = auto()  # from a field that the format defines, or from the format itself
    GUESSED = auto()  # from custom, free text or the look of the values


@dataclass(frozen=True)
class Fact:
    topic: Topic
    value: str  # as a setting spells it, where there is one; empty for not known
    basis: Basis
    origin: str = ""  # where it was read, or what speaks for or against the guess
    in_doubt: bool = False  # it could be wrong, and that could change a call
    rival: str = ""  # another value, for which the data or the file speak


SCALE_OF_SNP_ARRAYS = Fact(Topic.SCALE, "log2", Basis.READ, "the format of SNP arrays")
"""It also marks a file of such ratios that has no alleles."""


class Part(StrEnum):
    """What a file gives to a sample."""

    VALUES = auto()
    SECOND_FILE = auto()  # the other channel, or the other array of a dye swap
    POSITIONS = auto()
    SHEET = auto()


@dataclass(frozen=True)
class UnusedColumn:
    number: int  # from 1
    title: str  # empty where it might be another patient's name
    reason: str


@dataclass(frozen=True, kw_only=True)
class TableAccount:
    """One file's table. Which of its rows became probes, `Source.dropped` says."""

    part: Part = Part.VALUES
    rows: int
    rows_left_out: dict[str, int] = field(default_factory=dict)  # before they could become spots, by reason
    columns: int
    unused_columns: tuple[UnusedColumn, ...] = ()
    code_page: str = ""  # that its letters were taken to be in; empty for Unicode


@dataclass(frozen=True, kw_only=True)
class Account:
    """It is empty for a simulated sample, and for one that version 0.1.0 imported."""

    facts: tuple[Fact, ...] = ()
    tables: tuple[TableAccount, ...] = ()
    spots: int = 0  # the rows that have a place on the genome
    values_left_out: dict[str, int] = field(default_factory=dict)  # of those, in this sample, by reason
    samples: int = 0  # in the file, with this one
    samples_left_out: int = 0  # each is listed as failed, with its reason

    def fact(self, topic: Topic) -> Fact | None:
        return next((fact for fact in self.facts if fact.topic is topic), None)

    def doubts(self, topic: Topic) -> bool:
        return any(fact.topic is topic and fact.in_doubt for fact in self.facts)

    @property
    def has_customary_direction(self) -> bool:
        """Whether the test was taken to be on top by custom, with nothing that speaks against it."""
        direction = self.fact(Topic.DIRECTION)
        return direction is not None and direction.basis is Basis.GUESSED and not direction.in_doubt

    def with_facts(self, *facts: Fact) -> Self:
        """Each takes the place of an earlier one on its topic."""
        by_topic = {fact.topic: fact for fact in (*self.facts, *facts)}
        return replace(self, facts=tuple(by_topic[topic] for topic in Topic if topic in by_topic))

    def with_direction_stated(self) -> Self:
        """`import.invert=false` looks like the default once it is stored, so the account keeps that it was said."""
        direction = self.fact(Topic.DIRECTION)
        if direction is None or direction.basis is not Basis.GUESSED:
            return self
        return self.with_facts(Fact(Topic.DIRECTION, direction.value, Basis.STATED))

    def leaving_out(self, count: int, reason: str) -> Self:
        """Counts further rows of its own table as left out."""
        if count <= 0:
            return self
        own, *others = self.tables
        return replace(self, tables=(replace(own, rows_left_out={**own.rows_left_out, reason: count}), *others))

    def with_tables_of(self, other: "Account", part: Part) -> Self:
        """Also accounts for another file, and for the tables that were joined to that one."""
        tables = [replace(table, part=part) if table.part is Part.VALUES else table for table in other.tables]
        new_tables = [table for table in tables if table.part is part or table not in self.tables]
        return replace(self, tables=(*self.tables, *new_tables))

    def as_set(self, test_dye: str, invert: bool) -> Self:
        """With the dye and the direction that the settings state, for those can be changed after the import."""
        account = self
        if test_dye != "auto" and self.fact(Topic.DYE):
            account = account.with_facts(Fact(Topic.DYE, test_dye, Basis.STATED))
        if invert:
            direction = self.fact(Topic.DIRECTION)
            top, _, bottom = (direction.value if direction else TEST_ON_TOP).partition("/")
            account = account.with_facts(Fact(Topic.DIRECTION, f"{bottom}/{top}", Basis.STATED))
        return account
