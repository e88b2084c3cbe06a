"""A project: samples in memory, probe data on disk, and each change a transaction with its line of history."""

import getpass
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from cghdesk.model.errors import ProjectError
from cghdesk.model.history import Event, EventKind, now
from cghdesk.model.lab_tracks import LabTrack
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Design, Probes
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.storage import columns
from cghdesk.storage.blobs import has_blob, read_blob, write_blob
from cghdesk.storage.database import DAMAGE, Database
from cghdesk.storage.records import from_json, to_json


def login_name() -> str:
    with suppress(KeyError, OSError):  # an account may have no name
        return getpass.getuser()
    return "unknown"


class Project:
    """`samples`, `panels` and `tracks` are replaced whole, never changed, so any thread may read them at any time."""

    def __init__(self, database: Database) -> None:
        self._database, self.user = database, login_name()
        self.lock = threading.RLock()
        """Held from reading a sample to storing its change, so that no other change comes between."""
        self.design = lru_cache(maxsize=3)(self._design)
        self.panel = lru_cache(maxsize=2)(self._panel)
        try:
            with database.reading() as db, self._decoding("its list of samples"):
                self.samples = {row[0]: _sample(*row) for row in db.execute("SELECT * FROM samples ORDER BY id")}
                self.panels: dict[str, str] = dict(db.execute("SELECT id, name FROM panels WHERE name != ''"))
                self.tracks = {key: from_json(LabTrack, text) for key, text in db.execute("SELECT * FROM tracks")}
        except ProjectError:
            database.close()
            raise

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> Self:
        return cls(Database(path, read_only))

    @classmethod
    def create(cls, path: Path) -> Self:
        return cls(Database.create(path))

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def read_only(self) -> str:
        return self._database.read_only

    def close(self) -> None:
        self._database.close()
        self.design.cache_clear()
        self.panel.cache_clear()

    def save_as(self, path: Path) -> None:
        """Go on in a copy. The old file stays as it is."""
        if path.resolve() == self.path:
            return
        with self.lock:
            self._database.copy_to(path)
            old, self._database = self._database, Database(path)
            old.close()
            with self._database.reading() as db, self._decoding("its list of samples"):
                if old.read_only:  # its owner may have changed it since it was opened
                    self.samples = {row[0]: _sample(*row) for row in db.execute("SELECT * FROM samples ORDER BY id")}

    @contextmanager
    def _decoding(self, what: str) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            raise ProjectError(f"{self.path.name} is damaged: {what} cannot be read.") from error

    def _log(self, db: sqlite3.Connection, sample: Sample | None, text: str) -> None:
        about = (sample.id, sample.name) if sample else (0, "")
        db.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?)", (now(), self.user, *about, text))

    def sample(self, key: int) -> Sample:
        if (sample := self.samples.get(key)) is None:
            raise ProjectError("The sample has been removed from the project.")
        return sample

    def unlocked(self, key: int) -> Sample:
        sample = self.sample(key)
        if sample.signed:
            raise ProjectError(f"{sample.name} is signed off. Reopen it to change it.")
        return sample

    def _design(self, digest: str) -> Design:
        with self._database.reading() as db, self._decoding("an array design"):
            return columns.unpack_design(read_blob(db, "designs", digest))

    def _panel(self, digest: str) -> Panel:
        with self._database.reading() as db, self._decoding("a reference panel"):
            return columns.unpack_panel(read_blob(db, "panels", digest))

    def probes(self, key: int) -> Probes:
        sample = self.sample(key)
        design = self.design(sample.design)
        with self._database.reading() as db, self._decoding(f"the probes of {sample.name}"):
            return columns.unpack_probes(read_blob(db, "probes", key), design, sample.source)

    def result(self, key: int) -> tuple[Sample, Result | None]:
        """A sample and its result as they stood at one moment."""
        with self.lock, self._decoding(f"the result of {self.sample(key).name}"):
            sample = self.sample(key)
            with self._database.reading() as db:
                if self.read_only and (row := db.execute("SELECT * FROM samples WHERE id = ?", (key,)).fetchone()):
                    sample = _sample(*row)
                    self.samples = self.samples | {key: sample}
                if sample.summary is None:
                    return sample, None
                data = read_blob(db, "results", key)
            return sample, columns.unpack_result(data, self.design(sample.design), sample.summary)

    def add(self, sample: Sample, probes: Probes | None, event: str) -> Sample:
        data = columns.pack_probes(probes) if probes else b""
        with self.lock:
            with self._database.writing() as db:
                key = db.execute("INSERT INTO samples VALUES (NULL, '', 0)").lastrowid or 0
                sample = replace(sample, id=key)
                if probes:
                    sample = replace(sample, design=probes.design.digest, digest=probes.digest)
                    write_blob(db, "probes", data, key)
                    if not has_blob(db, "designs", sample.design):
                        write_blob(db, "designs", columns.pack_design(probes.design), sample.design)
                self._write(db, sample, event)
            self.samples = self.samples | {key: sample}
        return sample

    def _write(self, db: sqlite3.Connection, sample: Sample, event: str) -> None:
        record = to_json(sample)
        db.execute(
            "UPDATE samples SET record = ?, crc = ? WHERE id = ?", (record, zlib.crc32(record.encode()), sample.id)
        )
        self._log(db, sample, event)

    def _change(self, sample: Sample, event: str, more: Callable[[sqlite3.Connection], object]) -> Sample:
        with self.lock:
            old = self.sample(sample.id)
            if old.signed and sample != replace(old, signed=None):
                self.unlocked(sample.id)
            with self._database.writing() as db:
                self._write(db, sample, event)
                more(db)
            self.samples = self.samples | {sample.id: sample}
        return sample

    def update(self, sample: Sample, event: str) -> Sample:
        """A signed sample can only be reopened."""
        return self._change(sample, event, lambda db: None)

    def store_result(self, sample: Sample, result: Result | None, panel: Panel | None, event: str) -> Sample:
        """Settings, result and panel go in together, so that none is ever stale."""

        def store(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM results WHERE id = ?", (sample.id,))
            if result:
                write_blob(db, "results", columns.pack_result(result), sample.id)
            if panel and not has_blob(db, "panels", panel.digest):
                write_blob(db, "panels", columns.pack_panel(panel), panel.digest, "")
            _drop_unused(db, list((self.samples | {sample.id: sample}).values()))

        return self._change(sample, event, store)

    def remove(self, keys: Sequence[int]) -> None:
        with self.lock:
            removed = [self.unlocked(key) for key in keys]
            kept = {key: sample for key, sample in self.samples.items() if key not in keys}
            with self._database.writing() as db:
                db.execute("PRAGMA secure_delete = ON")  # a patient's data must not linger in free pages
                for sample in removed:
                    for table in ("samples", "probes", "results"):
                        db.execute(f"DELETE FROM {table} WHERE id = ?", (sample.id,))
                    self._log(db, sample, "Removed from the project")
                _drop_unused(db, list(kept.values()))
                db.execute("PRAGMA secure_delete = FAST")
            self.samples = kept

    def add_panel(self, panel: Panel, name: str) -> None:
        """A named panel stays in the project. A batch's own goes when no sample uses it."""
        with self.lock:
            with self._database.writing() as db:
                write_blob(db, "panels", columns.pack_panel(panel), panel.digest, name)
                self._log(db, None, f"Added the reference panel {name}, of {len(panel.members)} arrays")
            self.panels = self.panels | {panel.digest: name}

    def add_track(self, track: LabTrack) -> None:
        with self.lock:
            with self._database.writing() as db:
                key = db.execute("INSERT INTO tracks VALUES (NULL, ?)", (to_json(track),)).lastrowid or 0
                self._log(db, None, f"Added the track {track.name}; regions: {len(track.regions):,}")
            self.tracks = self.tracks | {key: track}

    def remove_track(self, key: int) -> None:
        with self.lock:
            with self._database.writing() as db:
                db.execute("DELETE FROM tracks WHERE id = ?", (key,))
                self._log(db, None, f"Removed the track {self.tracks[key].name}")
            self.tracks = {other: track for other, track in self.tracks.items() if other != key}

    def history(self, sample: int | None = None) -> list[Event]:
        """Newest first: one sample's, or everything."""
        with self._database.reading() as db:
            query = (
                "SELECT time, user, sample, name, text FROM history WHERE coalesce(?, sample) = sample ORDER BY id DESC"
            )
            return [
                Event(time=row[0], user=row[1], sample=row[2], name=row[3], kind=EventKind.ANALYSED, text=row[4])
                for row in db.execute(query, (sample,))
            ]

    def mark_reproducible(self) -> None:
        """Notes that all so far was made by a command that can be run again."""
        with self._database.writing() as db:
            db.execute("REPLACE INTO facts VALUES ('reproducible', (SELECT count(*) FROM history))")

    def holds_work(self) -> bool:
        with self._database.reading() as db:
            marked = db.execute("SELECT value FROM facts WHERE key = 'reproducible'").fetchone()
            return bool(self.samples) and marked != db.execute("SELECT count(*) FROM history").fetchone()


def _sample(key: int, record: str, crc: int) -> Sample:
    if zlib.crc32(str(record).encode()) != crc:
        raise ValueError(f"the checksum of sample {key} is wrong")
    return from_json(Sample, record)


def _drop_unused(db: sqlite3.Connection, samples: Sequence[Sample]) -> None:
    used = {sample.design for sample in samples} | {sample.summary.panel for sample in samples if sample.summary}
    for table, condition in (("designs", "1"), ("panels", "name = ''")):
        for (key,) in db.execute(f"SELECT id FROM {table} WHERE {condition}").fetchall():
            if key not in used:
                db.execute(f"DELETE FROM {table} WHERE id = ?", (key,))
