"""Links a project's samples as a PED file says."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cghdesk.formats.tables.pedigree import PEDIGREE_SUFFIXES, read_pedigree
from cghdesk.model.families import PedigreeMember, Relation
from cghdesk.model.samples import Details, Sample
from cghdesk.model.words import first_few, identifier_key
from cghdesk.storage.project import Project
from cghdesk.workflow.review.details import SampleDetails

__all__ = ["PEDIGREE_SUFFIXES", "Pedigrees", "read_pedigree"]
_NAMED_SAMPLES = 5


class Pedigrees:
    def __init__(self, project: Project, details: SampleDetails) -> None:
        self._project = project
        self._details = details

    def link(self, members: Sequence[PedigreeMember]) -> list[str]:
        """Gives the notices. A parent who is not in the project is looked for among the laboratory's cases."""
        notices = []
        linked = {}
        with self._project.lock:
            matched = self._match(members)
            for member in members:
                for sample in matched[member.family, member.individual]:
                    details = _linked(sample.details, member, members, matched)
                    notices += _notices_on(sample, member, details)
                    if not sample.signed:
                        linked[sample.id] = (sample.name, details)
        self._details.change_several(linked)
        absent = [member.individual for member in members if not matched[member.family, member.individual]]
        if len(absent) == len(members):
            return ["The pedigree names none of these samples. It must give their names or identifiers."]
        if absent:
            notices.append(f"In the pedigree, but not in this project: {first_few(absent, _NAMED_SAMPLES)}.")
        return notices

    def _match(self, members: Sequence[PedigreeMember]) -> dict[tuple[str, str], list[Sample]]:
        """By name or identifier. Where several families have one individual ID, the family must tell them apart."""
        families_with = Counter(identifier_key(member.individual) for member in members)
        by_name: dict[str, list[Sample]] = {}
        for sample in self._project.samples.values():
            names = (sample.name, sample.details.identifier, sample.details.patient_id)
            for name in set(map(identifier_key, names)) - {""}:
                by_name.setdefault(name, []).append(sample)
        matched = {}
        for member in members:
            individual = identifier_key(member.individual)
            family = identifier_key(member.family)
            samples = by_name.get(individual, [])
            if families_with[individual] > 1:
                samples = [sample for sample in samples if identifier_key(sample.details.family) == family]
            joined = [sample for joint in ("_", "-", "") for sample in by_name.get(family + joint + individual, [])]
            matched[member.family, member.individual] = samples or (joined if family else [])
        return matched


def _linked(
    details: Details,
    member: PedigreeMember,
    members: Sequence[PedigreeMember],
    matched: dict[tuple[str, str], list[Sample]],
) -> Details:
    def sample_name(individual: str) -> str:
        samples = matched.get((member.family, individual), [])
        return samples[0].name if len(samples) == 1 else individual

    if member.mother:
        details = replace(details, mother=sample_name(member.mother), mother_project="")
    if member.father:
        details = replace(details, father=sample_name(member.father), father_project="")
    return replace(
        details, family=member.family or details.family, relation=details.relation or _relation(member, members)
    )


def _relation(member: PedigreeMember, members: Sequence[PedigreeMember]) -> str:
    """Mother and father stand for the whole family, so they are used only where all its children share them."""
    couples = {(each.mother, each.father) for each in members if each.family == member.family} - {("", "")}
    if len(couples) == 1 and member.family:
        ((mother, father),) = couples
        if member.individual in (mother, father):
            return Relation.MOTHER.value if member.individual == mother else Relation.FATHER.value
        if member.mother or member.father:
            return Relation.CHILD.value
    return "relative"


def _notices_on(sample: Sample, member: PedigreeMember, details: Details) -> list[str]:
    notices = []
    if sample.signed and (details.mother, details.father) != (sample.details.mother, sample.details.father):
        notices.append(f"{sample.name} is signed off, so its parents were not linked. Reopen it first.")
    sex = sample.summary.pairing.sample if sample.summary else ""
    if member.sex and sex in ("female", "male") and sex != member.sex:
        notices.append(f"{sample.name} is {member.sex} in the pedigree, but its array is {sex}. Rule out a swap.")
    return notices
