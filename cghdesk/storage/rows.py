"""Reads and writes the rows of a project's tables, inside a transaction. Reading takes any format."""

from collections.abc import Collection
from sqlite3 import Connection

from cghdesk.model.history import Event
from cghdesk.model.lab_tracks import LabTrack
from cghdesk.model.reports import Report
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.storage import records
from cghdesk.storage.database import format_of
from cghdesk.storage.errors import NewerFormat
from cghdesk.storage.migrations import CURRENT_FORMAT
from cghdesk.storage.tables import table_statements


def _readable_format(db: Connection) -> int:
    stored_format = format_of(db)
    if stored_format > CURRENT_FORMAT:
        raise NewerFormat
    return stored_format


def read_samples(db: Connection) -> dict[int, Sample]:
    stored_format = _readable_format(db)
    rows = db.execute("SELECT id, record, crc FROM samples ORDER BY id")
    return {key: records.decode_sample(text, crc, stored_format) for key, text, crc in rows}


def new_sample_key(db: Connection) -> int:
    """Never one that a removed sample had."""
    return db.execute("INSERT INTO samples VALUES (NULL, '', 0)").lastrowid or 0


def write_sample(db: Connection, sample: Sample) -> None:
    text = records.encode_sample(sample)
    db.execute("UPDATE samples SET record = ?, crc = ? WHERE id = ?", (text, records.checksum(text), sample.id))


def read_events(db: Connection, sample: int | None = None) -> list[Event]:
    """Oldest first: one sample's, or all."""
    stored_format = _readable_format(db)
    rows = db.execute("SELECT * FROM history WHERE coalesce(?, sample) = sample ORDER BY id", (sample,))
    names = [column[0] for column in rows.description]
    return [records.decode_event(dict(zip(names, row, strict=True)), stored_format) for row in rows]


def write_event(db: Connection, event: Event) -> None:
    db.execute(
        "INSERT INTO history (time, user, sample, name, text, kind) VALUES (?, ?, ?, ?, ?, ?)",
        (event.time, event.user, event.sample, event.name, event.text, event.kind.value),
    )


def count_events(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM history").fetchone()[0])


def report_row(db: Connection, key: int, revision: int) -> tuple[str, int] | None:
    if "reports" not in table_statements(_readable_format(db)):
        return None
    query = "SELECT record, crc FROM reports WHERE sample = ? AND revision = ?"
    row: tuple[str, int] | None = db.execute(query, (key, revision)).fetchone()
    return row


def read_report(db: Connection, key: int, revision: int) -> Report | None:
    """The report that was signed at this revision of a sample."""
    row = report_row(db, key, revision)
    return records.decode_report(*row) if row else None


def write_report(db: Connection, sample: Sample, report: Report) -> None:
    text = records.encode_report(report)
    db.execute("INSERT INTO reports VALUES (?, ?, ?, ?)", (sample.id, sample.revision, text, records.checksum(text)))


def keep_signed_result(db: Connection, sample: Sample) -> None:
    """Copies a signed sample's result and findings, which may change once it is reopened."""
    text = records.encode_signed_result(sample)
    query = "INSERT INTO signed_results SELECT id, ?, ?, ?, data FROM results WHERE id = ?"
    db.execute(query, (sample.revision, text, records.checksum(text), sample.id))


def read_signed_result(db: Connection, key: int, revision: int) -> tuple[Summary, tuple[Finding, ...], bytes]:
    query = "SELECT record, crc, data FROM signed_results WHERE sample = ? AND revision = ?"
    row = db.execute(query, (key, revision)).fetchone()
    if row is None:
        raise ValueError("it is missing")
    text, crc, data = row
    return *records.decode_signed_result(text, crc), data


def read_tracks(db: Connection) -> dict[int, LabTrack]:
    return {key: records.decode_track(text) for key, text in db.execute("SELECT id, record FROM tracks")}


def write_track(db: Connection, track: LabTrack) -> int:
    return db.execute("INSERT INTO tracks VALUES (NULL, ?)", (records.encode_track(track),)).lastrowid or 0


def read_panel_names(db: Connection) -> dict[str, str]:
    """By digest. The panel of a batch has an empty name."""
    return dict(db.execute("SELECT id, name FROM panels"))


def read_fact(db: Connection, key: str) -> object:
    row = db.execute("SELECT value FROM facts WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def write_fact(db: Connection, key: str, value: int) -> None:
    db.execute("REPLACE INTO facts VALUES (?, ?)", (key, value))


def drop_unused(db: Connection, samples: Collection[Sample]) -> None:
    """Designs, and the panels of batches, go with the last sample that uses them. A named panel stays."""
    used_designs = {sample.design for sample in samples}
    for (digest,) in db.execute("SELECT id FROM designs").fetchall():
        if digest not in used_designs:
            db.execute("DELETE FROM designs WHERE id = ?", (digest,))
    used_panels = {sample.summary.panel for sample in samples if sample.summary}
    for digest, name in read_panel_names(db).items():
        if not name and digest not in used_panels:
            db.execute("DELETE FROM panels WHERE id = ?", (digest,))


def upgrade(db: Connection) -> None:
    """Stores an old file's records in the current format. Probes, results and panels stay as they are."""
    old_tables = table_statements(format_of(db))
    current_tables = table_statements(CURRENT_FORMAT)
    samples = read_samples(db)
    events = read_events(db)
    db.execute("DROP TABLE history")
    for name, statement in current_tables.items():
        if name == "history" or name not in old_tables:
            db.execute(statement)
    for sample in samples.values():
        write_sample(db, sample)
    for event in events:
        write_event(db, event)
    db.execute(f"PRAGMA user_version = {CURRENT_FORMAT}")
