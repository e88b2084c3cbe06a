"""Reads the files of an import item, and joins them to each other."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cghdesk.formats.arrays.registry import open_reader
from cghdesk.formats.joining import combining
from cghdesk.formats.joining.allele_tables import join_ratios_and_alleles
from cghdesk.formats.joining.dye_swap import join_dye_swap
from cghdesk.formats.joining.probe_map import join_table
from cghdesk.formats.tables.positions import PositionUnit
from cghdesk.formats.tables.reader import NO_VALUES, Reader, ReadOptions
from cghdesk.formats.tables.reading import OTHER_DYE, Reading, SampleValues
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, portion
from cghdesk.workflow.importing.checksums import known_checksum
from cghdesk.workflow.importing.items import ImportItem, PositionTable
from cghdesk.workflow.importing.row_samples import refuse_unread_column

_PARSING_SHARE = 0.85  # of the time for a file; the rest is its checksum


def read_item(item: ImportItem, progress: Progress) -> Iterator[Reading | SampleValues]:
    """Each table of a file, or two arrays joined into one sample."""
    if other := item.swapped or item.reference:
        if item.sheet:
            refuse_unread_column(item, open_reader(item.path, item.options))
        yield _read_two_arrays(item, other, progress)
    elif item.partner:
        yield _read_array(item, progress)
    else:
        reader = open_reader(item.path, item.options)
        if item.sheet:
            refuse_unread_column(item, reader)
        _require_values(reader)
        share = 1 / (1 + len(item.position_tables))
        tables = _read_position_tables(item, reader.has_positions, portion(progress, 0, 1 - share))
        checksum = ""
        for reading in reader.read_each(item.options, portion(progress, 1 - share, 1)):
            if isinstance(reading, Reading):
                checksum = checksum or known_checksum(item.path, portion(progress, 1, 1))
                reading = _join_tables(replace(reading, source=replace(reading.source, checksum=checksum)), tables)
            yield reading


def _read_two_arrays(item: ImportItem, other: ImportItem, progress: Progress) -> Reading:
    if (item.swapped and item.reference) or other.swapped or other.reference:
        raise InputError("A sample is made of two arrays at most: a dye swap, or a pair of channels.")
    test_dye, reference_dye = (dye.lower() for dye in item.dyes)
    if item.reference and not (test_dye in OTHER_DYE and reference_dye in OTHER_DYE):
        raise InputError("To pair channels from two arrays, state the dye of each: Cy5 or Cy3.")
    other = replace(
        other,
        settings={**item.settings, **other.settings},
        probe_map=item.probe_map or other.probe_map,
        companions=other.companions or item.companions,
    )
    first = _read_array(item, portion(progress, 0, 0.5))
    combining.refuse_alleles(first)
    second = _read_array(other, portion(progress, 0.5, 1))
    combining.refuse_alleles(second)
    if item.swapped:
        return join_dye_swap(first, second)
    return combining.join_test_and_reference(first, test_dye, second, reference_dye)


def _read_array(item: ImportItem, progress: Progress) -> Reading:
    """One hybridization, from its one or two files of values and its tables of positions."""
    value_paths = [item.path, item.partner] if item.partner else [item.path]
    share = len(value_paths) / (len(value_paths) + len(item.position_tables))
    each = share / len(value_paths)
    readings = [
        _read_values(path, item.options, portion(progress, index * each, (index + 1) * each))
        for index, path in enumerate(value_paths)
    ]
    tables = _read_position_tables(item, readings[0].coordinates is not None, portion(progress, share, 1))
    with errors_name_file(item.path):
        readings = [_as_one_sample(_join_tables(reading, tables)) for reading in readings]
        if not item.partner:
            return readings[0]
        has_channels = any(sample.channels for sample in readings[0].samples)
        return combining.join_partner_files(*readings) if has_channels else join_ratios_and_alleles(*readings)


def _as_one_sample(reading: Reading) -> Reading:
    """A sample's own facts and flags must outlast its joining to another array."""
    return replace(reading, source=reading.source_of(reading.samples[0])) if len(reading.samples) == 1 else reading


def _read_position_tables(
    item: ImportItem, has_own_positions: bool, progress: Progress
) -> list[tuple[PositionTable, Reading]]:
    # The stated unit is that of the file's own positions, if it has any.
    unit = PositionUnit.AUTO if has_own_positions else item.options.position_unit
    options = ReadOptions(position_unit=unit, chromosome=item.options.chromosome)
    tables = item.position_tables
    return [
        (table, _read_position_table(table, options, portion(progress, done / len(tables), (done + 1) / len(tables))))
        for done, table in enumerate(tables)
    ]


def _join_tables(reading: Reading, tables: list[tuple[PositionTable, Reading]]) -> Reading:
    if reading.own_table:
        reading = join_table(reading, reading.own_table, replace_positions=False)
    for table, positions in tables:
        reading = join_table(reading, positions, replace_positions=table.is_probe_map)
    return reading


def _require_values(reader: Reader) -> None:
    if not reader.has_values:
        raise InputError(reader.problem() or NO_VALUES)


def _read_values(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    with errors_name_file(path):
        reader = open_reader(path, options)
        _require_values(reader)
        reading = reader.read(options, portion(progress, 0, _PARSING_SHARE))
        checksum = known_checksum(path, portion(progress, _PARSING_SHARE, 1))
        return replace(reading, source=replace(reading.source, checksum=checksum))


def _read_position_table(table: PositionTable, options: ReadOptions, progress: Progress) -> Reading:
    with errors_name_file(table.path):
        reading = open_reader(table.path, options).read(options, progress)
        if table.is_probe_map and reading.coordinates is None and reading.probe_gc is None:
            raise InputError("It gives no positions, so it cannot serve as a probe map.")
        return reading
