"""A call's allele-specific copies in words, for the tables and plots that show them."""

from cghdesk.model.calls import Call


def copies_by_parent(call: Call) -> str:
    """2+1. Empty without ratios, where no copies were counted."""
    return call.copies_by_parent if call.has_ratio else ""


def with_copies_by_parent(copies: str, call: Call) -> str:
    """3 (2+1). A single copy needs no more words."""
    by_parent = copies_by_parent(call)
    return f"{copies} ({by_parent})" if by_parent and call.copy_number != 1 else copies
