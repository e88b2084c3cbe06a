"""Whether the laboratory asks for one signature or two."""

from dataclasses import dataclass

from cghdesk.workflow.laboratory.own_files import read_own, save_own

_FILE = "signatures.json"


@dataclass(frozen=True, kw_only=True)
class SignaturePolicy:
    """The fields' names are stored."""

    needs_check: bool = False


def current_signature_policy() -> SignaturePolicy:
    return read_own(_FILE, SignaturePolicy, SignaturePolicy(), "Save it again under Laboratory, Signatures.")


def save_signature_policy(policy: SignaturePolicy) -> None:
    """Samples that are already signed keep the policy that they were signed under."""
    save_own(_FILE, policy)
