"""Reads the files of an import item, and joins them into its samples."""

from dataclasses import replace
from pathlib import Path

from cghdesk.formats.arrays.registry import open_reader
from cghdesk.formats.joining import combining
from cghdesk.formats.joining.assembly import assemble
from cghdesk.formats.joining.probe_map import join_table
from cghdesk.formats.tables.positions import PositionUnit
from cghdesk.formats.tables.reader import NO_VALUES, ReadOptions
from cghdesk.formats.tables.reading import OTHER_DYE, Reading, SampleValues
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import build_name, find_genome
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.settings import Stored
from cghdesk.workflow.importing.checksums import checksums_of, file_checksum
from cghdesk.workflow.importing.items import Imported, ImportItem, PositionTable, Refused

# Shares of the time, for the progress bar.
_READING_SHARE = 0.9  # of an item; the rest is sorting
_PARSING_SHARE = 0.85  # of a file; the rest is its checksum


def load(item: ImportItem, progress: Progress = silent) -> list[Imported | Refused]:
    """Every sample of an item. It raises nothing but Cancelled."""
    try:
        with errors_name_file(item.path):
            return _load_samples(item, progress)
    except InputError as error:
        # No sample comes of it, so the bar does not advance; but the checksum of a large file can be cancelled.
        return [Refused.of_files(item.label, str(error), item.paths, portion(progress, 0, 0))]


def _load_samples(item: ImportItem, progress: Progress) -> list[Imported | Refused]:
    settings = _sample_settings(item)
    reading = _read_item(item, portion(progress, 0, _READING_SHARE))
    combining.refuse_single_channel(reading)
    build = reading.source.build
    genome = _choose_genome(item, build)
    if item.probe_map and genome and not build:
        build = genome.name  # a probe map that names no build is of the stated one
    checksums = checksums_of(item.paths, portion(progress, _READING_SHARE, _READING_SHARE))
    reading = replace(reading, source=replace(reading.source, build=build, input_checksums=checksums))

    progress(_READING_SHARE, f"Sorting the probes of {item.path.name}")
    outcomes: list[Imported | Refused] = []
    for sample, probes in assemble(reading, genome):
        name = _sample_name(item, sample, is_one_of_many=len(reading.samples) > 1)
        if probes is None:
            outcomes.append(Refused(name, f"{item.path.name}: {sample.problem}", checksums, item.paths))
        else:
            outcomes.append(Imported(name, probes, dict(settings), item.genome or build))
    progress(1, f"Read {item.path.name}")
    return outcomes


def _sample_settings(item: ImportItem) -> Stored:
    """The item's own. In a dye swap, the test dye of the second array also tells that of the first."""
    if item.setting("test_dye") == "auto" and item.swapped:
        swapped_dye = item.swapped.setting("test_dye")
        if swapped_dye != "auto":
            return {**item.settings, "import.test_dye": OTHER_DYE[swapped_dye]}
    return item.settings


def _sample_name(item: ImportItem, sample: SampleValues, *, is_one_of_many: bool) -> str:
    if is_one_of_many:
        return f"{item.name} {sample.name}".strip() or item.label
    return item.name or sample.name or item.label


def _choose_genome(item: ImportItem, build: str) -> Genome | None:
    """The stated genome, which must be of the positions' build; or else the genome of that build."""
    genome = find_genome(item.genome or build)
    stated = genome.name if genome else build_name(item.genome)
    if item.genome and build and stated != build:
        remedy = "a probe map of that build" if item.probe_map else "a probe map that moves the probes"
        raise InputError(f"Its positions are of {build}, not of {Path(stated).name}. Choose {build}, or give {remedy}.")
    return genome


def _read_item(item: ImportItem, progress: Progress) -> Reading:
    """One array or table, or two arrays joined into one sample."""
    other = item.swapped or item.reference
    if other is None:
        return _read_array(item, progress)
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
    second = _read_array(other, portion(progress, 0.5, 1))
    if item.swapped:
        return combining.join_dye_swap(first, second)
    return combining.join_test_and_reference(first, test_dye, second, reference_dye)


def _read_array(item: ImportItem, progress: Progress) -> Reading:
    """One hybridization, from its one or two files of values and its tables of positions."""
    value_paths = [item.path, item.partner] if item.partner else [item.path]
    tables = item.position_tables
    file_count = len(value_paths) + len(tables)
    portions = (portion(progress, done / file_count, (done + 1) / file_count) for done in range(file_count))
    options = item.options
    readings = [_read_values(path, options, next(portions)) for path in value_paths]
    for table in tables:
        # The stated unit is that of the file's own positions, if it has any.
        unit = options.position_unit if readings[0].coordinates is None else PositionUnit.AUTO
        table_options = ReadOptions(position_unit=unit, chromosome=options.chromosome)
        positions = _read_position_table(table, table_options, next(portions))
        with errors_name_file(item.path):
            readings = [join_table(reading, positions, replace_positions=table.is_probe_map) for reading in readings]
    if not item.partner:
        return readings[0]
    with errors_name_file(item.path):
        return combining.join_partner_files(*readings)


def _read_values(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    with errors_name_file(path):
        reader = open_reader(path, options)
        if not reader.has_values:
            raise InputError(reader.problem() or NO_VALUES)
        reading = reader.read(options, portion(progress, 0, _PARSING_SHARE))
        checksum = file_checksum(path, portion(progress, _PARSING_SHARE, 1))
        return replace(reading, source=replace(reading.source, checksum=checksum))


def _read_position_table(table: PositionTable, options: ReadOptions, progress: Progress) -> Reading:
    with errors_name_file(table.path):
        reading = open_reader(table.path, options).read(options, progress)
        if table.is_probe_map and reading.coordinates is None and reading.probe_gc is None:
            raise InputError("It gives no positions, so it cannot serve as a probe map.")
        return reading
