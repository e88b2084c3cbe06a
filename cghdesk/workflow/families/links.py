"""Finds a sample's mother and father, among the project's samples and the laboratory's cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from cghdesk.model.families import PARENTS, Relation, relation_of
from cghdesk.model.laboratory import LabCase
from cghdesk.model.presets import SampleKind
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import identifier_key
from cghdesk.workflow.laboratory.records import family_digest, identity_of

_LEAST_DIGITS = 3  # in a name that counts across projects: each run may number its own samples from 1 to 96


@dataclass(frozen=True, kw_only=True)
class Relative:
    """A sample or a case, as far as it takes to tell whose relative it is. Its names are keys for comparing."""

    key: str  # of its case
    uuid: str
    project: str  # empty for the open one
    label: str
    name: str
    identifier: str
    patient_id: str
    family: str
    relation: Relation
    build: str
    has_result: bool
    is_constitutional: bool

    @classmethod
    def of_sample(cls, sample: Sample, project: str = "") -> Self:
        identity = identity_of(sample)
        return cls(
            key=identity.key if sample.has_probes else sample.uuid,
            uuid=sample.uuid,
            project=project,
            label=sample.name,
            name=identifier_key(sample.name),
            identifier=identifier_key(sample.details.identifier),
            patient_id=identifier_key(identity.patient_id),
            family=family_digest(sample.details.family),
            relation=relation_of(sample.details.relation),
            build=identity.build,
            has_result=sample.verdict is not Verdict.NO_RESULT,
            is_constitutional=identity.kind is SampleKind.CONSTITUTIONAL,
        )

    @classmethod
    def of_case(cls, case: LabCase) -> Self:
        return cls(
            key=case.key,
            uuid=case.sample,
            project=case.project,
            label=case.label,
            name=identifier_key(case.name),
            identifier=identifier_key(case.identifier),
            patient_id=identifier_key(case.patient_id),
            family=case.family,
            relation=Relation(case.relation),
            build=case.build,
            has_result=case.verdict != Verdict.NO_RESULT,
            is_constitutional=case.kind is SampleKind.CONSTITUTIONAL,
        )

    def is_person_of(self, other: "Relative") -> bool:
        pairs = ((self.key, other.key), (self.identifier, other.identifier), (self.patient_id, other.patient_id))
        return any(one and one == another for one, another in pairs)


def named_parent(sample: Sample, parent: Relation) -> str:
    return sample.details.mother if parent is Relation.MOTHER else sample.details.father


def chosen_project(sample: Sample, parent: Relation) -> str:
    return sample.details.mother_project if parent is Relation.MOTHER else sample.details.father_project


def called(name: str, child: Relative, relatives: Iterable[Relative]) -> list[Relative]:
    """By an identifier or else a sample's name. Many are called "mother" or "Sample 2".

    So in another project, a name counts only within the family, or where it holds a number like a laboratory's own.
    """
    key = identifier_key(name)
    others = [each for each in relatives if key and each.uuid != child.uuid and each.is_constitutional]
    others = [each for each in others if each.relation in PARENTS or not each.is_person_of(child)]
    is_numbered = sum(map(str.isdecimal, key)) >= _LEAST_DIGITS
    if by_number := [each for each in others if key in (each.identifier, each.patient_id)]:
        return [each for each in by_number if each.family == child.family] or by_number
    by_name = [each for each in others if each.name == key]
    return (
        [each for each in by_name if not each.project]
        or [each for each in by_name if child.family and each.family == child.family]
        or [each for each in by_name if is_numbered and not (each.family and child.family)]
    )


def is_child(sample: Relative, family: Sequence[Relative]) -> bool:
    """Whether the family's mother and father are its own. A son is the proband's, where there is a proband."""
    others = [each for each in family if not each.is_person_of(sample) and each.relation not in PARENTS]
    if sample.relation is Relation.CHILD:
        return not any(each.relation is Relation.PROBAND for each in others)
    if sample.relation is Relation.UNSTATED:
        return not others or not sample.is_constitutional
    return sample.relation in (Relation.PROBAND, Relation.SIBLING)


def has_another_proband(own: Sequence[Relative], earlier: Sequence[Relative]) -> bool:
    """Whether the laboratory's family of this name may be another, as when each run numbers its families from 1."""
    first = (Relation.PROBAND, Relation.CHILD)
    probands = [each for each in earlier if each.relation in first and not any(map(each.is_person_of, own))]
    has_own = any(each.is_constitutional and each.relation in (*first, Relation.UNSTATED) for each in own)
    return bool(probands) and has_own


def comparable(candidates: Sequence[Relative], child: Relative) -> list[Relative]:
    """Those with a result on the child's build, if there are any."""
    return [each for each in candidates if each.has_result and each.build == child.build] or list(candidates)
