"""A sample's sign-off, its second signature, and reopening."""

from dataclasses import replace

from cghdesk.interpretation.alerts import identity_problems, is_normal_by_earlier_caller
from cghdesk.model.errors import ProjectError
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import Action, EventKind, now
from cghdesk.model.outcome import open_reason
from cghdesk.model.qc import QcStatus
from cghdesk.model.ranking import ranked
from cghdesk.model.review import FindingState
from cghdesk.model.samples import Check, EarlierVersion, Sample, SignOff
from cghdesk.storage.project import Project
from cghdesk.workflow.analysis.requests import Analysis
from cghdesk.workflow.cases import Cases
from cghdesk.workflow.laboratory.earlier_cases import EarlierCases
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.laboratory.records import hand_in
from cghdesk.workflow.laboratory.signatures import current_signature_policy
from cghdesk.workflow.reporting.content import compose_format_1_report, compose_report, with_check
from cghdesk.workflow.review.sorting import hides_too_much


class Signing:
    def __init__(self, project: Project, cases: Cases, analysis: Analysis, earlier: EarlierCases) -> None:
        self._project = project
        self._cases = cases
        self._analysis = analysis
        self._earlier = earlier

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
        if sample.has_private_notes:
            concerns.append("An identity problem in the family. The report will print neither it nor the note")
        elif identity_problems(sample):
            concerns.append("An identity problem in the family")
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
