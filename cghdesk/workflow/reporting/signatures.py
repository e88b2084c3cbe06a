"""What a report says of its signatures: at its head, in its footer and at the end of its first page."""

from collections.abc import Sequence

from cghdesk.model.history import now
from cghdesk.model.reports import Signatures
from cghdesk.model.samples import Sample
from cghdesk.workflow.reporting.material import time_text

NOT_AUTHORISED = "NOT AUTHORISED"
_AWAITING_CHECK = f"{NOT_AUTHORISED}, awaiting the second signature"
_CHECKER = "checked by"


def status_of(sample: Sample) -> str:
    status = [f"AMENDED REPORT, version {sample.version}"] if sample.earlier_versions else []
    if not sample.is_authorised:
        status.append(_AWAITING_CHECK if sample.signed else "DRAFT, not signed off")
    return ". ".join(status)


def footer_mark(sample: Sample) -> str:
    """For every page."""
    if sample.is_authorised:
        return ""
    return NOT_AUTHORISED if sample.signed else "DRAFT"


def without_checker(roles: Sequence[str]) -> tuple[str, ...]:
    """A checker who has signed here needs no line to sign by hand."""
    return tuple(role for role in roles if role.casefold().strip(":") != _CHECKER)


def signatures_of(sample: Sample, roles: Sequence[str]) -> Signatures:
    signed = sample.signed
    if signed is None:
        return Signatures(f"Not signed off. This draft was made on {time_text(now())}.", ())
    check = signed.check
    has_two = signed.needs_check or check is not None
    lines = [f"{'Analysed' if has_two else 'Signed off'} by {signed.analyst} on {time_text(signed.time)}."]
    if signed.note and not sample.has_private_notes:
        lines.append(f"Note: {signed.note}")
    if check:
        lines.append(f"Checked and authorised by {check.checker} on {time_text(check.time)}.")
    if check and check.note and not sample.has_private_notes:
        lines.append(f"Checker's note: {check.note}")
    return Signatures("\n".join(lines), without_checker(roles) if has_two else tuple(roles))
