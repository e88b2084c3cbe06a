"""Takes imported samples into a project and analyses them. A bad file costs no other sample."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from cghdesk.genome.catalogue import find_genome, pack_folders
from cghdesk.model.cycles import cycles_of
from cghdesk.model.errors import Cancelled, ImportCancelled, ProjectError, SettingsError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.history import Action, EventKind
from cghdesk.model.probes import Source
from cghdesk.model.progress import Progress, RepeatableProgress, silent
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample, Status
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.analysis.requests import Analysis, OnStored, ignore_stored
from cghdesk.workflow.importing.items import Imported, ImportItem, Refused
from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.laboratory.gene_panels import check_panel
from cghdesk.workflow.laboratory.presets import with_own_preset
from cghdesk.workflow.laboratory.qc_limits import with_own_limits
from cghdesk.workflow.pool import USUAL_JOBS, ordered_map

_DUPLICATE = Flag(
    FlagKind.DUPLICATE,
    "Another sample of the project has the very same measurements. Was a file copied?",
    QcStatus.REVIEW,
)
_REPEATED_BARCODE = Flag(
    FlagKind.REPEATED_BARCODE, "Another sample of the project has the same slide barcode and subarray."
)
_DEMO_PANEL_SHARE = 3  # the embryos' common profile takes about as long as this many samples


@dataclass
class ImportOutcome:
    added: list[int] = field(default_factory=list)  # the keys of the new samples, failed ones too
    notices: list[str] = field(default_factory=list)  # anything else that the user should be told


class Imports:
    def __init__(self, project: Project, analysis: Analysis) -> None:
        self._project = project
        self._analysis = analysis

    def require_writable(self) -> None:
        """So that nobody answers the import's questions in vain. It answers at once."""
        if reason := self._project.read_only:
            raise ProjectError(f"Nothing can be imported: {reason}. Save a copy with Save As first.")

    def import_files(
        self,
        items: Sequence[ImportItem | Refused],
        progress: Progress = silent,
        on_stored: OnStored = ignore_stored,
        jobs: int = USUAL_JOBS,
    ) -> ImportOutcome:
        """Reads what `planning.plan_import` has planned. If it is cancelled, `ImportCancelled` names the rest."""
        progress = RepeatableProgress(progress)
        tally = _Tally(len(items), progress, on_stored)

        def read(item: ImportItem | Refused) -> list[Imported | Refused]:
            arrivals = _read(item, tally.report)
            tally.note_file(len(arrivals))
            return arrivals

        waiting = deque(items)

        def arrive() -> Iterator[Imported | Refused]:
            for arrivals in ordered_map(read, items, jobs, progress.repeat):
                yield from arrivals[:-1]
                waiting.popleft()  # `take` stores the last one before its next cancel point
                yield from arrivals[-1:]

        try:
            outcome = self.take(arrive(), tally.report, tally.note_sample, jobs)
        except Cancelled:
            raise ImportCancelled(
                [item.label if isinstance(item, ImportItem) else item.name for item in waiting]
            ) from None
        of_sheets = [notice for item in items if isinstance(item, ImportItem) for notice in item.notices]
        return replace(outcome, notices=list(dict.fromkeys([*of_sheets, *outcome.notices])))

    def import_demo(
        self, progress: Progress = silent, on_stored: OnStored = ignore_stored, jobs: int = USUAL_JOBS
    ) -> None:
        """Simulated cases. Unless somebody works on them, they are not worth keeping."""

        def report(_: float, step: str) -> None:
            progress(len(self._project.samples) / (startup.demo.SAMPLES + _DEMO_PANEL_SHARE), step)

        report(0, "Simulating the demo's arrays")
        self.take(startup.demo.demo_samples(), report, on_stored, jobs)
        with self._project.lock:
            if all(event.kind in (EventKind.IMPORTED, EventKind.ANALYSED) for event in self._project.history()):
                self._project.mark_reproducible()

    def take(
        self,
        arrivals: Iterable[Imported | Refused],
        progress: Progress = silent,
        on_stored: OnStored = ignore_stored,
        jobs: int = USUAL_JOBS,
    ) -> ImportOutcome:
        """Stores and analyses samples that have been read."""
        outcome = ImportOutcome()

        def add_each() -> Iterator[Sample]:
            for arrival in arrivals:
                if sample := self._add(_with_storable_text(arrival), outcome.notices):
                    outcome.added.append(sample.id)
                    on_stored(sample)
                    yield sample

        self._analysis.run_new_samples(
            (sample for sample in add_each() if sample.has_probes), progress, on_stored, jobs
        )
        return outcome

    def _add(self, arrival: Imported | Refused, notices: list[str]) -> Sample | None:
        """None for a sample that the project already has."""
        if isinstance(arrival, Refused):
            return self._add_failed(arrival)
        source = arrival.probes.source
        notices += arrival.notices
        # One sheet may hold several kinds, such as tumours and their matched normals.
        wanted = with_own_preset(arrival.settings)
        foreign = startup.methods.keys_of_other_kinds(wanted)
        given = {key: value for key, value in wanted.items() if key not in foreign}
        notices += [f"{arrival.name}: {key} was not used, for its preset has no such setting." for key in foreign]
        try:
            settings = startup.methods.resolve(with_own_limits(given))
            check_panel(settings)
        except SettingsError as error:
            return self._add_failed(
                Refused(
                    arrival.name,
                    f"{source.file}: {error}",
                    input_checksums=source.input_checksums,
                    details=arrival.details,
                )
            )
        genome = find_genome(arrival.genome)
        build = genome.name if genome else arrival.genome
        others = list(self._project.samples.values())
        twins = [other for other in others if other.digest == arrival.probes.digest]
        if any(twin.name == arrival.name and twin.genome == build for twin in twins):
            notices.append(f"{arrival.name} is already in the project, so it was not imported again.")
            return None
        if repeat := _repeat_of(arrival, twins, others):
            flag, notice = repeat
            source = replace(source, flags=(*source.flags, flag))
            notices.append(f"{arrival.name}: {notice}")
        name = self._free_name(arrival.name)
        if name != arrival.name and arrival.name == arrival.details.identifier:
            notices.append(f"Another sample has the ID {arrival.name}, so this one is called {name}.")
        sample = Sample(
            name=name,
            source=source,
            settings=settings,
            genome=build,
            details=arrival.details,
            genome_folder=str(genome.folder) if genome and genome.folder not in pack_folders().values() else "",
        )
        checksum = f", SHA-256 {source.checksum}" if source.checksum else ""
        action = Action(EventKind.IMPORTED, f"Imported from {source.files}{checksum}")
        return self._project.add(_as_its_cycle(sample, others), arrival.probes, action)

    def _add_failed(self, refused: Refused) -> Sample:
        sample = Sample(
            name=self._free_name(refused.name),
            source=Source(refused.name, input_checksums=refused.input_checksums),
            settings={},
            details=refused.details,
            status=Status.FAILED,
            message=refused.message,
        )
        return self._project.add(sample, None, Action(EventKind.IMPORT_FAILED, f"Import failed: {refused.message}"))

    def _free_name(self, name: str) -> str:
        """Exports know a sample only by its name."""
        taken = {sample.name for sample in self._project.samples.values()}
        candidates = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(candidate for candidate in candidates if candidate not in taken)


