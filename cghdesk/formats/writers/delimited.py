"""The tables as TSV and CSV."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from cghdesk.formats.writers.exported import Exported
from cghdesk.formats.writers.files import atomic_write
from cghdesk.formats.writers.tables import Row, call_rows, candidate_rows, possible_rows, sample_rows
from cghdesk.formats.writers.text import cell

_EXCEL_UTF_8 = "utf-8-sig"  # Excel reads a CSV as UTF-8 only after a byte order mark


def write_calls(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, call_rows(samples))


def write_samples(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, sample_rows(samples))


def write_candidates(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, candidate_rows(samples))


def write_possible(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, possible_rows(samples))


def write_calls_csv(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, call_rows(samples), ",", _EXCEL_UTF_8)


def write_samples_csv(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, sample_rows(samples), ",", _EXCEL_UTF_8)


def _write(path: Path, rows: Iterable[Row], separator: str = "\t", encoding: str = "utf-8") -> None:
    with atomic_write(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerows([cell(value) if isinstance(value, str) else value for value in row] for row in rows)
