"""A sample's verdict and findings in words."""

from collections import Counter
from collections.abc import Sequence

from cghdesk.model.calls import CallType, Reason
from cghdesk.model.chromosomes import Y, short
from cghdesk.model.coverage import assessed_chromosomes, missing_autosomes, regions_without_data, y_only_seen
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import size_text
from cghdesk.model.results import Summary
from cghdesk.model.review import INHERITANCE, Annotation, Finding, FindingState
from cghdesk.model.triage import Group
from cghdesk.model.verdict import Doubt, Verdict, decide_verdict, doubts_about
from cghdesk.model.words import counted, first_few, with_capital

NAMED_GENES = 5  # a sentence names this many genes; the table has them all
_STATE_REMARKS = {
    FindingState.REJECTED: "; rejected by the analyst",
    FindingState.LAPSED: "; not called by the last analysis",
}


def open_reason(finding: Finding) -> str:
    """Why a finding falls short of a call."""
    if finding.state is FindingState.LAPSED:
        return "edited call no longer made"
    return (finding.call.reason or Reason.UNSURE).label


def outcome_text(summary: Summary, findings: Sequence[Finding]) -> str:
    """The result in a few words. It begins with "No change found" only for the verdict normal.

    The one exception is "No change found on the autosomes", when the only doubt is that X and Y were not assessed.
    """
    verdict = decide_verdict(summary, findings)
    doubts = doubts_about(summary, findings)
    called = [finding for finding in findings if finding.is_called]
    others = [finding for finding in called if not (finding.call.is_run and finding.group.is_settled)]
    distinct = {(finding.group, finding.part_of or number) for number, finding in enumerate(others)}
    groups = Counter(group for group, _ in distinct)
    changes = _count_if_any(groups[Group.REPORT], "change")
    if verdict is Verdict.NO_RESULT:
        changes = _count_if_any(groups[Group.REPORT] + groups[Group.REVIEW], "change")
        parts = ["Failed QC", "sex conflict" if Doubt.SEX_CONFLICT in doubts else ""]
        parts.append(f"{changes}, unreliable" if changes else "")
    else:
        to_review = _count_if_any(groups[Group.REVIEW], "call", " to review")
        parts = [
            _headline(summary, verdict, doubts, changes or to_review, has_calls=bool(called)),
            to_review if changes else "",
            *_remarks(summary, findings, doubts),
            _count_if_any(groups[Group.ASIDE], "call", " set aside"),
            _count_if_any(groups[Group.COMMON], "common variant"),
            _count_if_any(len(called) - len(others), "run", " of homozygosity not reported"),
        ]
    return "; ".join(filter(None, parts))


def _headline(summary: Summary, verdict: Verdict, doubts: set[Doubt], changes: str, has_calls: bool) -> str:
    nothing = "nothing to report" if has_calls else "no call"
    if verdict is Verdict.NORMAL:
        return "No change found to report" if has_calls else "No change found"
    if Doubt.SEX_CONFLICT in doubts:
        return f"Sex conflict; {changes or nothing}"
    if Doubt.PARTIAL_GENOME in doubts:
        return f"Partial genome; {changes or f'{nothing} in the part covered'}"
    if _fits_no_normal_pairing(summary):
        return f"X and Y fit no normal pairing; {changes or nothing}"
    if verdict is Verdict.REVIEW and doubts == {Doubt.SEX_CHROMOSOMES_NOT_ASSESSED}:
        return "No change found on the autosomes"
    return changes or nothing.capitalize()


def _fits_no_normal_pairing(summary: Summary) -> bool:
    """X and Y could not be counted, but only an abnormal complement explains them."""
    return any(flag.kind is FlagKind.SEX_NOT_ASSESSED and flag.qc is not QcStatus.PASS for flag in summary.flags)


def _remarks(summary: Summary, findings: Sequence[Finding], doubts: set[Doubt]) -> list[str]:
    remarks = [] if summary.has_ratios else ["copy number not assessed"]
    missing = missing_autosomes(summary) if summary.has_ratios else []
    if missing and Doubt.PARTIAL_GENOME not in doubts:
        noun = "chromosomes" if len(missing) > 1 else "chromosome"
        remarks.append(f"{noun} {', '.join(map(short, missing))} not assessed")
    if Doubt.SEX_CHROMOSOMES_NOT_ASSESSED in doubts:
        remarks.append("sex chromosomes not assessed")
    elif y_only_seen(summary) and Y not in assessed_chromosomes(summary):
        remarks.append("changes within Y not assessed")
    states = [finding.state for finding in findings if finding.is_open]
    gaps = [region for region in regions_without_data(summary) if region.chrom not in missing]
    remarks.append(_count_if_any(states.count(FindingState.POSSIBLE), "possible change", " for review"))
    remarks.append(_count_if_any(states.count(FindingState.LAPSED), "edited call", " no longer made"))
    remarks.append(_count_if_any(len(gaps), "region", " with no data"))
    if Doubt.UNBALANCED in doubts:
        remarks.append("unbalanced for the parent's translocation")
    if Doubt.QC in doubts:
        remarks.append("QC needs review")
    return remarks


