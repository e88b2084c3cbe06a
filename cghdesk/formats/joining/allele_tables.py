"""Samples whose ratios stand in one table, and whose alleles stand in another."""

from dataclasses import replace

import numpy as np

from cghdesk.formats.joining.combining import merge_sources
from cghdesk.formats.tables.keys import find_rows, row_keys
from cghdesk.formats.tables.reading import Reading, SampleValues
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Integers


def join_ratios_and_alleles(first: Reading, second: Reading) -> Reading:
    """The files may come in either order. Markers and samples go by their names."""
    ratios, alleles = (second, first) if first.has_alleles else (first, second)
    if not alleles.has_alleles:
        raise InputError(next(sample.problem for sample in first.samples + second.samples if sample.problem))
    rows = _same_markers(ratios, alleles)
    by_name = {sample.name: sample for sample in alleles.samples}
    samples = [_with_alleles(sample, by_name.pop(sample.name, None), rows) for sample in ratios.samples]
    samples += [SampleValues(name=name, problem="The table of ratios lacks this sample.") for name in by_name]
    return replace(ratios, source=merge_sources(ratios.source, alleles.source), samples=tuple(samples))


def _same_markers(ratios: Reading, alleles: Reading) -> Integers:
    """For each row of the ratios, that of the alleles."""
    if len(ratios.name) == len(alleles.name) and ratios.coordinates and alleles.coordinates:
        in_order = np.array_equal(ratios.name, alleles.name)
        rows = np.arange(len(ratios.name)) if in_order else find_rows(row_keys(ratios.name), row_keys(alleles.name))
        start = alleles.coordinates.start[rows]
        if (rows >= 0).all() and ((start == ratios.coordinates.start) | np.isnan(start)).all():
            return rows
    raise InputError(f"{ratios.source.file} and {alleles.source.file} do not list the same markers.")


def _with_alleles(sample: SampleValues, other: SampleValues | None, rows: Integers) -> SampleValues:
    if sample.problem:
        return sample
    if other is None or other.alleles is None:
        problem = other.problem if other else "The table of allele frequencies lacks this sample."
        return SampleValues(name=sample.name, problem=problem)
    return replace(sample, alleles=other.alleles.take(rows))
