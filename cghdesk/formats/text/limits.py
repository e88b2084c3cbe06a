"""The largest input that is read. Each limit lies well above any real array."""

from cghdesk.model.errors import InputError

MOST_PROBES = 10_000_000
MOST_LINES = MOST_PROBES + 100_000  # leaves room for headers and empty lines
MOST_VALUES = 200_000_000  # rows times columns that are read from one file
MOST_BYTES = 8 * 2**30  # unpacked: ten million full-width Feature Extraction rows
MOST_WORKBOOK_BYTES = 2**30  # unpacked; a workbook is held in memory whole
MOST_WORKBOOK_CELLS = 20_000_000
LONGEST_LINE = 2**20
LONGEST_TEXT = 128  # bytes that are kept of a probe's name


def too_large(limit: int) -> InputError:
    return InputError(f"It is larger than the limit of {limit / 2**30:g} GB, unpacked.")
