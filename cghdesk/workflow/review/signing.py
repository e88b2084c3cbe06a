"""A sample's name and details, its sign-off, and reopening."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cghdesk.genome.knowledge import current_knowledge
from cghdesk.interpretation.alerts import identity_problems, is_normal_by_earlier_caller
from cghdesk.interpretation.phenotype import phenotype_text, read_phenotype
from cghdesk.model.errors import ProjectError
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import Action, EventKind, now
from cghdesk.model.outcome import open_reason
from cghdesk.model.qc import QcStatus
from cghdesk.model.ranking import ranked
from cghdesk.model.review import FindingState
from cghdesk.model.samples import Check, Details, EarlierVersion, Sample, SignOff
from cghdesk.storage.project import Project
from cghdesk.workflow.analysis.requests import Analysis
from cghdesk.workflow.cases import Cases, matched_normal
from cghdesk.workflow.laboratory.earlier_cases import EarlierCases
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.laboratory.records import hand_in
from cghdesk.workflow.laboratory.signatures import current_signature_policy
from cghdesk.workflow.reporting.content import compose_format_1_report, compose_report, with_check
from cghdesk.workflow.review.sorting import Sorting, hides_too_much, is_triaged, with_triage

_LINKS = {"family", "relation", "mother", "father", "mother_project", "father_project"}


class Signing:
    def __init__(self, project: Project, cases: Cases, analysis: Analysis, earlier: EarlierCases) -> None:
        self._project = project
        self._cases = cases
        self._analysis = analysis
        self._earlier = earlier

    def set_details(self, key: int, name: str, details: Details) -> None:
        self.set_several({key: (name, details)})

    def set_several(self, names_and_details: Mapping[int, tuple[str, Details]]) -> None:
        with self._project.lock:
            changed = {field for key, new in names_and_details.items() for field in self._set_details(key, *new)}
        if changed:
            self._analysis.follow_relatives(links_changed=bool(changed & _LINKS))

    def _set_details(self, key: int, name: str, details: Details) -> list[str]:
        """Gives the fields that have changed."""
        name = name.strip()
        with self._project.lock:
            sample = self._project.unsigned_sample(key)
            if not name or any(other.name == name and other.id != key for other in self._project.samples.values()):
                raise ProjectError("A sample needs a name that no other sample of the project has.")
            if details.phenotype != sample.details.phenotype:
                _check_terms(details.phenotype)
            is_new_normal = details.matched_normal not in ("", sample.details.matched_normal)
            if is_new_normal and not matched_normal(replace(sample, details=details), self._project.samples.values()):
                raise ProjectError(f"No one other sample on this build is called '{details.matched_normal}'.")
            if details.mother and (details.mother, details.mother_project) == (details.father, details.father_project):
                raise ProjectError("The mother and the father must be two samples.")
            before = {"name": sample.name} | vars(sample.details)
            after = {"name": name} | vars(details)
            changes = [f"{field} '{before[field]}' → '{new}'" for field, new in after.items() if new != before[field]]
            if changes:
                action = Action(EventKind.DETAILS_CHANGED, f"Changed {'; '.join(changes)}")
                changed = replace(sample, name=name, details=details)
                if is_triaged(sample) and phenotype_text(details) != phenotype_text(sample.details):
                    changed = with_triage(changed, self._project.samples.values())  # the phenotype ranks the calls
                self._project.update(changed, action)
                self._follow_name(sample, changed)
        return [field for field, new in after.items() if new != before[field]]

    def _follow_name(self, old: Sample, new: Sample) -> None:
        """A matched normal or a parent stays one when renamed. A tumour is sorted by a new normal."""
        for tumour in list(self._project.samples.values()):
            if not tumour.signed and matched_normal(tumour, [old]) and not matched_normal(tumour, [new]):
                action = Action(EventKind.DETAILS_CHANGED, "The matched normal was renamed")
                self._project.update(replace(tumour, details=replace(tumour.details, matched_normal=new.name)), action)
        for child in list(self._project.samples.values()) if old.name != new.name else ():
            renamed: dict[str, Any] = {
                parent: new.name for parent in ("mother", "father") if getattr(child.details, parent) == old.name
            }
            if renamed and not child.signed:
                action = Action(EventKind.DETAILS_CHANGED, "A parent was renamed")
                self._project.update(replace(child, details=replace(child.details, **renamed)), action)
        sorting = Sorting(self._project)
        sorting.follow_normals()
        if old.details.matched_normal and not new.details.matched_normal:
            sorting.triage_again([new.id])

    def set_for_all(self, keys: Sequence[int], **details: Any) -> None:
        """Gives several samples one cycle or group. If one that would change is signed, none does."""
        details = {field: text.strip() for field, text in details.items()}
        with self._project.lock:
            differing = [key for key in keys if not details.items() <= vars(self._project.sample(key).details).items()]
            for sample in [self._project.unsigned_sample(key) for key in differing]:
                self._set_details(sample.id, sample.name, replace(sample.details, **details))

    def obstacle(self, sample: Sample) -> str:
        """Why the sample cannot be signed off; empty when it can. It answers at once."""
        if sample.summary is None:
            return "It has no result."
        if sample.summary.has_flag(FlagKind.DYE_ASSUMED):
            return "The test dye was assumed. State it in the method panel first."
        if self._analysis.has_pending_change(sample.id):
            return "It is still being analysed with new settings."
        return ""

    def concerns(self, sample: Sample) -> list[str]:
        """What the analyst must answer in a note before signing. It answers at once."""
        summary = sample.summary
        if summary is None:
            return []
        concerns = [f"{metric.label}: {metric.qc}" for metric in summary.metrics if metric.qc is not QcStatus.PASS]
        concerns += [flag.title for flag in summary.flags if flag.qc is not QcStatus.PASS]
        if identity_problems(sample):
            concerns.append("An identity problem in the family. The note is printed in the report, so do not name it")
        if is_normal_by_earlier_caller(sample):
            concerns.append("Analysed by version 0.1.0, and not run again")
        if sample.settings.get("embryo.mask_sex") and sample.shows_sex_needlessly:
            concerns.append("A finding on X or Y has lifted the mask. Only the cycle's report withholds the sex")
        for earlier in sample.earlier_versions[-1:]:
            if earlier.outcome != sample.headline and earlier.conclusion == sample.details.conclusion != "":
                concerns.append("The result has changed since it was last signed, but the conclusion has not")
        for finding in ranked(sample.findings):
            place = f"{finding.call.label} at {finding.call.locus}"
            if finding.is_open:
                concerns.append(f"Open {place}: {open_reason(finding) if finding.falls_short else 'not yet reviewed'}")
            elif finding.is_withheld:
                word = "Rejected" if finding.state is FindingState.REJECTED else "Not reported"
                concerns.append(f"{word}: {finding.name}, the {place}")
        return concerns + self._earlier.contradictions(sample)

    def sign_off(self, seen: Sample, analyst: str, note: str = "") -> None:
        """Signs the sample only as the analyst saw it, and stores its report as it then stands."""
        analyst = analyst.strip()
        note = note.strip()
        self._analysis.follow_relatives()
        with self._project.lock:
            sample = self._project.unsigned_sample(seen.id)
            if refusal := self._refusal(sample, seen, analyst, note):
                raise ProjectError(f"{sample.name} cannot be signed off. {refusal}")
            loaded = self._cases.load(sample.id)
            case = loaded.case
            sign_off = SignOff(
                analyst=analyst,
                time=now(),
                note=note,
                verdict=sample.verdict,
                outcome=sample.outcome,
                iscn=case.iscn,
                annotations=case.annotations,
                iscn_all=case.iscn_all,
                signer=current_laboratory().signer,
                needs_check=current_signature_policy().needs_check,
            )
            signed = replace(sample, signed=sign_off, sent_back="")
            report = compose_report(replace(loaded, case=replace(case, sample=signed)))
            text = ". ".join(filter(None, [f"Signed off by {analyst}", case.iscn, note]))
            self._project.sign(signed, report, Action(EventKind.SIGNED_OFF, text))
            hand_in(self._project)

    def _refusal(self, sample: Sample, seen: Sample, analyst: str, note: str) -> str:
        if sample.revision != seen.revision:
            return "It has changed since it was shown."
        if obstacle := self.obstacle(sample):
            return obstacle
        if hides_too_much(sample, self._project.samples.values()):
            return "The triage rule or the tables have changed, and a folded call needs a look. Choose Triage Again."
        if not analyst:
            return "The analyst's name is missing."
        if (concerns := self.concerns(sample)) and not note:
            return f"Write a note on: {'; '.join(concerns)}."
        return ""

    def reopen(self, key: int, reason: str) -> None:
        """An authorised report stays in the file, and the next one says that it amends it.

        One that still waits for its second signature was never issued, and is only sent back.
        """
        reason = reason.strip()
        if not reason:
            raise ProjectError("Reopening needs a reason.")
        with self._project.lock:
            sample = self._project.sample(key)
            if sample.signed and not sample.signed.is_authorised:
                action = Action(EventKind.REOPENED, f"Sent back: {reason}")
                self._project.change_signatures(replace(sample, signed=None, sent_back=reason), None, action)
            elif signed := sample.signed:
                report = (
                    None if self._project.has_signed_report(sample) else compose_format_1_report(self._cases.load(key))
                )
                version = EarlierVersion(
                    revision=sample.revision,
                    analyst=signed.analyst,
                    time=signed.time,
                    outcome=sample.headline,
                    conclusion=sample.details.conclusion,
                    reason=reason,
                )
                self._project.reopen(key, version, report, Action(EventKind.REOPENED, f"Reopened: {reason}"))
            hand_in(self._project)

    def obstacle_to_check(self, sample: Sample) -> str:
        """Why this account cannot give the second signature; empty when it can. It answers at once."""
        signed = sample.signed
        if signed is None:
            return "It has not been signed off."
        if signed.check:
            return f"{signed.check.checker} has checked it already."
        if not signed.signer.account:
            return "It was signed with version 0.1.0, which did not record the account."
        signer = current_laboratory().signer
        if not signer.differs_from(signed.signer):
            return (
                f"It was signed under this account, {signer.label}. The checker must use another account of the "
                "computer, or another role of the laboratory's database server."
            )
        return ""

    def check(self, seen: Sample, checker: str, note: str = "") -> None:
        """Adds the second signature. The first stays, and nothing else in the report changes."""
        checker = checker.strip()
        with self._project.lock:
            sample = self._project.sample(seen.id)
            refusal = "It has changed since it was shown." if sample.revision != seen.revision else ""
            refusal = refusal or self.obstacle_to_check(sample)
            if not refusal and sample.signed and checker.casefold() in ("", sample.signed.analyst.casefold()):
                refusal = "The checker's name is missing, or is the analyst's."
            if not refusal and not note.strip() and (contradictions := self._earlier.contradictions(sample)):
                refusal = f"Send it back, or write a note on: {'; '.join(contradictions)}."
            report = self._project.signed_report(sample)
            if refusal or sample.signed is None or report is None:
                raise ProjectError(f"{sample.name} cannot be checked. {refusal or 'Its signed report is missing.'}")
            check = Check(checker=checker, signer=current_laboratory().signer, time=now(), note=note.strip())
            checked = replace(sample, signed=replace(sample.signed, check=check))
            text = ". ".join(filter(None, [f"Checked by {checker} ({check.signer.label})", check.note]))
            self._project.change_signatures(checked, with_check(report, checked), Action(EventKind.CHECKED, text))
            hand_in(self._project)


def _check_terms(text: str) -> None:
    if unknown := read_phenotype(text, current_knowledge()).unknown:
        raise ProjectError(f"'{unknown[0]}' is not an HPO term. Choose one from the list, or put it in the indication.")
