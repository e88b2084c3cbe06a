"""What the laboratory's database says about a project's calls."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from cghdesk.interpretation.census import Census
from cghdesk.interpretation.precedents import precedent_of
from cghdesk.model.calls import Call
from cghdesk.model.errors import LaboratoryError
from cghdesk.model.history import Action, EventKind
from cghdesk.model.laboratory import CaseIdentity, EarlierCalls, LabCount, Matches, ProbePlaces, is_same_change
from cghdesk.model.presets import SampleKind
from cghdesk.model.progress import Progress, silent
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.model.triage import Ground
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.laboratory.link import Laboratory, current_laboratory
from cghdesk.workflow.laboratory.records import hand_in, identity_of, lab_build
from cghdesk.workflow.review.sorting import OUTDATED_TRIAGE, hides_too_much, is_triaged, with_triage

if TYPE_CHECKING:
    from sqlalchemy import Connection

MOST_LISTED = 500
_OVERRULED_GROUNDS = (Ground.COMMON, Ground.LAB_COMMON, Ground.SMALL)  # by an earlier pathogenic case
_CALLS_AT_ONCE = 100  # so that a tumour of thousands is not taken for a server that does not answer


@dataclass(frozen=True)
class _Counted:
    laboratory: Laboratory
    stamp: int
    identity: CaseIdentity
    counts: dict[Call, LabCount]


class EarlierCases:
    """Methods that wait for the database never hold the project meanwhile."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._counted: dict[int, _Counted] = {}  # by the sample's key
        self._censuses: dict[tuple[Laboratory, str, str], tuple[int, Census]] = {}
        self._designs: dict[str, ProbePlaces] = {}

    def counts_of(self, sample: Sample) -> dict[Call, LabCount]:
        """As last counted, so it answers at once. There are none while the database is away, or without a build."""
        laboratory = current_laboratory()
        counted = self._counted.get(sample.id)
        if (
            laboratory.problem
            or not counted
            or (counted.laboratory, counted.identity) != (laboratory, identity_of(sample))
        ):
            return {}
        return counted.counts

    def count(self, keys: Sequence[int], progress: Progress = silent) -> None:
        """Asks for what is new. A database that was away is left alone until `exchange` has reached it again."""
        laboratory = current_laboratory()
        samples = [sample for sample in map(self._project.samples.get, keys) if sample and sample.findings]
        if laboratory.problem or not samples:
            return
        with suppress(LaboratoryError):
            stamp = laboratory.read(lambda connection: startup.lab_database.stamp_of(connection), 0, progress)
            for sample in filter(lab_build, samples):
                progress(0, "Counting the earlier cases")
                self._count_sample(laboratory, stamp, sample, progress)

    def _count_sample(self, laboratory: Laboratory, stamp: int, sample: Sample, progress: Progress) -> None:
        assert sample.summary is not None, "only a sample with a result has findings"
        identity = identity_of(sample)
        old = self._counted.get(sample.id)
        counts = dict(self.counts_of(sample)) if old and old.stamp == stamp else {}
        calls = [finding.call for finding in sample.findings if finding.call not in counts]
        for first in range(0, len(calls), _CALLS_AT_ONCE):
            some = calls[first : first + _CALLS_AT_ONCE]
            question = partial(self._read_counts, laboratory, identity, sample.summary, some)
            counts |= laboratory.read(question, dict.fromkeys(some, LabCount()), progress)
        self._counted[sample.id] = _Counted(laboratory, stamp, identity, counts)

    def _read_counts(
        self,
        laboratory: Laboratory,
        identity: CaseIdentity,
        summary: Summary,
        calls: Sequence[Call],
        connection: "Connection",
    ) -> dict[Call, LabCount]:
        counting = startup.lab_counting
        census = self._census(laboratory, identity, connection)
        own = counting.read_own_person(connection, identity)
        counts = {}
        for call in calls:
            carriers = {} if call.to_normal else counting.read_carriers(connection, identity, call, own)
            repeats = [each for each in own.harmful_in_repeats if each.direction is call.direction]
            count = census.count(call, summary, carriers, own.counted_sights)
            counts[call] = replace(count, is_harmful_in_repeat=any(is_same_change(call, each) for each in repeats))
        return counts

    def _census(self, laboratory: Laboratory, identity: CaseIdentity, connection: "Connection") -> Census:
        stamp = startup.lab_database.stamp_of(connection)
        key = (laboratory, identity.build, identity.kind)
        known = self._censuses.get(key)
        if known is None or known[0] != stamp:
            sights = startup.lab_counting.read_sights(connection, identity.build, identity.kind)
            unread = {sight.design for sight, _ in sights.values()} - self._designs.keys()
            self._designs |= startup.lab_designs.read_places(connection, unread)
            known = self._censuses[key] = (stamp, Census(sights, self._designs))
        return known[1]

    def _with_precedents(self, sample: Sample) -> Sample:
        """The real cases say nothing of a simulated one.

        A warning stays until the analyst answers it, for the project may be opened where the database is another.
        """
        counts = {} if sample.is_simulated or sample.signed or not is_triaged(sample) else self.counts_of(sample)
        findings = tuple(
            replace(finding, precedent=precedent_of(counts[finding.call]))
            if finding.call in counts and not _is_warned(finding)
            else finding
            for finding in sample.findings
        )
        return sample if findings == sample.findings else replace(sample, findings=findings)

    def consult(self, keys: Sequence[int], progress: Progress = silent) -> int:
        """Counts, and sorts again the calls for which that changes the triage. Gives the number of such samples."""
        self.count(keys, progress)
        changed = 0
        for key in [] if self._project.read_only else keys:
            with self._project.lock:
                old = self._project.samples.get(key)
                if old is None or (informed := self._with_precedents(old)) is old:
                    continue
                new = with_triage(informed, self._project.samples.values())
                if _grounds_and_warnings(new) != _grounds_and_warnings(old):
                    self._project.update(new, Action(EventKind.TRIAGED, f"Triaged by the earlier cases: {new.outcome}"))
                    changed += 1
        return changed

    def contradictions(self, sample: Sample) -> list[str]:
        """A sentence on each call that triage has folded, though an earlier case is pathogenic. It answers at once.

        An unsigned sample is soon sorted again, but a signed one is not.
        """
        counts = {} if sample.is_simulated or sample.kind is SampleKind.TUMOUR else self.counts_of(sample)
        return [
            f"{finding.name} is folded away, but is {counts[finding.call].text}"
            for finding in sample.findings
            if finding.group.is_settled and finding.edit is None and finding.call in counts
            if counts[finding.call].harmful and finding.triage and finding.triage.ground in _OVERRULED_GROUNDS
        ]

    def hides_too_much(self, sample: Sample) -> bool:
        """Whether today's rule, tables or last counts would show a call that is folded away. It reads the genome."""
        return hides_too_much(self._with_precedents(sample), self._project.samples.values())

    def notices_on(self, keys: Sequence[int]) -> list[str]:
        """For an export, of the samples whose verdict rests on an outdated triage."""
        outdated = filter(self.hides_too_much, map(self._project.sample, keys))
        return [f"{sample.name}: {OUTDATED_TRIAGE} Open it, and choose Triage Again." for sample in outdated]

    def with_change(self, sample: Sample, call: Call, most: int = MOST_LISTED, progress: Progress = silent) -> Matches:
        def question(connection: "Connection") -> Matches:
            return startup.lab_searching.with_change(connection, identity_of(sample), call, most)

        return current_laboratory().read(question, Matches(), progress)

    def on_chromosome(self, sample: Sample, chrom: str, progress: Progress = silent) -> EarlierCalls:
        def question(connection: "Connection") -> EarlierCalls:
            return startup.lab_counting.read_chromosome(connection, identity_of(sample), chrom)

        return current_laboratory().read(question, EarlierCalls.of(chrom, {}), progress)

    def hand_in(self) -> None:
        """Passes on any signature that a crash, or a full disk, has left out of the outbox."""
        hand_in(self._project)

    def follow_move(self, progress: Progress = silent) -> None:
        """Tells the database where this project now is, if the file that it knows has gone."""
        laboratory = current_laboratory()
        samples = {identity_of(sample).key: sample.uuid for sample in self._project.samples.values()}
        path = str(self._project.path)

        def moved_keys(connection: "Connection") -> list[str]:
            cases = startup.lab_searching.with_keys(connection, list(samples))
            own = [case for case in cases if case.sample == samples[case.key] and case.project != path]
            return [case.key for case in own if not os.path.exists(case.project)]  # noqa: PTH110, for Path may raise

        with suppress(LaboratoryError):
            if not laboratory.problem and (keys := laboratory.read(moved_keys, [], progress)):
                laboratory.write(partial(startup.lab_writing.relocate, keys=keys, project=path), progress)


def _is_warned(finding: Finding) -> bool:
    return finding.precedent is not None and finding.precedent.is_harmful


def _grounds_and_warnings(sample: Sample) -> list[object]:
    """Each call's ground, and whether the earlier cases warn of it. Their numbers do not count."""
    return [(finding.triage and finding.triage.ground, _is_warned(finding)) for finding in sample.findings]
