"""A project: samples in memory, probe data on disk, and each change a transaction with its line of history."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from typing import Self

from cghdesk.model.errors import ProjectError
from cghdesk.model.history import Action, Event, EventKind, now
from cghdesk.model.lab_tracks import LabTrack
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Design, Probes
from cghdesk.model.reports import Report
from cghdesk.model.results import Result
from cghdesk.model.review import Finding
from cghdesk.model.samples import EarlierVersion, Sample
from cghdesk.storage import columns, rows
from cghdesk.storage.blobs import has_blob, read_blob, write_blob
from cghdesk.storage.claims import login_name
from cghdesk.storage.database import Database, format_of, pragma
from cghdesk.storage.erasing import erase_samples, forget_lent_arrays, panel_after_removal
from cghdesk.storage.errors import decoding
from cghdesk.storage.migrations import CURRENT_FORMAT

# Keys of the table of facts.
_REPRODUCIBLE = "reproducible"  # the length of the history when a command that can be run again had finished
_NEEDS_COMPACTING = "needs compacting"  # 1 from a removal until its last traces are gone


def _owed(key: int) -> str:
    """The fact that a sample's signatures have changed, and that the laboratory's outbox does not have that yet."""
    return f"owed to the laboratory {key}"


class Project:
    """`samples`, `panels` and `tracks` are replaced whole, never changed, so any thread may read them at any time."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.samples: dict[int, Sample] = {}
        self.user = login_name()
        self.lock = threading.RLock()
        """Held from reading a sample to storing its change, so that no other change comes between."""
        self.design = lru_cache(maxsize=3)(self._read_design)
        self.panel = lru_cache(maxsize=2)(self._read_panel)
        try:
            self._load()
        except ProjectError:
            database.close()
            raise

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> Self:
        return cls(Database(path, read_only))

    @classmethod
    def create(cls, path: Path) -> Self:
        return cls(Database.create(path))

    def _load(self) -> None:
        with self._reading("its list of samples") as db:
            self._read_lists(db)
            removal_was_cut_short = rows.read_fact(db, _NEEDS_COMPACTING)
        if removal_was_cut_short and not self.read_only:
            with suppress(ProjectError):  # a full disk must not keep the project shut
                self._compact()

    def _read_lists(self, db: Connection) -> None:
        """A sample that has not changed stays the same object, so that nobody draws it again."""
        self._data_version = pragma(db, "data_version")
        stored = rows.read_samples(db)
        self.samples = stored | {key: known for key, known in self.samples.items() if stored.get(key) == known}
        self.panels = {digest: name for digest, name in rows.read_panel_names(db).items() if name}
        self.tracks = rows.read_tracks(db)
        self.panel.cache_clear()

    def follow_owner(self) -> None:
        """Takes in what another window has changed in a read-only project."""
        with self.lock, self._reading("its list of samples") as db:
            self._follow_owner(db)

    def _follow_owner(self, db: Connection) -> None:
        if self.read_only and pragma(db, "data_version") != self._data_version:
            self._read_lists(db)

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def read_only(self) -> str:
        """Why nothing can be changed; empty when it can."""
        return self._database.read_only

    @property
    def is_on_disk(self) -> bool:
        return self._database.is_on_disk

    @property
    def has_old_format(self) -> bool:
        with self._database.reading() as db:
            return format_of(db) < CURRENT_FORMAT

    def close(self) -> None:
        self._database.close()
        self.design.cache_clear()
        self.panel.cache_clear()

    def copy_to(self, path: Path) -> None:
        with self.lock:
            self._database.copy_to(path)

    def save_as(self, path: Path) -> None:
        """Go on in a copy. The old file stays as it is."""
        with self.lock:
            if path.resolve() == self.path and self.is_on_disk and not self.read_only:
                return
            old = self._database
            old.copy_to(path)
            self._database = Database(path)
            old.close()
            if old.read_only:  # its owner may have changed it since it was opened
                self._load()

    # Reading

    @contextmanager
    def _reading(self, what: str) -> Iterator[Connection]:
        with self._database.reading() as db, decoding(self.path.name, what):
            yield db

    def sample(self, key: int) -> Sample:
        if (sample := self.samples.get(key)) is None:
            raise ProjectError("The sample has been removed from the project.")
        return sample

    def unsigned_sample(self, key: int) -> Sample:
        sample = self.sample(key)
        if sample.signed:
            raise ProjectError(f"{sample.name} is signed off. Reopen it to change it.")
        return sample

    def _read_design(self, digest: str) -> Design:
        with self._reading("an array design") as db:
            return columns.unpack_design(read_blob(db, "designs", digest))

    def _read_panel(self, digest: str) -> Panel:
        with self._reading("a reference panel") as db:
            return columns.unpack_panel(read_blob(db, "panels", digest))

    def all_panel_names(self) -> dict[str, str]:
        """By digest, with an empty name for the panel of a batch."""
        with self._database.reading() as db:
            return rows.read_panel_names(db)

    def probes(self, key: int) -> Probes:
        sample = self.sample(key)
        design = self.design(sample.design)
        with self._reading(f"the probes of {sample.name}") as db:
            return columns.unpack_probes(read_blob(db, "probes", key), design, sample.source)

    def result(self, key: int) -> tuple[Sample, Result | None]:
        """A sample and its result as they stood at one moment."""
        with self.lock:
            what = f"the result of {self.sample(key).name}"
            with self._reading(what) as db:
                self._follow_owner(db)
                sample = self.sample(key)
                if sample.summary is None:
                    return sample, None
                data = read_blob(db, "results", key)
            with decoding(self.path.name, what):
                return sample, columns.unpack_result(data, self.design(sample.design), sample.summary)

    def signed_report(self, sample: Sample) -> Report | None:
        """None for a sample that is not signed, or was signed in format 1."""
        with self._reading(f"the signed report of {sample.name}") as db:
            return rows.read_report(db, sample.id, sample.revision)

    def has_signed_report(self, sample: Sample) -> bool:
        """Whether one is stored, even if it is damaged."""
        with self._database.reading() as db:
            return rows.report_row(db, sample.id, sample.revision) is not None

    def earlier_report(self, sample: Sample, revision: int) -> tuple[Report, tuple[Finding, ...], Result]:
        """A report that has been reopened, with the findings and the result that its figures show."""
        design = self.design(sample.design)
        with self._reading(f"an earlier report of {sample.name}") as db:
            summary, findings, data = rows.read_signed_result(db, sample.id, revision)
            report = rows.read_report(db, sample.id, revision)
            if report is None:
                raise ValueError("it is missing")
            return report, findings, columns.unpack_result(data, design, summary)

    def history(self, sample: int | None = None) -> list[Event]:
        """Newest first: one sample's, or everything."""
        with self._reading("its history") as db:
            return rows.read_events(db, sample)[::-1]

    def holds_work(self) -> bool:
        """Whether anything in it could not be had again by running a command."""
        with self._database.reading() as db:
            return bool(self.samples) and rows.read_fact(db, _REPRODUCIBLE) != rows.count_events(db)

    # Writing

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        """An old file is upgraded in the transaction of its first change, so both happen or neither does."""
        with self.lock, self._database.writing() as db:
            old_format = format_of(db)
            if old_format < CURRENT_FORMAT:
                with decoding(self.path.name, "its history"):
                    rows.upgrade(db)
                self._log(db, Action(EventKind.UPGRADED, f"Upgraded from format {old_format} to {CURRENT_FORMAT}"))
            yield db

    def _log(self, db: Connection, action: Action, key: int = 0, name: str = "") -> None:
        event = Event(time=now(), user=self.user, sample=key, name=name, kind=action.kind, text=action.text)
        rows.write_event(db, event)

    def add(self, sample: Sample, probes: Probes | None, action: Action) -> Sample:
        """Gives the sample its key and its identity."""
        data = b""
        if probes:
            sample = replace(sample, design=probes.design.digest, digest=probes.digest)
            data = columns.pack_probes(probes)
        with self.lock:
            with self._writing() as db:
                sample = replace(sample, id=rows.new_sample_key(db), uuid=str(uuid.uuid4()), revision=1)
                if probes:
                    write_blob(db, "probes", data, sample.id)
                    if not has_blob(db, "designs", sample.design):
                        write_blob(db, "designs", columns.pack_design(probes.design), sample.design)
                rows.write_sample(db, sample)
                self._log(db, action, sample.id, sample.name)
            self.samples = self.samples | {sample.id: sample}
        return sample

    @contextmanager
    def _revising(
        self, sample: Sample, action: Action, may_be_signed: bool = False
    ) -> Iterator[tuple[Connection, Sample]]:
        """Stores the sample's next revision, together with whatever the block writes."""
        with self.lock:
            old = self.sample(sample.id) if may_be_signed else self.unsigned_sample(sample.id)
            revised = replace(sample, revision=old.revision + 1)
            with self._writing() as db:
                rows.write_sample(db, revised)
                self._log(db, action, revised.id, revised.name)
                yield db, revised
            self.samples = self.samples | {revised.id: revised}

    def update(self, sample: Sample, action: Action) -> Sample:
        """A signed sample must be reopened first."""
        with self._revising(sample, action) as (_, revised):
            return revised

    def store_result(self, sample: Sample, result: Result | None, panel: Panel | None, action: Action) -> Sample:
        """Settings, result and the batch's panel go in together, so that none is ever stale."""
        with self._revising(sample, action) as (db, revised):
            db.execute("DELETE FROM results WHERE id = ?", (sample.id,))
            if result:
                write_blob(db, "results", columns.pack_result(result), sample.id)
            if panel and not has_blob(db, "panels", panel.digest):
                # A member may have been removed while the batch was running.
                remaining = panel_after_removal(panel, name="", removed=(), kept=self.samples.values())
                write_blob(db, "panels", columns.pack_panel(remaining), panel.digest, "")
            rows.drop_unused(db, (self.samples | {sample.id: sample}).values())
            return revised

    def sign(self, sample: Sample, report: Report, action: Action) -> Sample:
        with self._revising(sample, action) as (db, revised):
            rows.write_report(db, revised, report)
            rows.write_fact(db, _owed(revised.id), 1)
            return revised

    def change_signatures(self, sample: Sample, report: Report | None, action: Action) -> Sample:
        """Adds the second signature with the report that shows it, or takes back a first one that stood alone."""
        with self._revising(sample, action, may_be_signed=True) as (db, revised):
            db.execute("DELETE FROM reports WHERE sample = ? AND revision = ?", (sample.id, revised.revision - 1))
            if report:
                rows.write_report(db, revised, report)
            rows.write_fact(db, _owed(revised.id), 1)
            return revised

    def owed_to_laboratory(self) -> list[Sample]:
        """Noted in the transaction of each signature, so that no crash keeps a case from the laboratory."""
        with self._database.reading() as db:
            return [sample for key, sample in self.samples.items() if rows.read_fact(db, _owed(key))]

    def mark_handed_in(self, key: int) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM facts WHERE key = ?", (_owed(key),))

    def reopen(self, key: int, version: EarlierVersion, report: Report | None, action: Action) -> Sample:
        """The signed report is kept with all that its figures show. `report` is for one that was never stored."""
        with self.lock:
            old = self.sample(key)
            reopened = replace(old, signed=None, earlier_versions=(*old.earlier_versions, version))
            with self._revising(reopened, action, may_be_signed=True) as (db, revised):
                if report:
                    rows.write_report(db, old, report)
                rows.keep_signed_result(db, old)
                rows.write_fact(db, _owed(key), 1)
                return revised

    def keep_report(self, sample: Sample, report: Report) -> None:
        """For a sample that was signed before reports were stored."""
        with self._writing() as db:
            if self.samples.get(sample.id) == sample and rows.read_report(db, sample.id, sample.revision) is None:
                rows.write_report(db, sample, report)

    def remove(self, keys: Sequence[int]) -> None:
        """Afterwards, nothing of the samples is left in the file's bytes."""
        with self.lock:
            removed = [self.unsigned_sample(key) for key in keys]
            kept = {key: sample for key, sample in self.samples.items() if key not in keys}
            with self._writing() as db, decoding(self.path.name, "a reference panel"):
                erase_samples(db, removed, kept.values())
                kept |= {sample.id: sample for sample in forget_lent_arrays(db, removed, kept.values())}
                for sample in removed:
                    self._log(db, Action(EventKind.REMOVED, f"Removed sample {sample.id}"), sample.id)
                rows.write_fact(db, _NEEDS_COMPACTING, 1)
            self.samples = kept
            self.panel.cache_clear()
            try:
                self._compact()
            except ProjectError as error:
                remedy = "The samples are removed. Any traces of them are cleared when the project is next opened."
                raise ProjectError(f"{error} {remedy}") from error

    def _compact(self) -> None:
        self._database.compact()
        with self._writing() as db:
            rows.write_fact(db, _NEEDS_COMPACTING, 0)

    def add_panel(self, panel: Panel, name: str) -> None:
        """A named panel stays in the project. A batch's own goes when no sample uses it."""
        text = f"Added the reference panel {name}, of {len(panel.members)} arrays"
        with self.lock:
            with self._writing() as db:
                write_blob(db, "panels", columns.pack_panel(panel), panel.digest, name)
                self._log(db, Action(EventKind.PANEL_ADDED, text))
            self.panels = self.panels | {panel.digest: name}
            self.panel.cache_clear()

    def add_track(self, track: LabTrack) -> None:
        text = f"Added the track {track.name}; regions: {len(track.regions):,}"
        with self.lock:
            with self._writing() as db:
                key = rows.write_track(db, track)
                self._log(db, Action(EventKind.TRACK_ADDED, text))
            self.tracks = self.tracks | {key: track}

    def remove_track(self, key: int) -> None:
        with self.lock:
            if key not in self.tracks:
                return
            with self._writing() as db:
                db.execute("DELETE FROM tracks WHERE id = ?", (key,))
                self._log(db, Action(EventKind.TRACK_REMOVED, f"Removed the track {self.tracks[key].name}"))
            self.tracks = {other: track for other, track in self.tracks.items() if other != key}

    def mark_reproducible(self) -> None:
        """Notes that all so far was made by a command that can be run again."""
        with self._writing() as db:
            rows.write_fact(db, _REPRODUCIBLE, rows.count_events(db))
