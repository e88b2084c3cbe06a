"""Refuses a table that is past a limit before its values fill the memory.

What has been read foretells the whole, but a forecast can be wrong. So at first it decides only whether the lines are
counted ahead, which takes no memory. The count decides, unless the file is packed and would take long to unpack: then
a long first part that foretells far too much is enough.
"""

from dataclasses import replace

import numpy as np

from cghdesk.formats.text import limits
from cghdesk.formats.text.failures import TooLargeError
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.rows import RowCollector
from cghdesk.model.progress import Progress, portion

_SUSPECT_SHARE = 0.5  # of a limit; a file that is forecast to pass this is counted
_SMALL_FILE_BYTES = 2**20  # on the disk. An unpacker reads ahead, so a smaller file gives no useful forecast.
# A first part is long once it has either size, which takes up to a second to unpack.
_LONG_PACKED_BYTES = 2**21
_LONG_UNPACKED_BYTES = 2**26
_FAR_PAST = 1.25  # times a limit. The rows of one table do not differ so much in length from its start to its end.


class _Share:
    """Passes progress on, and keeps the share of the file that has been read."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.read = 0.0

    def __call__(self, done: float, step: str) -> None:
        self.read = done
        self._progress(done, step)


def collect_within_limits(file: TextFile, collector: RowCollector, progress: Progress) -> None:
    """Gives the collector every line of the file."""
    share = _Share(progress)
    bytes_read = 0
    is_counted = False
    for data in file.blocks(share):
        collector.add(data)
        bytes_read += len(data)
        share_of_limit = max(collector.line_count / collector.most_lines, bytes_read / limits.MOST_BYTES)
        is_suspect = file.size < _SMALL_FILE_BYTES or share_of_limit > _SUSPECT_SHARE * share.read
        if is_suspect and not is_counted:
            # The bar stands still meanwhile, but the count can be cancelled.
            _count_ahead(file, collector, portion(progress, share.read, share.read))
            is_counted = True


def _count_ahead(file: TextFile, collector: RowCollector, progress: Progress) -> None:
    share = _Share(progress)
    line_count = bytes_read = 0
    for data in file.blocks(share):
        line_count += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
        line_count += not data.endswith(b"\n")
        bytes_read += len(data)
        collector.check_line_count(line_count)
        bytes_on_disk = share.read * file.size
        is_packed = bytes_read > 2 * bytes_on_disk > 0
        if is_packed and (bytes_on_disk > _LONG_PACKED_BYTES or bytes_read > _LONG_UNPACKED_BYTES):
            _check_forecast(collector, lines=line_count / share.read, size=bytes_read / share.read)
    if line_count - collector.lines_above > limits.MOST_PROBES and not collector.is_stacked:
        # Only splitting the lines tells probes from comments and empty lines.
        row_counter = replace(collector, numbers=[], texts=[], locus=None, sequence=None)
        for data in file.blocks(progress):
            row_counter.add(data)


def _check_forecast(collector: RowCollector, lines: float, size: float) -> None:
    try:
        collector.check_line_count(round(lines / _FAR_PAST))
        if size / _FAR_PAST > limits.MOST_BYTES:
            raise limits.too_large(limits.MOST_BYTES)
    except TooLargeError as error:
        raise TooLargeError(f"{error} That is judged by its first part; unpack it for an exact count.") from error
