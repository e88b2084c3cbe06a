"""A sample's parents with their probes, in this project or in another."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from cghdesk.interpretation.alerts import identity_problem
from cghdesk.model.calls import Call
from cghdesk.model.errors import LaboratoryError, ProjectError
from cghdesk.model.families import PARENT_SEXES, PARENTS, ProposedInheritance, Relation
from cghdesk.model.presets import SampleKind
from cghdesk.model.progress import Progress, silent
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.cases import Cases, LoadedCase
from cghdesk.workflow.families import links
from cghdesk.workflow.families.links import Relative
from cghdesk.workflow.families.proposals import proposals_for, with_origins
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.laboratory.records import family_digest, lab_build

if TYPE_CHECKING:
    from sqlalchemy import Connection

_MOST_NAMESAKES = 200


class _Unusable(Exception):
    """Says why a parent who is linked cannot be compared."""


@dataclass(frozen=True, eq=False)
class Parent:
    loaded: LoadedCase  # with a result
    project: str  # the file's name; empty for the open one

    @property
    def label(self) -> str:
        name = self.loaded.case.sample.name
        return f"{name}, in {self.project}" if self.project else name


@dataclass(frozen=True, eq=False, kw_only=True)
class Family:
    parents: dict[Relation, Parent] = field(default_factory=dict)
    problems: dict[Relation, str] = field(default_factory=dict)  # of a parent who is linked, but cannot be compared
    proposals: dict[Call, ProposedInheritance] = field(default_factory=dict)


class Families:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._cases = Cases(project)
        self._in_laboratory: dict[int, list[Relative]] = {}  # by the child's key, as last looked up
        self._relatives: tuple[dict[int, Sample], list[Relative]] = ({}, [])
        self._load_elsewhere = lru_cache(maxsize=4)(_load_elsewhere)

    def look_up(self, keys: Sequence[int], progress: Progress = silent) -> bool:
        """Asks the laboratory's database for the samples' relatives. Gives whether any have changed."""
        laboratory = current_laboratory()
        before = dict(self._in_laboratory)
        with suppress(LaboratoryError):
            for sample in filter(None, map(self._project.samples.get, keys)):
                if has_links(sample) and not laboratory.problem:
                    self._in_laboratory[sample.id] = laboratory.read(partial(_relatives_of, sample), [], progress)
        return self._in_laboratory != before

    def linked_to(self, sample: Sample) -> list[list[Relative]]:
        """The arrays of each parent who can be told. It reads no probes."""
        linked = []
        for relation in PARENTS if has_links(sample) else ():
            with suppress(_Unusable, ProjectError):
                linked.append(self._find(sample, relation))
        return linked

    def parents_of(self, sample: Sample) -> Family:
        """Whatever their sexes and genotypes. It reads the parents' projects, and never the database."""
        family = Family()
        for relation in PARENTS if has_links(sample) and sample.summary else ():
            try:
                if repeats := self._find(sample, relation):
                    family.parents[relation] = self._finest(repeats, sample)
            except (_Unusable, ProjectError) as error:
                family.problems[relation] = str(error)
        return family

    def family_of(self, sample: Sample) -> Family:
        """With the parents who fit, and the inheritance that they suggest."""
        family = self.parents_of(sample)
        for relation, parent in list(family.parents.items()):
            if problem := _identity_problem(parent.loaded.case.sample, sample, relation):
                family.problems[relation] = problem
                del family.parents[relation]
        if sample.verdict is Verdict.NO_RESULT:
            return family
        parents = {relation: parent.loaded for relation, parent in family.parents.items()}
        proposals = proposals_for(sample, parents)
        if parents and sample.has_genotypes:
            child, result = self._project.result(sample.id)
            if result:
                proposals = with_origins(proposals, child, result, parents)
        return replace(family, proposals=proposals)

    def notices_on(self, keys: Sequence[int]) -> list[str]:
        """Of each parent who is linked, but cannot be compared."""
        return [
            f"{sample.name}: The {relation} was not compared. {problem}"
            for sample in map(self._project.sample, keys)
            for relation, problem in self.family_of(sample).problems.items()
        ]

    def _own_relatives(self) -> list[Relative]:
        samples = self._project.samples
        if self._relatives[0] is not samples:
            self._relatives = (samples, [Relative.of_sample(sample) for sample in samples.values()])
        return self._relatives[1]

    def _find(self, sample: Sample, relation: Relation) -> list[Relative]:
        """The arrays of one person. The project's own samples go before the laboratory's cases."""
        child = Relative.of_sample(sample)
        own = self._own_relatives()
        own_keys = {each.key for each in own}
        earlier = [each for each in self._in_laboratory.get(sample.id, []) if each.key not in own_keys]
        name = links.named_parent(sample, relation)
        if not name:
            candidates = _by_relation(child, relation, own, earlier)
        elif project := links.chosen_project(sample, relation):
            candidates = [each for each in samples_in(Path(project)) if each.label == name]
        else:
            candidates = links.called(name, child, own) or links.called(name, child, earlier)
        if not candidates and name:
            away = ", and the laboratory's database is unavailable" if current_laboratory().problem else ""
            raise _Unusable(f"No sample is called {name}{away}.")
        candidates = links.comparable(candidates, child)
        if others := [each for each in candidates if not each.is_person_of(candidates[0])]:
            raise _Unusable(f"{candidates[0].label} and {others[0].label} both fit. Choose under Sample, Family.")
        return candidates

    def _finest(self, repeats: Sequence[Relative], child: Sample) -> Parent:
        """Of one person's arrays, the one with the most probes that can be read."""
        parents = []
        refusals = []
        for relative in repeats:
            try:
                parents.append(self._load(relative, child))
            except (_Unusable, ProjectError) as error:
                refusals.append(error)
        if not parents:
            raise refusals[0]
        return max(parents, key=lambda parent: len(parent.loaded.design or ()))

    def _load(self, relative: Relative, child: Sample) -> Parent:
        if relative.project:
            path = Path(relative.project)
            try:
                loaded = self._load_elsewhere(path, relative.uuid, path.stat().st_mtime_ns)
            except OSError:
                raise _Unusable(f"{relative.label} is in {path}, which cannot be found from here.") from None
        else:
            loaded = _load_by_uuid(self._project, self._cases, relative.uuid)
        _require_comparable(loaded.case.sample, child)
        return Parent(loaded, Path(relative.project).name)


