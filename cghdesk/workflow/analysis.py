"""Analyses a project's samples, and stores each with the settings that it was run with."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from cghdesk.engine.correction.panel import Member
from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.settings import Settings, resolve
from cghdesk.model.errors import AnalysisError, Cancelled, InputError, ProjectError, SettingsError
from cghdesk.model.panels import Panel
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample, Status
from cghdesk.model.settings import Stored, Value
from cghdesk.storage.store import Project
from cghdesk.workflow import panels
from cghdesk.workflow.cases import genome_of
from cghdesk.workflow.methods import differences
from cghdesk.workflow.pool import USUAL_JOBS, ordered_map
from cghdesk.workflow.review import reviewed

Request = tuple[int, Stored | None]
"""A sample, and its new settings or None for those that it has."""

_KEPT_PROBES = 600_000  # the stages of the last few samples stay in memory, at about 200 bytes a probe


@dataclass(frozen=True)
class _Run:
    sample: Sample
    settings: dict[str, Value]
    panel: Panel | None = None
    result: Result | None = None
    failure: str = ""


class Analyser:
    """Keeps the stages of the latest samples, so that a changed setting redoes only what follows from it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._pipelines: dict[int, Pipeline] = {}
        self._lock = threading.Lock()

    @contextmanager
    def _pipeline(self, sample: Sample) -> Iterator[Pipeline]:
        """Lent to one thread at a time."""
        with self._lock:
            pipeline = self._pipelines.pop(sample.id, None)
        if pipeline is None or pipeline.genome is not genome_of(sample):
            pipeline = Pipeline(self._project.probes(sample.id), genome_of(sample))
        try:
            yield pipeline
        finally:
            with self._lock:
                kept = self._pipelines
                kept[sample.id] = pipeline
                while len(kept) > 1 and sum(len(each.probes.design) for each in kept.values()) > _KEPT_PROBES:
                    del kept[next(iter(kept))]

    def trial(self, sample: Sample, settings: Stored, progress: Progress = silent) -> Result:
        """A run that is not stored. It leaves its stages ready for the next."""
        digest = sample.summary.panel if sample.summary and panels.SETTING in settings else ""
        with self._pipeline(sample) as pipeline:
            return pipeline.run(Settings.of(settings), self._project.panel(digest) if digest else None, progress)

    def prepare(self, sample: Sample, progress: Progress = silent) -> None:
        if sample.id not in self._pipelines:
            self.trial(sample, sample.settings, progress)

    def run(
        self,
        requests: Iterable[Request],
        progress: Progress = silent,
        changed: Callable[[Sample], None] = lambda sample: None,
        jobs: int = USUAL_JOBS,
        new_batch: bool = False,
    ) -> None:
        """Signed samples are passed over. A sample keeps its batch's profile unless `new_batch` is set."""
        total, finished = len(requests) if isinstance(requests, Sequence) else 0, 0
        waiting: list[_Run] = []

        def alone() -> Iterator[_Run]:
            for key, settings in requests:
                sample = self._project.samples.get(key)
                if sample and sample.design and not sample.signed:
                    run = _Run(sample, resolve(settings or sample.settings))
                    if panels.needs_batch(run.settings):
                        waiting.append(run)
                    else:
                        yield run

        def batched() -> Iterator[_Run]:
            wanted = [(run.sample, run.settings) for run in waiting]
            found = panels.batch_panels(self._project, wanted, self.members(progress, jobs), new_batch)
            return (replace(run, panel=found.get(run.sample.id)) for run in waiting)

        def computed(run: _Run) -> _Run:
            def report(done: float, step: str) -> None:
                progress(
                    (finished + (done if total == 1 else 0)) / max(total, finished + 1), f"{run.sample.name}: {step}"
                )

            return self._computed(run, report)

        for runs in (alone, batched):
            for run in ordered_map(computed, runs(), jobs):
                finished += 1
                if sample := self._stored(run):
                    changed(sample)

    def members(self, progress: Progress = silent, jobs: int = USUAL_JOBS) -> panels.Members:
        def members(wanted: Sequence[tuple[Sample, Stored]]) -> Iterator[Member]:
            def member(number: int) -> Member | None:
                sample, stored = wanted[number]
                settings, share = (
                    Settings.of(stored),
                    portion(progress, number / len(wanted), (number + 1) / len(wanted)),
                )
                try:
                    with self._pipeline(sample) as pipeline:
                        found = pipeline.member(
                            sample.name, settings, lambda done, _: share(0, "Building the common profile")
                        )
                except Cancelled:
                    raise
                except Exception:  # its own run will report it
                    return None
                return found if found.dlrs <= settings.qc.dlrs_fail else None

            return filter(None, ordered_map(member, range(len(wanted)), jobs))

        return members

    def _computed(self, run: _Run, progress: Progress) -> _Run:
        try:
            if run.settings.get(panels.SETTING):
                panel = panels.chosen_panel(self._project, run.sample, str(run.settings[panels.SETTING]))
                run = replace(run, panel=panel, settings=run.settings | {panels.SETTING: panel.digest})
            with self._pipeline(run.sample) as pipeline:
                return replace(run, result=pipeline.run(Settings.of(run.settings), run.panel, progress))
        except (AnalysisError, InputError, SettingsError) as error:
            return replace(run, failure=f"{run.sample.source.file}: {error}")
        except Cancelled:
            raise
        except ProjectError:
            if run.sample.id in self._project.samples:
                raise
            return run
        except MemoryError:
            return replace(run, failure=f"{run.sample.source.file}: there is not enough memory to analyse it.")
        except Exception as error:
            logging.getLogger(__name__).exception("Analysis failed")
            return replace(
                run, failure=f"{run.sample.source.file}: a fault in cghdesk stopped the analysis: {error!r}."
            )

    def _stored(self, run: _Run) -> Sample | None:
        with self._project.lock:
            sample = self._project.samples.get(run.sample.id)
            if sample is None or sample.signed or sample.settings != run.sample.settings:
                return None  # the analyst got there first
            change, result = differences(sample.settings, run.settings), run.result
            sample = replace(sample, settings=run.settings, message=run.failure)
            if result:
                sample = reviewed(replace(sample, status=Status.ANALYSED, summary=result.summary), result)
                outcome = (
                    f"Analysed with cghdesk {result.summary.versions['cghdesk']}; calls: {len(result.summary.calls)}"
                )
            else:
                sample, outcome = (
                    replace(sample, status=Status.FAILED, summary=None, findings=()),
                    f"Failed: {run.failure}",
                )
            event = f"Changed {change}. {outcome}" if change else outcome
            return self._project.store_result(sample, result, run.panel if result else None, event)
