"""Tells the files that these writers make, in any version, from a user's files of the same name."""

import codecs
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from cghdesk.formats.writers.alleles import ALLELE_COLUMNS
from cghdesk.formats.writers.probes import PROBE_COLUMNS
from cghdesk.formats.writers.seg import SEGMENT_COLUMNS
from cghdesk.formats.writers.tables import CANDIDATE_COLUMNS, PERSONAL_COLUMNS, POSSIBLE_COLUMNS, SAMPLE_COLUMNS
from cghdesk.formats.writers.track_names import TRACK_NAME

_HEAD_BYTES = 4096
_FEWEST_COLUMNS = len(SEGMENT_COLUMNS)
# The calls' columns are those of the possible calls without the last.
_TABLE_COLUMNS = (
    POSSIBLE_COLUMNS,
    (*SAMPLE_COLUMNS, *PERSONAL_COLUMNS),
    CANDIDATE_COLUMNS,
    SEGMENT_COLUMNS,
    PROBE_COLUMNS,
    ALLELE_COLUMNS,
)
_TRACK = r"track (?:itemRgb=On|type=bedGraph color=\S+ altColor=\S+)"
_BEGINNINGS = (
    rf'{_TRACK} name="{TRACK_NAME}" description="[^" ]*: ',
    rf'{_TRACK} name="([^"]*)" description="\1: ',  # of version 0.1.0
    r"##fileformat=\S+\n##source=cghdesk ",
    # A report, whose creator Qt writes in UTF-16.
    r"%PDF-(?s:.*?)/Creator \(..\0c\0g\0h\0d\0e\0s\0k\0 ",
)
_OTHER_BEGINNINGS = re.compile("|".join(_BEGINNINGS).encode())


def is_own_output(path: Path) -> bool:
    """False for a table to which somebody has added a column, and for a file that cannot be read."""
    with suppress(OSError, KeyError, zipfile.BadZipFile):
        if zipfile.is_zipfile(path):
            return _is_own_workbook(path)
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
        return bool(_OTHER_BEGINNINGS.match(head)) or _is_own_header(head.partition(b"\n")[0])
    return False


def _is_own_header(line: bytes) -> bool:
    """New columns follow the old ones, so an earlier version's header is the beginning of today's."""
    titles = tuple(re.split("[\t,]", line.decode(errors="replace")))
    return len(titles) >= _FEWEST_COLUMNS and any(columns[: len(titles)] == titles for columns in _TABLE_COLUMNS)


def _is_own_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive, archive.open("xl/workbook.xml") as workbook:
        return re.findall(rb'<sheet name="([^"]*)"', workbook.read(_HEAD_BYTES)) == [b"Calls", b"Samples"]
