"""Keeps what users typed as text, whatever program opens the file."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?")
# A spreadsheet set to another separator starts a new cell there.
_INNER_FORMULA = re.compile(r'(?<=[;,])(?="*[=+\-@])')


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def cell(text: str) -> str:
    """For a delimited table. A leading apostrophe stops a spreadsheet from running the text as a formula."""
    text = _INNER_FORMULA.sub(" ", one_line(text))
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def bare_cell(text: str) -> str:
    """For a table whose readers know no quoting, and take a leading # for a comment."""
    text = cell(text).replace('"', "'")
    return f"'{text}" if text.lstrip().startswith("#") else text


def word(text: str) -> str:
    """For a genome browser, which splits at spaces and shows names as HTML."""
    return re.sub(r"^[+-]|[^\w.+-]", "_", text)


def phrase(text: str) -> str:
    """For a quoted value in a header line."""
    return re.sub(r'["\\<>&]', "_", one_line(text))
