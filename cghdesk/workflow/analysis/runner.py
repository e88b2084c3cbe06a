"""Takes a project's samples through the engine. It stores nothing but a newly chosen reference panel."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from cghdesk.engine.correction.panel import Member
from cghdesk.engine.embryos.chaos import is_chaotic
from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.settings import Settings, resolve
from cghdesk.model.errors import AnalysisError, Cancelled, InputError, ProjectError, SettingsError
from cghdesk.model.genotypes import Genotypes
from cghdesk.model.panels import PANEL_SETTING, Panel
from cghdesk.model.progress import Progress, silent
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.model.settings import Stored, Value
from cghdesk.storage.panel_files import read_panel
from cghdesk.storage.project import Project
from cghdesk.workflow.analysis.methods import known_settings
from cghdesk.workflow.cases import genome_of, genotyped_normal

_KEPT_PROBES = 600_000  # the stages of the last few samples stay in memory, at about 200 bytes a probe


def uses_batch_panel(settings: Stored) -> bool:
    """Whether the method subtracts a common profile, and no panel was chosen for it."""
    return settings.get(PANEL_SETTING) == ""


@dataclass(frozen=True, kw_only=True)
class SampleRun:
    """One sample's analysis, from its plan to its result or failure."""

    sample: Sample  # as it was when the run was planned
    settings: dict[str, Value]
    panel: Panel | None = None
    result: Result | None = None
    failure: str = ""

    @property
    def needs_batch(self) -> bool:
        return uses_batch_panel(self.settings)


class Runner:
    """Keeps the stages of the latest samples, so that a changed setting redoes only what follows from it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._pipelines: dict[int, Pipeline] = {}  # the least recently used first
        self._lock = threading.Lock()

    @contextmanager
    def _pipeline(self, sample: Sample) -> Iterator[Pipeline]:
        """Lent to one thread at a time."""
        with self._lock:
            pipeline = self._pipelines.pop(sample.id, None)
        genome = genome_of(sample)
        if pipeline is None or pipeline.genome is not genome:
            pipeline = Pipeline(self._project.probes(sample.id), genome)
        try:
            yield pipeline
        finally:
            self._keep(sample.id, pipeline)

    def _keep(self, key: int, pipeline: Pipeline) -> None:
        with self._lock:
            kept = self._pipelines
            kept[key] = pipeline
            while len(kept) > 1 and sum(len(each.probes.design) for each in kept.values()) > _KEPT_PROBES:
                del kept[next(iter(kept))]

    def plan(self, sample: Sample, settings: Stored) -> SampleRun:
        return SampleRun(sample=sample, settings=resolve(known_settings(settings)))

    def compute(self, run: SampleRun, progress: Progress) -> SampleRun:
        """The run with its result or its failure, for one sample's fault must cost no other."""
        file = run.sample.source.file
        try:
            if run.settings.get(PANEL_SETTING):
                run = self._with_chosen_panel(run)
            with self._pipeline(run.sample) as pipeline:
                result = pipeline.run(Settings.of(run.settings), run.panel, progress, self._normal_of(run.sample))
            if result.summary.panel and not run.needs_batch:
                # A named panel keeps its key, though its digest changes when it is migrated or loses a member.
                result = replace(result, summary=replace(result.summary, panel=str(run.settings[PANEL_SETTING])))
            return replace(run, result=result)
        except (AnalysisError, InputError, SettingsError) as error:
            return replace(run, failure=f"{file}: {error}")
        except Cancelled:
            raise
        except ProjectError:
            if run.sample.id in self._project.samples:
                raise
            return run  # it was removed meanwhile, and nothing will be stored
        except MemoryError:
            return replace(run, failure=f"{file}: there is not enough memory to analyse it.")
        except Exception as error:
            progress(1, "")  # a cancelled run is not waited for, and may find its project closed
            logging.getLogger(__name__).exception("Analysis failed")
            return replace(run, failure=f"{file}: a fault in cghdesk stopped the analysis: {error!r}.")

    def _normal_of(self, sample: Sample) -> Genotypes | None:
        normal = genotyped_normal(sample, self._project.samples.values())
        result = self._project.result(normal.id)[1] if normal else None
        if normal is None or result is None or result.genotype is None:
            return None
        return Genotypes(normal.digest, result.positions, result.genotype)

    def _with_chosen_panel(self, run: SampleRun) -> SampleRun:
        """The setting is the key of one of the project's panels, or a file, which is then taken into the project."""
        project = self._project
        choice = str(run.settings[PANEL_SETTING])
        with project.lock:
            if choice not in project.panels:
                file = Path(choice)
                panel = read_panel(file)
                choice = panel.digest
                if choice not in project.panels:
                    project.add_panel(panel, file.stem)
            panel = project.panel(choice)
        if panel.genome != run.sample.genome:
            raise AnalysisError(
                f"Recurrent correction: the panel is on {panel.genome or 'no build'}, "
                f"and the sample on {run.sample.genome or 'no build'}."
            )
        return replace(run, panel=panel, settings=run.settings | {PANEL_SETTING: choice})

    def member(self, run: SampleRun, progress: Progress) -> Member | None:
        """The sample as a member of a panel. None if it fails, or fails QC: its own run will say why."""
        settings = Settings.of(run.settings)
        try:
            with self._pipeline(run.sample) as pipeline:
                member = pipeline.member(run.sample.name, settings, progress)
        except Cancelled:
            raise
        except Exception:
            return None
        return None if member.has_failed else member

    def is_unfit_for(self, run: SampleRun, panel: Panel, progress: Progress) -> bool:
        """Whether the embryo, once corrected with this panel, has no result or no sure baseline."""
        result = self.compute(replace(run, panel=panel, settings=run.settings | {PANEL_SETTING: ""}), progress).result
        if result is None or result.summary.qc is QcStatus.FAIL:
            return True
        return is_chaotic(result.summary.calls, result.summary.zones)

    def trial(self, sample: Sample, settings: Stored, progress: Progress = silent) -> Result:
        """A result that is not stored, with the panel that the sample has. It leaves its stages ready for the next."""
        panel = None
        if sample.summary and sample.summary.panel and PANEL_SETTING in settings:
            panel = self._project.panel(sample.summary.panel)
        with self._pipeline(sample) as pipeline:
            return pipeline.run(Settings.of(known_settings(settings)), panel, progress, self._normal_of(sample))

    def prepare(self, sample: Sample, progress: Progress) -> None:
        if sample.id not in self._pipelines:
            self.trial(sample, sample.settings, progress)
