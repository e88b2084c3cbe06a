"""The largest input that is read. Each limit lies well above any real array."""

from dataclasses import dataclass

from cghdesk.formats.text.failures import TooLargeError

MOST_PROBES = 10_000_000
MOST_LINES = MOST_PROBES + 100_000  # leaves room for headers and empty lines
MOST_COLUMNS = 5_000
MOST_VALUES = 200_000_000  # the lines below the header times the columns that are read
MOST_BYTES = 8 * 2**30  # unpacked: ten million full-width Feature Extraction rows
MOST_WORKBOOK_BYTES = 2**30  # unpacked; a workbook is held in memory whole
MOST_WORKBOOK_CELLS = 20_000_000  # of all its sheets, each from A1 to its last row and column
LONGEST_LINE = 2**20
LONGEST_TEXT = 128  # bytes that are kept of a probe's name


@dataclass(frozen=True, kw_only=True)
class TextLimits:
    """The limits for one kind of text file, in unpacked bytes."""

    most_bytes: int
    longest_line: int
    sample_bytes: int  # the encoding and the line ends of a smaller file are judged from all of it


ARRAY_TEXT = TextLimits(most_bytes=MOST_BYTES, longest_line=LONGEST_LINE, sample_bytes=2**21)  # any sample sheet


def too_large(limit: int) -> TooLargeError:
    return TooLargeError(f"It is larger than the limit of {limit / 2**30:g} GB, unpacked.")


def line_too_long(limit: int) -> TooLargeError:
    return TooLargeError(f"It has a line longer than the limit of {limit // 2**20} MB.")


def too_many_probes() -> TooLargeError:
    return TooLargeError(f"It is past the limit of {MOST_PROBES:,} probes a file.")


def too_many_lines() -> TooLargeError:
    return TooLargeError(f"It is past the limit of {MOST_PROBES:,} probes, or {MOST_LINES:,} lines, a file.")


def too_many_values() -> TooLargeError:
    return TooLargeError(f"It is past the limit of {MOST_VALUES:,} values a file. Split its samples among files.")


def too_many_columns(count: int) -> TooLargeError:
    return TooLargeError(f"It has {count:,} columns, past the limit of {MOST_COLUMNS:,} columns a file.")


def too_many_samples(count: int) -> TooLargeError:
    return TooLargeError(f"It has {count:,} samples, past the limit of {MOST_COLUMNS:,} samples a file.")


def check_columns(cells: tuple[str, ...]) -> None:
    """Empty cells at the end do not count: a spreadsheet pads every line to the longest."""
    if any(cells[MOST_COLUMNS:]):
        raise too_many_columns(max(number for number, cell in enumerate(cells, 1) if cell))
