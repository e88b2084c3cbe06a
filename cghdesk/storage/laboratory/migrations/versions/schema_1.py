"""The first schema. Once released, a revision never changes."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text, text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.bulk_insert(op.create_table("changes", Column("stamp", BigInteger, nullable=False)), [{"stamp": 0}])
    _create_sights()
    _create_cases()
    _create_calls()
    op.create_table("erasures", Column("key", Text, primary_key=True), *_texts("erased_at"))
    op.create_table(
        "settings",
        Column("name", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("uuid", Text, nullable=False, unique=True),
        *_texts("text", "account", "saved_at"),
    )


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


def _create_sights() -> None:
    op.create_table(
        "designs",
        Column("digest", Text, primary_key=True),
        Column("build", Text, nullable=False),
        Column("probes", Integer, nullable=False),
    )
    op.create_table(
        "design_probes",
        Column("design", Text, primary_key=True),
        Column("chrom", Text, primary_key=True),
        Column("starts", LargeBinary, nullable=False),
    )
    op.create_table(
        "sights",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("digest", Text, nullable=False, unique=True),
        *_texts("build", "kind", "sight"),
    )


def _create_cases() -> None:
    op.create_table(
        "cases",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("key", Text, nullable=False, unique=True),
        *_texts("build", "kind", "identifier", "patient_id", "name", "family", "relation", "project", "sample"),
        Column("revision", Integer, nullable=False),
        *_texts("stage", "analysed_by", "checked_by", "signed_at", "recorded_at", "date", "design_name"),
        *_texts("verdict", "qc", "metrics", "identifier_key", "patient_key", "name_key", "person"),
        Column("sight_id", Integer),
        Column("counted_sight", Integer),
    )
    op.create_index("cases_by_identifier", "cases", ["identifier_key"])
    op.create_index("cases_by_patient", "cases", ["patient_key"])
    op.create_index("cases_by_name", "cases", ["name_key"])
    op.create_index("cases_by_person", "cases", ["person"])
    op.create_index("cases_by_family", "cases", ["family"])
    op.create_index("cases_by_stage", "cases", ["stage", "date"])
    op.create_index("cases_by_design", "cases", ["design_name", "kind", "date"])
    op.create_index("cases_by_counted_sight", "cases", ["counted_sight"])


def _create_calls() -> None:
    op.create_table(
        "calls",
        Column("case_id", Integer, primary_key=True),
        Column("number", Integer, primary_key=True),
        *_texts("build", "kind", "chrom", "direction"),
        Column("start", BigInteger, nullable=False),
        Column("end", BigInteger, nullable=False),
        Column("copies", Integer),
        Column("is_mosaic", Boolean, nullable=False),
        Column("is_extreme", Boolean, nullable=False),
        *_texts("classification", "inheritance", "comment"),
        Column("rank", Integer, nullable=False),
        Column("counted_sight", Integer),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "calls_by_place", "calls", ["build", "chrom", "start", "end", "rank", "case_id", "number", "kind", "direction"]
    )
    op.create_table(
        "tallies",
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
        sqlite_with_rowid=False,
    )
    is_spent = text("people = 0")
    op.create_index("spent_tallies", "tallies", ["people"], sqlite_where=is_spent, postgresql_where=is_spent)
