"""Asking for samples to be analysed, and storing each result with the settings that gave it.

A request is made at the moment of the analyst's click, and run later, perhaps beside others. Requests are numbered, and
for each sample the latest one wins, whichever finishes first.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING

from cghdesk.model.history import Action, EventKind
from cghdesk.model.presets import OWN_PRESET, sample_kind
from cghdesk.model.progress import Progress, RepeatableProgress, silent
from cghdesk.model.qc import is_qc_limit
from cghdesk.model.samples import Sample, Status
from cghdesk.model.settings import Stored
from cghdesk.model.translocations import TRANSLOCATION_SETTING, parse_translocation
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.cases import genotyped_normal
from cghdesk.workflow.families.descents import Descents, with_descent
from cghdesk.workflow.laboratory.embryo_policy import EmbryoPolicy
from cghdesk.workflow.laboratory.presets import own_preset, with_own_preset
from cghdesk.workflow.laboratory.qc_limits import with_own_limits
from cghdesk.workflow.pool import USUAL_JOBS, ordered_map
from cghdesk.workflow.review.sorting import Sorting, with_triage

if TYPE_CHECKING:
    from cghdesk.workflow.analysis.runner import Runner, SampleRun

OnStored = Callable[[Sample], object]
_LABELLING = ("import.test_dye", "sample.reference_sex")


def ignore_stored(sample: Sample) -> None:
    """The callback for work that nobody watches."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Request:
    number: int
    settings: dict[int, Stored]  # by the key of each sample that is to be run
    passed_over: int = 0  # samples that were asked for, but are signed or could not be read
    new_batch: bool = False  # whether the samples make their common profile anew


