"""The Gold Standard variants of the Database of Genomic Variants (MacDonald et al. 2014), as GFF3."""

import re
from pathlib import Path
from typing import NamedTuple

from cghdesk.formats.annotation.sources import NewTable, bad_line, provider_lines
from cghdesk.genome.build import provider_chromosome
from cghdesk.model.progress import Progress

VARIANT = re.compile(r"(?:[^\t]*\t){8}.*variant_sub_type=.*")
_LEAST_FREQUENCY = 0.01  # rarer variants are no evidence that a change is benign
_ATTRIBUTES_COLUMN = 8
_TYPES = ("gain", "loss")  # as a pack spells them


class _Variant(NamedTuple):
    """A row of the table `common_cnvs`."""

    chrom: str | None
    start: int
    end: int
    id: str
    type: str
    frequency: float | None
    samples_tested: int | None


def read_variants(path: Path, progress: Progress) -> list[NewTable]:
    """The common variants, by their inner limits. The file gives each variant three lines: its core and two flanks."""
    common = {}
    uncounted = set()
    for number, line in provider_lines(path, progress):
        if line.startswith("#"):
            continue
        try:
            variant = _parse_variant(line)
        except (IndexError, KeyError, ValueError) as error:
            raise bad_line(path, number, "a DGV Gold Standard variant") from error
        if variant.frequency is None:
            uncounted.add(variant.id)
        elif variant.frequency >= _LEAST_FREQUENCY and _is_placed_gain_or_loss(variant):
            common[variant.id] = variant._replace(frequency=round(variant.frequency, 6))
    note = f"Variants left out, having no frequency or sample count: {len(uncounted):,}." if uncounted else ""
    return [NewTable("common_cnvs", _Variant._fields, list(common.values()), note=note)]


def _parse_variant(line: str) -> _Variant:
    """It has a frequency only together with the count of samples tested."""
    cells = line.split("\t")
    attributes = {}
    for attribute in cells[_ATTRIBUTES_COLUMN].split(";"):
        name, _, value = attribute.partition("=")
        attributes[name] = value
    # The files for hg19 and hg38 spell this differently.
    tested = attributes.get("num_unique_samples_tested") or attributes.get("Number_of_unique_samples_tested")
    percent = attributes.get("Frequency")
    return _Variant(
        chrom=provider_chromosome(cells[0]),
        start=max(int(attributes["inner_start"]) - 1, 0),
        end=int(attributes["inner_end"]),
        id=attributes["ID"],
        type=attributes["variant_sub_type"].lower(),
        frequency=float(percent.removesuffix("%")) / 100 if percent and tested else None,
        samples_tested=int(tested) if percent and tested else None,
    )


def _is_placed_gain_or_loss(variant: _Variant) -> bool:
    return variant.chrom is not None and variant.start < variant.end and variant.type in _TYPES
