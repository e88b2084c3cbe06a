"""A project's sample, as the laboratory's database keeps it."""

import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from cghdesk.genome.catalogue import build_name
from cghdesk.interpretation.census import probe_places, sight_of
from cghdesk.model.anonymous import without_person
from cghdesk.model.errors import ProjectError
from cghdesk.model.families import relation_of
from cghdesk.model.history import in_utc
from cghdesk.model.laboratory import REJECTED, CaseIdentity, LabCall, LabCase, ProbePlaces, Stage
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import digest_of
from cghdesk.model.review import Finding, FindingState
from cghdesk.model.samples import Details, Sample
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import LONGEST_KEY, identifier_key
from cghdesk.storage.project import Project
from cghdesk.workflow.laboratory.link import current_laboratory

_PRENATAL = re.compile(r"fo?et(us|al)|prenatal|amnio|chorion|\bcvs?\b|\bpoc\b|conception", re.IGNORECASE)


def lab_build(sample: Sample) -> str:
    """Empty where it is not known. Such positions cannot be compared with any others."""
    return build_name(sample.genome or sample.source.build)


def family_digest(family: str) -> str:
    return digest_of(identifier_key(family)) if identifier_key(family) else ""


def _is_prenatal(details: Details) -> bool:
    """Such a sample is often booked in under its mother's number, and is not hers."""
    is_under_mother = identifier_key(details.patient_id) == identifier_key(details.mother)
    return is_under_mother or _PRENATAL.search(f"{details.relation} {details.specimen}") is not None


def identity_of(sample: Sample) -> CaseIdentity:
    return CaseIdentity(
        key=digest_of(sample.digest, lab_build(sample)),
        build=lab_build(sample),
        kind=sample.kind or SampleKind.CONSTITUTIONAL,
        identifier=without_person(sample.details.identifier),
        patient_id="" if _is_prenatal(sample.details) else without_person(sample.details.patient_id),
    )


def stage_of(sample: Sample) -> Stage:
    if sample.signed:
        return Stage.AUTHORISED if sample.signed.is_authorised else Stage.ANALYSED
    return Stage.REOPENED if sample.earlier_versions or sample.sent_back else Stage.UNSIGNED


def why_left_out(sample: Sample) -> str:
    """Why a sample stays out of the laboratory's database; empty for one that goes in."""
    if sample.is_simulated:
        return "simulated"
    return "" if sample.summary else "not analysed"


def _worklist_case(sample: Sample, project: str) -> LabCase:
    """As much of a case as a worklist shows. Its name is not yet made anonymous."""
    signed = sample.signed
    return LabCase(
        **vars(identity_of(sample)),
        name=sample.name,
        project=project,
        sample=sample.uuid,
        revision=sample.revision,
        stage=stage_of(sample),
        analysed_by=signed.signer.label if signed else "",
        checked_by=signed.check.signer.label if signed and signed.check else "",
        signed_at=in_utc(signed.time) if signed else "",
        verdict=sample.verdict.value,
        qc=sample.summary.qc.value if sample.summary else "",
    )


def worklist_of(samples: Iterable[Sample], project: str) -> list[LabCase]:
    return [_worklist_case(sample, project) for sample in samples if sample.has_probes]


def record_of(sample: Sample, project: Project) -> tuple[LabCase, ProbePlaces]:
    """With the places of its design. A case with no result serves the worklist and the QC trends alone."""
    summary = sample.summary
    assert summary is not None, "one without is left out"
    family = family_digest(sample.details.family)
    named = [each for each in project.samples.values() if each.details.patient_name or each.details.birth_date]
    relatives = [each for each in named if _are_related(sample, each) or _are_related(each, sample)]
    people = [(each.details.patient_name, each.details.birth_date) for each in (sample, *relatives)]

    def anonymous(text: str) -> str:
        return without_person(text, people)

    design = project.design(sample.design)
    places = probe_places(design, summary)
    is_counted = sample.verdict is not Verdict.NO_RESULT and bool(lab_build(sample))
    history = project.history(sample.id)
    rounded_probes = float(f"{len(design):.2g}")
    case = replace(
        _worklist_case(sample, str(project.path).encode(errors="replace").decode()),
        name=anonymous(sample.name),
        family=family,
        relation=relation_of(sample.details.relation).value,
        recorded_at=in_utc(),
        date=(history[-1].time if history else in_utc())[:10],
        design_name=anonymous(sample.source.design)[:LONGEST_KEY] or f"About {rounded_probes:,.0f} probes",
        metrics={metric.label: float(metric.value) for metric in summary.metrics if math.isfinite(metric.value)},
        sight=sight_of(summary, places) if is_counted else None,
        calls=_lab_calls(sample.findings, anonymous) if is_counted else (),
    )
    return case, places


def _are_related(one: Sample, other: Sample) -> bool:
    """Whether a comment on the one is likely to name the other."""
    own = one.details
    theirs = other.details
    links = {identifier_key(text) for text in (own.mother, own.father, own.matched_normal) if text} - {""}
    is_linked = bool(links) and any(
        identifier_key(name) in links for name in (other.name, theirs.identifier, theirs.patient_id)
    )
    shared = ((own.family, theirs.family), (own.cycle, theirs.cycle), (own.mother, theirs.mother))
    return is_linked or any(text and identifier_key(text) == identifier_key(another) for text, another in shared)


def _lab_calls(findings: Iterable[Finding], anonymous: Callable[[str], str]) -> tuple[LabCall, ...]:
    """The calls, and those that were rejected. Normal copies within a larger change are no variant of their own."""
    return tuple(
        LabCall(
            finding.call.chrom,
            finding.call.start,
            finding.call.end,
            direction=finding.call.direction,
            copies=finding.call.copy_number,
            is_mosaic=finding.call.is_mosaic,
            classification=finding.assessment.classification if finding.is_called else REJECTED,
            inheritance=finding.assessment.inheritance or finding.call.uniparental_code,
            comment=anonymous(finding.assessment.comment),
        )
        for finding in findings
        if finding.state in (FindingState.CALLED, FindingState.REJECTED) and not finding.call.to_normal
    )


def hand_in(project: Project) -> None:
    """Puts each sample whose signatures have changed into the outbox. If the disk refuses, it stays owed."""
    with project.lock, suppress(OSError, ProjectError):
        for sample in [] if project.read_only else project.owed_to_laboratory():
            if not why_left_out(sample):
                current_laboratory().outbox.put_case(*record_of(sample, project))
            project.mark_handed_in(sample.id)
