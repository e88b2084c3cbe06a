"""Takes imported samples into a project and analyses them. A bad file costs no other sample."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

from cghdesk import workflow
from cghdesk.genome.catalogue import find_genome, pack_folders
from cghdesk.model.errors import Cancelled, SettingsError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Source
from cghdesk.model.progress import Progress, silent
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample, Status
from cghdesk.storage.store import Project
from cghdesk.workflow.importing.loading import Imported, ImportItem, Refused, load
from cghdesk.workflow.pool import USUAL_JOBS, ordered_map
from cghdesk.workflow.qc_limits import with_own_limits

Changed = Callable[[Sample], None]


def _storable(arrival: Imported | Refused) -> Imported | Refused:
    """A file's name may hold bytes that are no text, and that no table or database takes."""

    def text(name: str) -> str:
        return name.encode(errors="replace").decode()

    if isinstance(arrival, Refused):
        return Refused(text(arrival.name), text(arrival.message))
    source = replace(arrival.probes.source, file=text(arrival.probes.source.file))
    return replace(arrival, name=text(arrival.name), probes=replace(arrival.probes, source=source))


class Intake:
    def __init__(self, project: Project, changed: Changed = lambda sample: None) -> None:
        self._project, self._changed = project, changed
        self.added: list[int] = []
        self.notices: list[str] = []
        self._finished = 0

    def _note(self, sample: Sample) -> None:
        self._finished += sample.status is not Status.NOT_ANALYSED
        self._changed(sample)

    def run(self, items: Sequence[ImportItem | Refused], progress: Progress = silent, jobs: int = USUAL_JOBS) -> None:
        read = 0

        def report(done: float, step: str) -> None:
            expected = len(self.added) + len(items) - read
            progress((read / len(items) + self._finished / max(expected, 1)) / 2, step)

        def loaded(item: ImportItem | Refused) -> list[Imported | Refused]:
            nonlocal read
            try:
                return [item] if isinstance(item, Refused) else load(item, report)
            except Cancelled:
                raise
            except Exception as error:
                logging.getLogger(__name__).exception("Import failed")
                name = item.path.name if isinstance(item, ImportItem) else item.name
                return [Refused(name, f"{name} could not be read, through a fault in cghdesk: {error!r}.")]
            finally:
                read += 1

        self.take(chain.from_iterable(ordered_map(loaded, items, jobs)), report, jobs)

    def take(self, arrivals: Iterable[Imported | Refused], progress: Progress = silent, jobs: int = USUAL_JOBS) -> None:
        """Each sample is analysed as soon as it is in, unless it needs the others of its batch."""

        def requests() -> Iterator[tuple[int, None]]:
            for arrival in arrivals:
                if sample := self._add(_storable(arrival)):
                    self.added.append(sample.id)
                    self._note(sample)
                    if sample.design:
                        yield sample.id, None

        workflow.analysis.Analyser(self._project).run(requests(), progress, self._note, jobs)

    def _add(self, arrival: Imported | Refused) -> Sample | None:
        if isinstance(arrival, Refused):
            failed = Sample(
                name=self._free(arrival.name),
                source=Source(arrival.name),
                settings={},
                status=Status.FAILED,
                message=arrival.message,
            )
            return self._project.add(failed, None, f"Import failed: {arrival.message}")
        probes, genome = arrival.probes, find_genome(arrival.genome)
        try:
            settings = workflow.methods.resolve(with_own_limits(arrival.settings))
        except SettingsError as error:
            return self._add(Refused(arrival.name, f"{probes.source.file}: {error}"))
        build, source = genome.name if genome else arrival.genome, probes.source
        others = list(self._project.samples.values())
        twins = [other for other in others if other.digest == probes.digest]
        if any(twin.name == arrival.name and twin.genome == build for twin in twins):
            self.notices.append(f"{arrival.name} is already in the project, so it was not imported again.")
            return None
        flag = None
        if twins and twins[0].name != arrival.name:
            flag = Flag(
                FlagKind.DUPLICATE,
                f"It has the very same measurements as {twins[0].name}. Was a file copied?",
                QcStatus.REVIEW,
            )
        elif same := [other for other in others if source.barcode and other.source.barcode == source.barcode]:
            flag = Flag(FlagKind.REPEATED_BARCODE, f"It has the slide barcode and subarray of {same[0].name}.")
        if flag:
            source = replace(source, flags=(*source.flags, flag))
            self.notices.append(f"{arrival.name}: {flag.detail}")
        folder = str(genome.folder) if genome and genome.folder not in pack_folders().values() else ""
        sample = Sample(
            name=self._free(arrival.name), source=source, settings=settings, genome=build, genome_folder=folder
        )
        checksum = f", SHA-256 {source.checksum}" if source.checksum else ""
        return self._project.add(sample, probes, f"Imported from {source.file}{checksum}")

    def _free(self, name: str) -> str:
        """Exports know a sample only by its name."""
        taken = {sample.name for sample in self._project.samples.values()}
        return next(free for free in chain([name], (f"{name} ({n})" for n in count(2))) if free not in taken)
