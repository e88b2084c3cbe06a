"""Keeps what the parents' genotypes show in step with a sample's result and its links."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from cghdesk.model.errors import ProjectError
from cghdesk.model.families import Descent, Kinship
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.history import Action, EventKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.families.parents import Families, has_links
from cghdesk.workflow.review.sorting import with_triage

_SAME_AS_PARENT = Flag(
    FlagKind.SAME_AS_PARENT,
    "Its genotypes are those of a parent's sample. It may be maternal tissue, or the same DNA under two names.",
    QcStatus.REVIEW,
)


def with_descent(sample: Sample, descent: Descent, result: Result) -> Sample:
    """With the findings that follow, which are yet to be triaged."""
    flags = tuple(flag for flag in result.summary.flags if flag != _SAME_AS_PARENT)
    flags += (_SAME_AS_PARENT,) if descent.parents_with(Kinship.SAME_PERSON) else ()
    sample = replace(sample, descent=descent, summary=replace(result.summary, flags=flags))
    return startup.measuring.with_findings(sample, result)


class Descents:
    def __init__(self, project: Project, families: Families) -> None:
        self._project = project
        self._families = families
        self._compared: dict[int, object] = {}  # what each child's descent was last worked out from

    def follow(self, relinked: Collection[int] = ()) -> None:
        """`relinked` are the keys of the samples whose links to their parents have changed.

        Only those lose what a parent showed who is now out of reach. Every other sample keeps it.
        """
        for sample in [] if self._project.read_only else list(self._project.samples.values()):
            is_concerned = sample.descent.comparisons or (has_links(sample) and sample.has_genotypes)
            if is_concerned and not sample.signed and sample.summary:
                with suppress(ProjectError):  # it has been removed or signed meanwhile
                    self._follow(sample, sample.id in relinked)

    def _follow(self, sample: Sample, is_relinked: bool) -> None:
        assert sample.summary is not None
        inputs = (sample.settings, sample.summary.calls, sample.has_genotypes, self._families.linked_to(sample))
        if self._compared.get(sample.id) == inputs:
            return
        sample, result = self._project.result(sample.id)
        assert result is not None
        parents = {
            relation: parent.loaded.result
            for relation, parent in self._families.parents_of(sample).parents.items()
            if parent.loaded.result and parent.loaded.case.sample.has_genotypes and sample.has_genotypes
        }
        is_out_of_reach = any(each.parent not in parents for each in sample.descent.comparisons)
        if is_out_of_reach and has_links(sample) and not is_relinked:
            return
        descent = startup.genotypes.descent_of(sample, result, parents) if parents else Descent()
        with self._project.lock:
            old = self._project.unsigned_sample(sample.id)
            if old.summary != sample.summary:
                return  # its new result will be followed in turn
            if descent != old.descent:
                new = with_triage(with_descent(old, descent, result), self._project.samples.values())
                self._project.update(new, Action(EventKind.ANALYSED, f"Compared with the parents: {new.outcome}"))
            self._compared[sample.id] = inputs