def _count_if_any(number: int, noun: str, after: str = "") -> str:
    return counted(number, noun) + after if number else ""


def change_text(finding: Finding, annotation: Annotation) -> str:
    """Loss of 2.55 Mb at 22q11.21 (chr22:18,916,842-21,465,659), with 1 copy."""
    call = finding.call
    if finding.triage and finding.triage.is_in_normal and not call.is_neutral:
        # Its copies are left out, for they were read as if only the tumour had it.
        return f"{call.direction.capitalize()} of {_place_text(finding, annotation)}, also in the matched normal"
    change = f"{with_capital(_kind_text(finding))} of {_place_text(finding, annotation)}"
    if call.type is CallType.AMPLIFICATION and call.tumour_share:
        change += f", with about {call.copy_number} copies"
    elif call.type is not CallType.AMPLIFICATION and call.copy_number not in (None, call.normal_copies):
        change += f", with {call.copy_number} {'copy' if call.copy_number == 1 else 'copies'}"
    if call.is_neutral and call.minor_copies is None:
        return change
    if call.is_subclonal:
        change += f" in an estimated {call.tumour_share:.0%} of the tumour cells"
    elif call.tumour_share:
        change += " in a tumour cell"
    elif call.mosaic_fraction is not None:
        change += f" in an estimated {call.mosaic_fraction:.0%} of cells"
    if call.tumour_share and call.copies_by_parent and call.copy_number != 1:
        change += f" ({call.copies_by_parent} by parental chromosome)"
    if call.to_normal:
        change += ", which is the normal number, within a larger change"
    return change


def describe(finding: Finding, annotation: Annotation) -> str:
    """One plain sentence about a finding."""
    call = finding.call
    assessment = finding.assessment
    parts = [change_text(finding, annotation)]
    if annotation.genes and not call.whole_chromosome:
        parts += _gene_phrases(annotation)
    if finding.cancer_genes:
        parts.append(f"including {first_few(finding.cancer_genes, NAMED_GENES)}")
    if assessment.inheritance:
        parts.append(INHERITANCE[assessment.inheritance])
    if assessment.classification:
        parts.append(f"classified as {assessment.classification}")
    if finding.state is FindingState.POSSIBLE and call.reason not in (None, Reason.UNSURE):
        parts[-1] += f"; not called: {open_reason(finding)}"
    return ", ".join(parts) + _STATE_REMARKS.get(finding.state, "") + "."


def _kind_text(finding: Finding) -> str:
    call = finding.call
    is_hemizygous = call.type is CallType.HOMOZYGOUS_LOSS and call.normal_copies == 1 and not call.tumour_share
    kind = "hemizygous loss" if is_hemizygous else call.type.label
    if call.is_neutral:
        kind = call.label
    if call.is_mosaic and not (call.is_neutral and call.minor_copies is None):
        kind = f"{'subclonal' if call.is_subclonal else 'mosaic'} {kind}"
    return f"possible {kind}" if finding.state is FindingState.POSSIBLE else kind


def _place_text(finding: Finding, annotation: Annotation) -> str:
    call = finding.call
    if call.whole_chromosome:
        return f"the whole of chromosome {short(call.chrom)}"
    place = f"{annotation.bands} ({call.locus})" if annotation.bands else call.locus
    return f"{size_text(call.size)} at {place}"


def _gene_phrases(annotation: Annotation) -> list[str]:
    genes = annotation.genes
    named = f" ({', '.join(genes)})" if len(genes) <= NAMED_GENES else ""
    phrases = [f"involving {counted(len(genes), 'coding gene')}{named}"]
    if annotation.recessive_genes:
        phrases.append(f"of which {len(annotation.recessive_genes):,} can cause recessive disease")
    if sensitive := annotation.dosage_genes:
        phrases.append(f"with established dosage sensitivity for {first_few(sensitive, NAMED_GENES)}")
    return phrases
