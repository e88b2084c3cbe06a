"""Which arrays make a common profile together, and which panel each sample of a batch is corrected with."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest

from cghdesk.engine.correction.panel import (
    LEAST_MEMBERS,
    MOST_MEMBERS,
    SAME_DESIGN,
    Member,
    build_panel,
    match_keys,
    place_keys,
)
from cghdesk.engine.settings import Settings, copy_method
from cghdesk.model.errors import AnalysisError
from cghdesk.model.panels import Panel
from cghdesk.model.presets import EMBRYO_KINDS, sample_kind
from cghdesk.model.probes import Integers
from cghdesk.model.progress import Progress, RepeatableProgress
from cghdesk.model.samples import Sample
from cghdesk.storage.project import Project
from cghdesk.workflow.analysis.methods import known_settings
from cghdesk.workflow.analysis.runner import Runner, SampleRun, uses_batch_panel
from cghdesk.workflow.pool import ordered_map

__all__ = ["LEAST_MEMBERS", "BatchPanels"]

_BUILDING = "Building the common profile"
_ALIKE = 1.25  # the ratio of two DLRS

Treatment = tuple[str, str]
"""A build, and the upstream settings as text. Only arrays that share both can share a panel."""


def _treatment(run: SampleRun) -> Treatment:
    return run.sample.genome, repr(Settings.of(run.settings).upstream)


@dataclass
class _Group:
    treatment: Treatment
    places: Integers  # of the probes of its commonest design
    runs: list[SampleRun]

    def takes(self, treatment: Treatment, places: Integers) -> bool:
        """Files of one design may each lack some of its probes."""
        if treatment != self.treatment:
            return False
        _, theirs_among_ours = match_keys(places, self.places)
        _, ours_among_theirs = match_keys(self.places, places)
        return bool(min(theirs_among_ours.mean(), ours_among_theirs.mean()) >= SAME_DESIGN)


class BatchPanels:
    """Serves one request."""

    def __init__(self, project: Project, runner: Runner, progress: Progress, jobs: int) -> None:
        self._project = project
        self._runner = runner
        self._progress = RepeatableProgress(progress)
        self._jobs = jobs
        self._rebuilt: dict[tuple[str, Treatment], Panel | None] = {}

    def with_panels(self, runs: Sequence[SampleRun], new_batch: bool) -> list[SampleRun]:
        """A sample keeps the batch that it was first corrected with, so that later samples never change its result."""
        panels: dict[int, Panel] = {}
        if not new_batch:
            panels = {run.sample.id: panel for run in runs if (panel := self._earlier_panel(run, runs))}
        if len(panels) < len(runs):
            # Samples that already have their panel still count towards the batch of those that have none.
            for group in self._groups(runs):
                without_panel = [run.sample.id for run in group if run.sample.id not in panels]
                if without_panel and (panel := self._build(group)):
                    panels |= dict.fromkeys(without_panel, panel)
        return [replace(run, panel=panels.get(run.sample.id)) for run in runs]

    def panel_of(self, samples: Sequence[Sample]) -> Panel:
        """A panel of chosen samples, each with its own settings."""
        runs = [self._runner.plan(sample, sample.settings) for sample in samples if sample.has_probes]
        if len(self._groups(runs)) > 1:
            raise AnalysisError(
                "The samples of a panel must share their design, their build, and their settings up to GC correction."
            )
        panel = self._build(runs)
        if panel is None:
            raise AnalysisError(f"A reference panel needs {LEAST_MEMBERS} different arrays that do not fail QC.")
        return panel

    def _earlier_panel(self, run: SampleRun, runs: Sequence[SampleRun]) -> Panel | None:
        """The panel of the sample's own batch, made again from the same arrays if its new settings call for that."""
        sample = run.sample
        if not (sample.summary and sample.summary.panel and uses_batch_panel(sample.settings)):
            return None
        panel = self._project.panel(sample.summary.panel)
        if not _is_outdated(panel, run):
            return panel
        key = (sample.summary.panel, _treatment(run))
        if key not in self._rebuilt:
            self._rebuilt[key] = self._build(self._members_treated_like(run, panel, runs))
        return self._rebuilt[key] or panel

    def _members_treated_like(self, model: SampleRun, panel: Panel, runs: Sequence[SampleRun]) -> list[SampleRun]:
        """The panel's samples with one run's method. Each keeps its own dye and baseline, as they are now asked for."""
        requested = {run.sample.id: run.settings for run in runs}
        members = []
        for sample in self._project.samples.values():
            if sample.digest in panel.member_digests:
                own_settings = requested.get(sample.id) or known_settings(sample.settings)
                members.append(SampleRun(sample=sample, settings=copy_method(model.settings, own_settings)))
        return members

    def _groups(self, runs: Sequence[SampleRun]) -> list[list[SampleRun]]:
        """Arrays of one design, build and treatment."""
        by_design: dict[tuple[Treatment, str], list[SampleRun]] = defaultdict(list)
        for run in runs:
            by_design[_treatment(run), run.sample.design].append(run)
        commonest_first = sorted(by_design, key=lambda key: (-len(by_design[key]), key))
        groups: list[_Group] = []
        for treatment, design in commonest_first:
            places = place_keys(self._project.design(design))
            group = next((group for group in groups if group.takes(treatment, places)), None)
            if group is None:
                group = _Group(treatment, places, [])
                groups.append(group)
            group.runs += by_design[treatment, design]
        return [group.runs for group in groups]

    def _build(self, runs: Sequence[SampleRun]) -> Panel | None:
        """From the quietest arrays. None when too few are left."""
        by_digest: dict[str, SampleRun] = {}
        for run in sorted(runs, key=lambda run: run.sample.name):
            by_digest.setdefault(run.sample.digest, run)  # measurements that were imported twice count once
        distinct = list(by_digest.values())
        if len(distinct) < LEAST_MEMBERS:
            return None

        def member(number: int) -> Member | None:
            done = number / len(distinct)
            return self._runner.member(distinct[number], lambda *_: self._progress(done, _BUILDING))

        members = filter(None, ordered_map(member, range(len(distinct)), self._jobs, self._progress.repeat))
        quietest = nsmallest(MOST_MEMBERS, members, key=lambda member: (member.dlrs, member.digest))
        panel = _panel_of(quietest, runs[0])
        if panel is None or sample_kind(runs[0].settings) not in EMBRYO_KINDS:
            return panel

        # Some failed amplifications show only beside the others. A chaotic embryo would spoil the profile too.
        def fails(member: Member) -> bool:
            return self._runner.is_unfit_for(by_digest[member.digest], panel, lambda *_: self._progress(1, _BUILDING))

        failures = list(ordered_map(fails, quietest, self._jobs, self._progress.repeat))
        sound = [member for member, has_failed in zip(quietest, failures, strict=True) if not has_failed]
        if len(sound) < LEAST_MEMBERS:
            # Cells as quiet as the best did amplify. They fail by their design, and more so without a panel.
            most_dlrs = _ALIKE * quietest[0].dlrs
            sound = [member for member in quietest if member in sound or member.dlrs <= most_dlrs]
        return panel if len(sound) == len(quietest) else _panel_of(sound, runs[0])


def _panel_of(members: Sequence[Member], run: SampleRun) -> Panel | None:
    if len(members) < LEAST_MEMBERS:
        return None
    return build_panel(members, run.sample.genome, Settings.of(run.settings).upstream)


def _is_outdated(panel: Panel, run: SampleRun) -> bool:
    old = Settings.of(known_settings(run.sample.settings))
    new = Settings.of(run.settings)
    # A panel of format 1 knows only its methods, so the sample's earlier settings stand in for the others.
    treated_otherwise = bool(panel.differing_settings(new.upstream)) or new.upstream != old.upstream
    # A corrected dye turns the ratios over, and with them the profile.
    return treated_otherwise or new.orientation != old.orientation