class _Tally:
    """An import's progress: half for reading the files, and half for analysing their samples."""

    def __init__(self, files: int, progress: Progress, on_stored: OnStored) -> None:
        self._files = files
        self._progress = progress
        self._on_stored = on_stored
        self._files_read = 0
        self._samples_read = 0
        self._samples_finished = 0

    def note_file(self, samples: int) -> None:
        self._files_read += 1
        self._samples_read += samples

    def note_sample(self, sample: Sample) -> None:
        if sample.status is not Status.NOT_ANALYSED:
            self._samples_finished += 1
        self._on_stored(sample)

    def report(self, _: float, step: str) -> None:
        expected_samples = self._samples_read + self._files - self._files_read  # one in each unread file
        share_read = self._files_read / self._files
        share_finished = self._samples_finished / max(expected_samples, 1)
        self._progress((share_read + share_finished) / 2, step)


def _repeat_of(arrival: Imported, twins: Sequence[Sample], others: Sequence[Sample]) -> tuple[Flag, str] | None:
    """The flag and the notice for an array that the project already has. Only the notice may name the other sample."""
    if twins and twins[0].name != arrival.name:
        return _DUPLICATE, f"It has the very same measurements as {twins[0].name}. Was a file copied?"
    barcode = arrival.probes.source.barcode
    for other in others:
        if barcode and other.source.barcode == barcode:
            return _REPEATED_BARCODE, f"It has the slide barcode and subarray of {other.name}."
    return None


def _as_its_cycle(sample: Sample, others: Sequence[Sample]) -> Sample:
    """An embryo that comes late must not be the one that is unmasked, or untested for the parent's translocation."""
    if not (sample.is_embryo and sample.details.cycle):
        return sample
    cycle = next(cycle for cycle in cycles_of([*others, sample]) if cycle.embryos[-1] is sample)
    lacking = {key: value for key, value in cycle.shared_settings.items() if not sample.settings.get(key)}
    return replace(sample, settings={**sample.settings, **lacking})


def _read(item: ImportItem | Refused, progress: Progress) -> list[Imported | Refused]:
    if isinstance(item, Refused):
        return [item]
    try:
        arrivals = load(item, progress)
        for arrival in arrivals:
            if isinstance(arrival, Imported):
                _ = arrival.probes.digest  # now, on one of the reading threads
        return arrivals
    except Cancelled:
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("Import failed")
        name = item.path.name
        return [Refused.of_files(name, f"{name} could not be read, through a fault in cghdesk: {error!r}.", item.paths)]


def _with_storable_text(arrival: Imported | Refused) -> Imported | Refused:
    """A file's name may hold bytes that are no text, and that no table or database takes."""

    def storable(text: str) -> str:
        return text.encode(errors="replace").decode()

    if isinstance(arrival, Refused):
        return replace(arrival, name=storable(arrival.name), message=storable(arrival.message))
    source = arrival.probes.source
    source = replace(source, file=storable(source.file), reference_file=storable(source.reference_file))
    return replace(arrival, name=storable(arrival.name), probes=replace(arrival.probes, source=source))
