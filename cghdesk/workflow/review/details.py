"""Changes a sample's name and details, and what rests on them: its triage, its children and its tumours."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cghdesk.genome.knowledge import current_knowledge
from cghdesk.interpretation.phenotype import phenotype_text, read_phenotype
from cghdesk.model.errors import ProjectError
from cghdesk.model.families import PARENTS, relation_of
from cghdesk.model.history import Action, EventKind
from cghdesk.model.samples import Details, Sample
from cghdesk.storage.project import Project
from cghdesk.workflow.analysis.requests import Analysis
from cghdesk.workflow.cases import matched_normal
from cghdesk.workflow.families.links import chosen_project, named_parent
from cghdesk.workflow.laboratory.records import family_digest
from cghdesk.workflow.review.sorting import Sorting, is_triaged, with_triage

_LINK_FIELDS = ("family", "relation", "mother", "father", "mother_project", "father_project")


class SampleDetails:
    def __init__(self, project: Project, analysis: Analysis) -> None:
        self._project = project
        self._analysis = analysis

    def change(self, key: int, name: str, details: Details) -> None:
        self.change_several({key: (name, details)})

    def change_several(self, names_and_details: Mapping[int, tuple[str, Details]]) -> None:
        has_changed = False
        relinked: set[int] = set()
        with self._project.lock:
            for key, (name, details) in names_and_details.items():
                old = self._project.unsigned_sample(key)
                has_changed |= self._store(old, name.strip(), details)
                relinked |= _relinked_by(old, details, self._project.samples.values())
        if has_changed:
            self._analysis.follow_relatives(relinked)

    def set_for_all(self, keys: Sequence[int], **details: Any) -> None:
        """Gives several samples one cycle or group. If one that would change is signed, none does."""
        details = {field: text.strip() for field, text in details.items()}
        with self._project.lock:
            differing = [key for key in keys if not details.items() <= vars(self._project.sample(key).details).items()]
            for sample in [self._project.unsigned_sample(key) for key in differing]:
                self._store(sample, sample.name, replace(sample.details, **details))

    def _store(self, old: Sample, name: str, details: Details) -> bool:
        """Gives whether anything has changed. The caller holds the project."""
        new = replace(old, name=name, details=details)
        self._check(old, new)
        before = {"name": old.name} | vars(old.details)
        after = {"name": name} | vars(details)
        changes = [f"{field} '{before[field]}' → '{text}'" for field, text in after.items() if text != before[field]]
        if not changes:
            return False

        is_phenotype_new = phenotype_text(details) != phenotype_text(old.details)
        has_lost_normal = old.details.matched_normal and not details.matched_normal
        if has_lost_normal or (is_phenotype_new and is_triaged(old)):
            new = with_triage(new, self._project.samples.values())
        self._project.update(new, Action(EventKind.DETAILS_CHANGED, f"Changed {'; '.join(changes)}"))
        self._rename_as_normal(old, new)
        if name != old.name:
            self._rename_as_parent(old.name, name)
        Sorting(self._project).follow_normals()
        return True

    def _check(self, old: Sample, new: Sample) -> None:
        samples = self._project.samples.values()
        details = new.details
        if not new.name or any(other.name == new.name and other.id != new.id for other in samples):
            raise ProjectError("A sample needs a name that no other sample of the project has.")
        if details.phenotype != old.details.phenotype:
            _check_terms(details.phenotype)
        if details.matched_normal not in ("", old.details.matched_normal) and not matched_normal(new, samples):
            raise ProjectError(f"No one other sample on this build is called '{details.matched_normal}'.")
        if details.mother and (details.mother, details.mother_project) == (details.father, details.father_project):
            raise ProjectError("The mother and the father must be two samples.")

    def _rename_as_normal(self, old: Sample, new: Sample) -> None:
        """A matched normal stays one when its name or its identifier changes."""
        for tumour in list(self._project.samples.values()):
            if not tumour.signed and matched_normal(tumour, [old]) and not matched_normal(tumour, [new]):
                action = Action(EventKind.DETAILS_CHANGED, "The matched normal was renamed")
                self._project.update(replace(tumour, details=replace(tumour.details, matched_normal=new.name)), action)

    def _rename_as_parent(self, old_name: str, new_name: str) -> None:
        """A parent who was chosen from another project is somebody else, even under the same name."""
        for child in list(self._project.samples.values()):
            renamed: dict[str, Any] = {
                parent.value: new_name
                for parent in PARENTS
                if named_parent(child, parent) == old_name and not chosen_project(child, parent)
            }
            if renamed and not child.signed:
                action = Action(EventKind.DETAILS_CHANGED, "A parent was renamed")
                self._project.update(replace(child, details=replace(child.details, **renamed)), action)


def _relinked_by(sample: Sample, details: Details, samples: Iterable[Sample]) -> set[int]:
    """Whom a sample's new details may give other parents: itself, and a family whose parent it no longer is."""
    old = sample.details
    if all(getattr(old, field) == getattr(details, field) for field in _LINK_FIELDS):
        return set()
    family = family_digest(old.family)
    relation = relation_of(old.relation)
    keeps_place = family_digest(details.family) == family and relation_of(details.relation) is relation
    if not family or relation not in PARENTS or keeps_place:
        return {sample.id}
    return {sample.id, *(other.id for other in samples if family_digest(other.details.family) == family)}


def _check_terms(text: str) -> None:
    if unknown := read_phenotype(text, current_knowledge()).unknown:
        raise ProjectError(f"'{unknown[0]}' is not an HPO term. Choose one from the list, or put it in the indication.")
