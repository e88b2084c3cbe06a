"""A sample's name and details, its sign-off, and reopening."""

from dataclasses import replace

from cghdesk.model.errors import ProjectError
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import now
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Details, Sample, SignOff
from cghdesk.storage.store import Project
from cghdesk.workflow.cases import Cohort


def describe(project: Project, key: int, name: str, details: Details) -> None:
    with project.lock:
        sample, name = project.unlocked(key), name.strip()
        if not name or any(other.name == name and other.id != key for other in project.samples.values()):
            raise ProjectError("A sample needs a name that no other sample of the project has.")
        before, after = {"name": sample.name} | vars(sample.details), {"name": name} | vars(details)
        if changes := [f"{field} '{before[field]}' → '{new}'" for field, new in after.items() if new != before[field]]:
            project.update(replace(sample, name=name, details=details), f"Changed {'; '.join(changes)}")


def obstacle(sample: Sample) -> str:
    """Why the sample cannot be signed off; empty when it can."""
    if sample.summary is None:
        return "It has no result."
    if sample.summary.has_flag(FlagKind.DYE_ASSUMED):
        return "The test dye was assumed. State it in the method panel first."
    return ""


def concerns(sample: Sample) -> list[str]:
    """What the analyst must answer in a note before signing."""
    if sample.summary is None:
        return []
    found = [f"{metric.label}: {metric.qc}" for metric in sample.summary.metrics if metric.qc is not QcStatus.PASS]
    found += [flag.title for flag in sample.summary.flags if flag.qc is not QcStatus.PASS]
    open_states = {"possible": "Possible mosaic", "lapsed": "Edited call no longer made"}
    return found + [f"{open_states[f.state]} at {f.call.locus}" for f in sample.findings if f.state in open_states]


def sign_off(project: Project, seen: Sample, analyst: str, note: str = "") -> None:
    """Signs the sample only as the analyst saw it."""
    with project.lock:
        sample, analyst, note = project.unlocked(seen.id), analyst.strip(), note.strip()
        cause = obstacle(sample)
        if sample != seen:
            cause = "It has changed since it was shown."
        elif not cause and not analyst:
            cause = "The analyst's name is missing."
        elif not cause and concerns(sample) and not note:
            cause = f"Write a note on: {'; '.join(concerns(sample))}."
        if cause:
            raise ProjectError(f"{sample.name} cannot be signed off. {cause}")
        case = Cohort(project.samples, sample.genome).case(sample)
        signed = SignOff(
            analyst=analyst,
            time=now(),
            note=note,
            verdict=sample.verdict,
            outcome=sample.outcome,
            iscn=case.iscn,
            annotations=case.annotations,
        )
        project.update(
            replace(sample, signed=signed), ". ".join(filter(None, [f"Signed off by {analyst}", case.iscn, note]))
        )


def reopen(project: Project, key: int, reason: str) -> None:
    with project.lock:
        sample = project.sample(key)
        if not reason.strip():
            raise ProjectError("Reopening needs a reason.")
        if sample.signed:
            project.update(replace(sample, signed=None), f"Reopened: {reason.strip()}")
