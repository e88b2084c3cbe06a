"""The tables of the current schema. Each change to them needs a revision in `migrations/versions`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

SCHEMA_REVISION = "1"
VERSION_TABLE = "cghdesk_schema"

metadata = MetaData()


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


changes = Table("changes", metadata, Column("stamp", BigInteger, nullable=False))
"""One row, which rises with every change. A workstation asks again only when it has."""

designs = Table(
    "designs",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("build", Text, nullable=False),
    Column("probes", Integer, nullable=False),
)

design_probes = Table(
    "design_probes",
    metadata,
    Column("design", Text, primary_key=True),
    Column("chrom", Text, primary_key=True),
    Column("starts", LargeBinary, nullable=False),  # unsigned, four bytes each, the low one first
)

sights = Table(
    "sights",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("digest", Text, nullable=False, unique=True),
    *_texts("build", "kind", "sight"),  # the last is JSON
)

cases = Table(
    "cases",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("key", Text, nullable=False, unique=True),
    *_texts("build", "kind", "identifier", "patient_id", "name", "family", "relation", "project", "sample"),
    Column("revision", Integer, nullable=False),
    *_texts("stage", "analysed_by", "checked_by", "signed_at", "recorded_at", "date", "design_name"),
    *_texts("verdict", "qc", "metrics"),  # the last is JSON
    # These three are folded in Python, for the two engines fold capitals differently.
    *_texts("identifier_key", "patient_key", "name_key"),
    Column("person", Text, nullable=False),
    Column("sight_id", Integer),
    Column("counted_sight", Integer),  # its sight, in the one case that stands for its person in the denominators
    Index("cases_by_identifier", "identifier_key"),
    Index("cases_by_patient", "patient_key"),
    Index("cases_by_name", "name_key"),
    Index("cases_by_person", "person"),
    Index("cases_by_family", "family"),
    Index("cases_by_stage", "stage", "date"),
    Index("cases_by_design", "design_name", "kind", "date"),
    Index("cases_by_counted_sight", "counted_sight"),
)

calls = Table(
    "calls",
    metadata,
    Column("case_id", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    *_texts("build", "kind", "chrom", "direction"),
    Column("start", BigInteger, nullable=False),
    Column("end", BigInteger, nullable=False),
    Column("copies", Integer),
    Column("is_mosaic", Boolean, nullable=False),
    Column("is_extreme", Boolean, nullable=False),
    *_texts("classification", "inheritance", "comment"),
    Column("rank", Integer, nullable=False),  # the lowest is listed first: by class, and then with a comment
    Column("counted_sight", Integer),  # that of its person; none where another call stands for the same change
    Index("calls_by_place", "build", "chrom", "start", "end", "rank", "case_id", "number", "kind", "direction"),
    sqlite_with_rowid=False,
)

tallies = Table(
    "tallies",
    metadata,
    Column("build", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("chrom", Text, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("end", BigInteger, primary_key=True),
    Column("direction", Text, primary_key=True),
    Column("classification", Text, primary_key=True),
    Column("is_extreme", Boolean, primary_key=True),
    Column("counted_sight", Integer, primary_key=True),
    Column("people", Integer, nullable=False),
    Index("spent_tallies", "people", sqlite_where=text("people = 0"), postgresql_where=text("people = 0")),
    sqlite_with_rowid=False,
)
"""The counted calls, summed. A common variant has tens of thousands of calls, and far fewer rows here."""

erasures = Table("erasures", metadata, Column("key", Text, primary_key=True), *_texts("erased_at"))
"""So that a record which still waits on some workstation does not bring an erased case back."""

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("uuid", Text, nullable=False, unique=True),
    *_texts("text", "account", "saved_at"),
)