def has_links(sample: Sample) -> bool:
    """A tumour's changes are not inherited."""
    details = sample.details
    return sample.kind is not SampleKind.TUMOUR and bool(details.family or details.mother or details.father)


def _relatives_of(sample: Sample, connection: "Connection") -> list[Relative]:
    """Old calls have no probes, and so cannot stand for a parent."""
    searching = startup.lab_searching
    cases = searching.in_family(connection, family_digest(sample.details.family))
    for relation in PARENTS:
        cases += searching.named(connection, links.named_parent(sample, relation), _MOST_NAMESAKES)
    return list(dict.fromkeys(Relative.of_case(case) for case in cases if case.project))


def _by_relation(
    child: Relative, relation: Relation, own: Sequence[Relative], earlier: Sequence[Relative]
) -> list[Relative]:
    own = [each for each in own if each.family == child.family]
    earlier = [each for each in earlier if each.family == child.family]
    if not child.family or not links.is_child(child, own):
        return []
    here = [each for each in own if each.relation is relation and each.is_constitutional]
    elsewhere = [each for each in earlier if each.relation is relation and each.is_constitutional]
    if elsewhere and not here and links.has_another_proband(own, earlier):
        raise _Unusable("The laboratory's family of this name has another proband. Choose under Sample, Family.")
    if any(each.has_result for each in here) or links.has_another_proband(own, earlier):
        return here
    return [*here, *elsewhere]


def samples_in(path: Path) -> list[Relative]:
    """Those of another project that could be a parent."""
    with closing(Project.open(path, read_only=True)) as project:
        relatives = [Relative.of_sample(sample, str(project.path)) for sample in project.samples.values()]
    return [each for each in relatives if each.is_constitutional]


def _load_by_uuid(project: Project, cases: Cases, uuid: str) -> LoadedCase:
    for sample in project.samples.values():
        if sample.uuid == uuid:
            return cases.load(sample.id)
    raise _Unusable(f"The sample is no longer in {project.path.name}.")


def _load_elsewhere(path: Path, uuid: str, changed_at: int) -> LoadedCase:
    """`changed_at` is unused here. It is part of the cache's key, so that a file that has changed is read anew."""
    with closing(Project.open(path, read_only=True)) as project:
        return _load_by_uuid(project, Cases(project), uuid)


def _require_comparable(parent: Sample, child: Sample) -> None:
    if parent.summary is None or parent.verdict is Verdict.NO_RESULT:
        raise _Unusable(f"{parent.name} has no result, or has failed QC.")
    if lab_build(parent) != lab_build(child):
        raise _Unusable(f"{parent.name} is on {lab_build(parent) or 'no known build'}, and the child is not.")
    if parent.digest == child.digest:
        raise _Unusable(f"{parent.name} has the very same measurements as the child.")


def _identity_problem(parent: Sample, child: Sample, relation: Relation) -> str:
    assert parent.summary is not None
    sex = parent.summary.pairing.sample
    if sex in PARENT_SEXES.values() and sex != PARENT_SEXES[relation]:
        return f"The array of {parent.name} is {sex}. Were the samples swapped?"
    descent = child.descent
    return next((identity_problem(each, descent) for each in descent.comparisons if each.parent is relation), "")
