"""A call's allele-specific copies in words, for the tables and plots that show them."""

from cghdesk.model.calls import Call


def copies_by_parent(call: Call) -> str:
    """2+1. Empty where the alleles do not tell, and where no copy is left."""
    if not call.copy_number or call.minor_copies is None or not call.has_ratio:
        return ""
    return f"{call.copy_number - call.minor_copies}+{call.minor_copies}"


def with_copies_by_parent(copies: str, call: Call) -> str:
    """3 (2+1). A single copy needs no more words."""
    by_parent = copies_by_parent(call)
    return f"{copies} ({by_parent})" if by_parent and call.copy_number != 1 else copies
