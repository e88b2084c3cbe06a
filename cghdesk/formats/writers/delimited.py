"""The tables as TSV and CSV."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from cghdesk.formats.writers.exported import Exported
from cghdesk.formats.writers.files import atomic_write, restoring
from cghdesk.formats.writers.tables import Row, call_rows, candidate_rows, sample_rows
from cghdesk.formats.writers.text import cell


def write_calls(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, call_rows(samples))


def write_samples(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, sample_rows(samples))


def write_candidates(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, candidate_rows(samples))


def samples_beside(path: Path, suffix: str = ".tsv") -> Path:
    """Where an export's samples table goes. Without it, a failed sample would look like one with no calls."""
    return path.parent / f"{path.stem}.samples{suffix}"


def export_tsv(path: Path, samples: Sequence[Exported]) -> None:
    with restoring(samples_beside(path)):
        write_samples(samples_beside(path), samples)
        write_calls(path, samples)


def export_csv(path: Path, samples: Sequence[Exported]) -> None:
    # Excel reads a CSV as UTF-8 only after a byte order mark.
    with restoring(samples_beside(path, ".csv")):
        _write(samples_beside(path, ".csv"), sample_rows(samples), ",", "utf-8-sig")
        _write(path, call_rows(samples), ",", "utf-8-sig")


def _write(path: Path, rows: Iterable[Row], separator: str = "\t", encoding: str = "utf-8") -> None:
    with atomic_write(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerows([cell(value) if isinstance(value, str) else value for value in row] for row in rows)