class Analysis:
    """All but `run`, `run_new_samples` and `prepare` answer at once, when the methods have been loaded."""

    def __init__(self, project: Project, descents: Descents) -> None:
        self._project = project
        self._descents = descents
        self._numbers = count(1)
        self._open_requests: list[Request] = []
        self._last_stored: dict[int, int] = {}  # the number of the request that gave each sample's result
        self._runner: Runner | None = None

    @property
    def runner(self) -> "Runner":
        if self._runner is None:
            self._runner = startup.runner.Runner(self._project)
        return self._runner

    def settings_of(self, key: int) -> Stored:
        """Those that the sample will have once all that was asked for has run."""
        return self._requested_settings(key) or self._project.sample(key).settings

    def _requested_settings(self, key: int) -> Stored | None:
        for request in self._open_requests[::-1]:
            if key in request.settings and self._is_newest(request.number, key):
                return request.settings[key]
        return None

    def has_pending_change(self, key: int) -> bool:
        requested = self._requested_settings(key)
        sample = self._project.samples.get(key)  # looked up once, for another thread may remove it
        return sample is not None and requested is not None and requested != sample.settings

    def changeable(self, keys: Iterable[int]) -> list[int]:
        """Those of the samples that can be run: they have probes, and are not signed."""
        samples = self._project.samples
        return [key for key in keys if key in samples and samples[key].has_probes and not samples[key].signed]

    def waiting(self) -> list[int]:
        """The samples that a cancelled import has left without an analysis."""
        return [key for key, sample in self._project.samples.items() if sample.status is Status.NOT_ANALYSED]

    def with_another_preset(self, source: int, keys: Iterable[int]) -> list[int]:
        """The samples whose preset would change if they took the method of `source`."""
        preset = self.settings_of(source)["preset"]
        return [key for key in self.changeable(keys) if self.settings_of(key)["preset"] != preset]

    # Each request must be given to `run` or to `withdraw`.

    def request_rerun(self, keys: Sequence[int], new_batch: bool = False) -> Request:
        """A sample keeps its batch's common profile, unless `new_batch` is set."""
        return self._request(keys, lambda own: own, new_batch)

    def request_change(self, keys: Sequence[int], changes: Stored) -> Request:
        """A new preset or method brings its own defaults, and a preset the laboratory's QC limits."""
        if "preset" in changes:
            changes = with_own_limits(with_own_preset(changes))
        return self._request(
            keys, lambda own: startup.methods.apply_changes(startup.methods.known_settings(own), changes)
        )

    def request_method(self, source: int, keys: Sequence[int]) -> Request:
        """Passes on the preset and the methods. Each sample keeps its own sexes, dye and baseline."""
        methods = startup.methods
        method = methods.known_settings(self.settings_of(source))
        return self._request(keys, lambda own: methods.copy_method(method, methods.known_settings(own)))

    def request_labelling(self, source: int, keys: Sequence[int]) -> Request:
        """Passes on the test dye and the reference's sex, for a run that was imported with a wrong answer."""
        settings = self.settings_of(source)
        return self.request_change(keys, {key: settings[key] for key in _LABELLING})

    def request_qc_limits(self, preset: str, limits: Stored) -> Request:
        """Gives the limits to every unsigned sample of a preset that has others, unless its own preset sets some."""
        keys = []
        for key in self.changeable(self._project.samples):
            settings = self.settings_of(key)
            own = own_preset(settings.get(OWN_PRESET, ""))
            if own and own.has_qc_limits:
                continue
            if settings["preset"] == preset and not limits.items() <= settings.items():
                keys.append(key)
        return self.request_change(keys, limits)

    def request_cycle(self, keys: Sequence[int], translocation: str, mask_sex: bool) -> Request:
        """Gives embryos a parent's translocation and the mask. A signed one must not be left behind unmasked."""
        typed = parse_translocation(translocation).text if translocation.strip() else ""
        changes: Stored = {TRANSLOCATION_SETTING: typed, "embryo.mask_sex": mask_sex}
        differing = [
            sample
            for sample in map(self._project.sample, keys)
            if sample.has_probes
            and any((self.settings_of(sample.id).get(key) or "") != (changes[key] or "") for key in changes)
        ]
        for sample in differing:
            self._project.unsigned_sample(sample.id)
        return self.request_change([sample.id for sample in differing], changes)

    def request_embryo_policy(self, policy: EmbryoPolicy) -> Request:
        """Gives it to every unsigned embryo that differs. It never lifts a mask."""

        def change(own: Stored) -> Stored:
            return {**own, **policy.settings_for(sample_kind(own))}

        keys = [key for key in self._project.samples if change(self.settings_of(key)) != self.settings_of(key)]
        return self._request(keys, change)

    def _request(self, keys: Sequence[int], change: Callable[[Stored], Stored], new_batch: bool = False) -> Request:
        settings = {key: change(self.settings_of(key)) for key in self.changeable(keys)}
        request = Request(
            number=next(self._numbers),
            settings=settings,
            passed_over=len(keys) - len(settings),
            new_batch=new_batch,
        )
        self._open_requests.append(request)
        return request

    def withdraw(self, request: Request) -> None:
        """For a request that will not be run. It does no harm after a run."""
        with suppress(ValueError):
            self._open_requests.remove(request)

    def run(
        self,
        request: Request,
        progress: Progress = silent,
        on_stored: OnStored = ignore_stored,
        jobs: int = USUAL_JOBS,
    ) -> None:
        try:
            runs = []
            for sample in filter(None, map(self._project.samples.get, self.changeable(request.settings))):
                run = self.runner.plan(sample, request.settings[sample.id])
                if not request.new_batch and (judged := self._judge_again(run, request.number)):
                    on_stored(judged)
                else:
                    runs.append(run)
            work = _Work(request.number, len(runs), RepeatableProgress(progress), on_stored, jobs)
            self._analyse((run for run in runs if not run.needs_batch), work)
            self._analyse_together([run for run in runs if run.needs_batch], work, request.new_batch)
        finally:
            self.withdraw(request)

    def run_new_samples(self, samples: Iterable[Sample], progress: Progress, on_stored: OnStored, jobs: int) -> None:
        """Each is analysed as soon as it arrives, unless it needs the common profile of the others."""
        # Its number is 0, for whatever the analyst asks for meanwhile is later.
        work = _Work(0, 0, RepeatableProgress(progress), on_stored, jobs)
        together: list[SampleRun] = []

        def can_run_alone(run: "SampleRun") -> bool:
            if run.needs_batch:
                together.append(run)
            return not run.needs_batch

        arrivals = (self.runner.plan(sample, sample.settings) for sample in samples)
        self._analyse(filter(can_run_alone, arrivals), work)
        self._analyse_together(together, work, new_batch=False)

    def prepare(self, sample: Sample, progress: Progress = silent) -> None:
        """Computes a sample's stages ahead of a change to its settings, so that the change shows sooner."""
        self.runner.prepare(sample, progress)

    def _analyse_together(self, runs: Sequence["SampleRun"], work: "_Work", new_batch: bool) -> None:
        if runs:
            batches = startup.batch_panels.BatchPanels(self._project, self.runner, work.progress, work.jobs)
            self._analyse(batches.with_panels(runs, new_batch), work)

    def _analyse(self, runs: Iterable["SampleRun"], work: "_Work") -> None:
        def compute(run: "SampleRun") -> "SampleRun":
            return self.runner.compute(run, work.progress_of(run.sample))

        for run in ordered_map(compute, runs, work.jobs, work.progress.repeat):
            work.finished += 1
            if stored := self._store(run, work.number):
                work.on_stored(stored)
        Sorting(self._project).follow_normals()
        self.follow_relatives()

    def follow_relatives(self, relinked: Collection[int] = ()) -> None:
        """Compares children with their parents' genotypes, and runs a tumour again that has a new normal's.

        The caller must not hold the project.
        """
        self._descents.follow(relinked)
        samples = self._project.samples
        outdated = [
            key
            for key, sample in samples.items()
            if sample.summary and sample.summary.alleles and sample.summary.alleles.has_shares
            if not self._requested_settings(key)
            if sample.summary.alleles.normal != _normal_digest(sample, samples.values())
        ]
        if self.changeable(outdated) and not self._project.read_only:
            self.run(self.request_rerun(outdated))

    def _is_newest(self, number: int, key: int) -> bool:
        return number >= self._last_stored.get(key, 0)

    def _sample_to_change(self, key: int, number: int) -> Sample | None:
        """None when it has meanwhile been removed, signed, or changed by a later request."""
        sample = self._project.samples.get(key)
        return sample if sample and not sample.signed and self._is_newest(number, key) else None

    def _store(self, run: "SampleRun", number: int) -> Sample | None:
        with self._project.lock:
            old = self._sample_to_change(run.sample.id, number)
            if old is None:
                return None
            sample = replace(old, settings=run.settings, message=run.failure)
            if run.result:
                sample = replace(sample, status=Status.ANALYSED, summary=run.result.summary)
                sample = with_triage(with_descent(sample, old.descent, run.result), self._project.samples.values())
            else:
                sample = replace(sample, status=Status.FAILED, summary=None, findings=())
            batch_panel = run.panel if run.needs_batch and run.result and run.result.summary.panel else None
            stored = self._project.store_result(sample, run.result, batch_panel, _analysis_action(old, sample))
            self._last_stored[stored.id] = number
            return stored

    def _judge_again(self, run: "SampleRun", number: int) -> Sample | None:
        """New QC limits judge the stored metrics, so no call can change. None if more than the limits is new."""
        with self._project.lock:
            old = self._sample_to_change(run.sample.id, number)
            if (
                old is None
                or old.status is Status.NOT_ANALYSED
                or not _changes_only_qc_limits(old.settings, run.settings)
            ):
                return None
            sample = replace(old, settings=run.settings)
            text = f"Changed {startup.methods.differences(old.settings, run.settings)}"
            if old.summary:
                metrics = tuple(metric.judged_by(run.settings) for metric in old.summary.metrics)
                summary = replace(old.summary, metrics=metrics)
                sample = replace(sample, summary=summary)
                text += f". QC: {summary.qc}"
            stored = self._project.update(sample, Action(EventKind.SETTINGS_CHANGED, text))
            self._last_stored[stored.id] = number
            return stored


