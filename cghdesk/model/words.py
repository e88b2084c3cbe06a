"""Counts, lists and capitals, in English."""

from collections.abc import Sequence

LONGEST_KEY = 200  # characters; a database cannot index a text of any length


def counted(number: int, noun: str) -> str:
    """1 sample, 1,200 samples."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def first_few(names: Sequence[str], most: int) -> str:
    """a, b and 3 more."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def with_capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone, such as those of a gene's symbol."""
    return text[:1].upper() + text[1:]


def identifier_key(identifier: str) -> str:
    """The same for 24-0117 A and 24-0117a. It is empty for a word that only says that there is none."""
    key = "".join(identifier.split()).casefold()[:LONGEST_KEY]
    return "" if key.strip("-.?0") in ("", "na", "n/a", "none", "unknown") else key
