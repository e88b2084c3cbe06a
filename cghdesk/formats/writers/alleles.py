"""One sample's markers with their alleles. Genotypes identify a person, so no other export holds them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.writers.exported import Exported, only_sample
from cghdesk.formats.writers.files import write_lines
from cghdesk.formats.writers.probes import CHUNK
from cghdesk.formats.writers.text import bare_cell
from cghdesk.model.errors import ExportError

ALLELE_COLUMNS = ("chrom", "position", "marker", "log2", "baf", "genotype")
_GENOTYPES = np.array(["AA", "AB", "BB", "NC"])  # no call is -1, and so the last


def allele_columns(exported: Exported) -> dict[str, NDArray[Any]]:
    result = exported.result()
    if result is None or result.genotype is None:
        raise ExportError(f"{exported.sample.name} has no alleles to export.")
    positions = result.positions
    columns = (
        np.repeat(positions.chromosomes, np.diff(positions.offsets)),
        positions.start + 1,
        np.strings.decode(exported.design().name[result.spot], errors="replace"),
        result.final,
        np.full(len(positions), np.nan) if result.allele_share is None else result.allele_share,
        _GENOTYPES[result.genotype],
    )
    return dict(zip(ALLELE_COLUMNS, columns, strict=True))


def write_alleles(path: Path, samples: Sequence[Exported]) -> None:
    write_lines(path, _chunks(allele_columns(only_sample(samples, "allele"))))


def _chunks(columns: dict[str, NDArray[Any]]) -> Iterator[str]:
    yield "\t".join(columns)
    for first in range(0, len(columns["chrom"]), CHUNK):
        rows = zip(*(column[first : first + CHUNK].tolist() for column in columns.values()), strict=True)
        yield "\n".join(
            f"{chrom}\t{position}\t{bare_cell(marker)}\t{log2:.4f}\t{baf:.4f}\t{genotype}"
            for chrom, position, marker, log2, baf, genotype in rows
        )