@dataclass
class _Work:
    """One request while it runs."""

    number: int
    total: int  # of samples; 0 when it is not known
    progress: RepeatableProgress
    on_stored: OnStored
    jobs: int
    finished: int = 0

    def progress_of(self, sample: Sample) -> Progress:
        """Several samples are counted whole, for their steps interleave."""

        def report(done: float, step: str) -> None:
            share = done if self.total == 1 else self.finished / max(self.total, self.finished + 1)
            self.progress(share, f"{sample.name}: {step}")

        return report


def _normal_digest(sample: Sample, samples: Iterable[Sample]) -> str:
    normal = genotyped_normal(sample, samples)
    return normal.digest if normal else ""


def _changes_only_qc_limits(old: Stored, new: Stored) -> bool:
    """A setting that an earlier version lacked counts as having had its default."""
    old = startup.methods.resolve(startup.methods.known_settings(old))
    changed = [key for key in old.keys() | new.keys() if old.get(key) != new.get(key)]
    return bool(changed) and all(map(is_qc_limit, changed))


def _analysis_action(old: Sample, new: Sample) -> Action:
    if new.summary:
        version = new.summary.versions["cghdesk"]
        action = Action(EventKind.ANALYSED, f"Analysed with cghdesk {version}; calls: {len(new.summary.calls)}")
    else:
        action = Action(EventKind.ANALYSIS_FAILED, f"Failed: {new.message}")
    if changes := startup.methods.differences(old.settings, new.settings):
        return Action(EventKind.SETTINGS_CHANGED, f"Changed {changes}. {action.text}")
    return action
