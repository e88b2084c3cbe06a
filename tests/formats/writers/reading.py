"""Exports made and read back."""

import csv

import pandas as pd

from cghdesk.formats.writers import EXPORTS, Exported
from tests.model.cases import HG19


def exported(case, result=None, genome=HG19, design=None):
    return Exported(case, genome, lambda: result, lambda: design)


CALL_FORMATS = [name for name, kind in EXPORTS.items() if not kind.can_hold]


def export(folder, format, *samples):
    """The samples may be bare cases."""
    folder.mkdir(exist_ok=True)
    path = folder / f"out{EXPORTS[format].suffix}"
    samples = [one if isinstance(one, Exported) else exported(one) for one in samples]
    EXPORTS[format].write(path, samples)
    if beside := EXPORTS[format].samples_table:
        beside.write(beside.path_beside(path), samples)
    return path


def rows_of(path, sheet="Calls"):
    if path.suffix == ".xlsx":
        header, *rows = pd.read_excel(
            path, sheet, header=None, dtype=object, na_filter=False, engine="calamine"
        ).to_numpy()
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t")
    return [dict(zip(header, row, strict=True)) for row in rows]


def lines_of(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def all_said(folder):
    """Everything in the files of an export."""
    return "".join(
        str(rows_of(path) + rows_of(path, "Samples")) if path.suffix == ".xlsx" else path.read_text("utf-8")
        for path in sorted(folder.iterdir())
    )


def samples_beside(path, suffix=".tsv"):
    return path.with_name(f"{path.stem}.samples{suffix}")
