"""The import use case: plan what to read, look at a file's head, and load its samples."""

from dataclasses import dataclass, replace
from pathlib import Path

from cghdesk.formats.arrays.registry import open_reader
from cghdesk.formats.joining import combining
from cghdesk.formats.joining.assembly import assemble
from cghdesk.formats.joining.probe_map import joined
from cghdesk.formats.tables.plain import PlainTable
from cghdesk.formats.tables.reading import OTHER_DYE, Options, Reading, TableLayout
from cghdesk.formats.tables.roles import ROLES
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import build_name, find_genome
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.workflow.importing.items import Imported, ImportItem, Refused, dye_swap, pair_channels
from cghdesk.workflow.importing.planning import NO_VALUES, plan_import

__all__ = [
    "ROLES", "ImportItem", "Imported", "Preview", "Refused", "TableLayout", "TablePreview",
    "dye_swap", "load", "pair_channels", "peek", "plan_import",
]  # fmt: skip

_PREVIEW_ROWS = 50
_ONE_CHANNEL = "It holds only one channel. Import the array's 532 and 635 files together."


@dataclass(frozen=True)
class TablePreview:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    layout: TableLayout
    certain: bool  # nothing needs asking
    problem: str  # why it cannot be read with this layout


@dataclass(frozen=True)
class Preview:
    format: str
    design: str
    build: str
    usual_test_dye: str | None  # None where there is no dye to ask for
    needs_positions: bool
    table: TablePreview | None
    needs_scale: bool = False  # a GEO table that does not say what its values are: state import.value_scale


def peek(item: ImportItem) -> Preview:
    """What the file's first lines say."""
    with errors_name_file(item.path):
        reader = open_reader(item.path, item.options)
        build, placed = reader.source.build, reader.has_positions
        for path, move in _tables(item):
            with errors_name_file(path):
                table = open_reader(path, Options())
            if table.has_positions and (move or not placed):
                build, placed = table.source.build or ("" if move else build), True
        return Preview(
            reader.format,
            reader.source.design,
            build,
            None if item.reference else reader.source.usual_test_dye,
            not placed,
            _table_preview(reader) if type(reader) is PlainTable else None,
            reader.needs_scale and item.options.value_scale == "auto",
        )


def _table_preview(reader: PlainTable) -> TablePreview:
    table, (layout, certain) = reader.table, reader.proposal()
    width = len(table.titles)
    rows = tuple((*cells, *[""] * width)[:width] for cells in table.rows[:_PREVIEW_ROWS])
    problem = reader.problem() or (reader.scale_problem(layout) if reader.has_values else NO_VALUES)
    return TablePreview(tuple(map(table.title, range(width))), rows, layout, certain and not problem, problem)


def load(item: ImportItem, progress: Progress = silent) -> list[Imported | Refused]:
    """Every sample of an item. It raises nothing but Cancelled."""
    try:
        with errors_name_file(item.path):
            return _load(item, progress)
    except InputError as error:
        return [Refused(item.label, str(error))]


def _load(item: ImportItem, progress: Progress) -> list[Imported | Refused]:
    settings = dict(item.settings)
    item.setting("test_dye")
    reading = _combined(item, portion(progress, 0, 0.9))
    if item.swapped and item.setting("test_dye") == "auto" and item.swapped.setting("test_dye") != "auto":
        settings["import.test_dye"] = OTHER_DYE[item.swapped.setting("test_dye")]
    if any(len(sample.channels) == 1 for sample in reading.samples):
        raise InputError(_ONE_CHANNEL)
    genome = _genome(item, reading.source.build)
    if item.probe_map and item.genome and not reading.source.build:
        reading = replace(reading, source=replace(reading.source, build=genome.name if genome else ""))
    progress(0.9, f"Sorting the probes of {item.path.name}")
    outcomes: list[Imported | Refused] = []
    for sample, probes in assemble(reading, genome):
        name = item.name or sample.name or item.label
        if len(reading.samples) > 1:
            name = f"{item.name} {sample.name}".strip() or item.label
        if probes is None:
            outcomes.append(Refused(name, f"{item.path.name}: {sample.problem}"))
        else:
            outcomes.append(Imported(name, probes, dict(settings), item.genome or reading.source.build))
    progress(1, f"Read {item.path.name}")
    return outcomes


def _genome(item: ImportItem, build: str) -> Genome | None:
    genome = find_genome(item.genome or build)
    stated = genome.name if genome else build_name(item.genome)
    if item.genome and build and stated != build:
        remedy = "a probe map of that build" if item.probe_map else "a probe map that moves the probes"
        raise InputError(f"Its positions are of {build}, not of {Path(stated).name}. Choose {build}, or give {remedy}.")
    return genome


def _combined(item: ImportItem, progress: Progress) -> Reading:
    other = item.swapped or item.reference
    if other is None:
        return _array(item, progress)
    if (item.swapped and item.reference) or other.swapped or other.reference:
        raise InputError("A sample is made of two arrays at most: a dye swap, or a pair of channels.")
    if item.reference and not set(dyes := [dye.lower() for dye in item.dyes]) <= set(OTHER_DYE):
        raise InputError("To pair channels from two arrays, state the dye of each: Cy5 or Cy3.")
    other = replace(
        other,
        settings={**item.settings, **other.settings},
        probe_map=item.probe_map or other.probe_map,
        companions=other.companions or item.companions,
    )
    first, second = _array(item, portion(progress, 0, 0.5)), _array(other, portion(progress, 0.5, 1))
    if item.swapped:
        return combining.dye_swapped(first, second)
    pair = combining.paired(first, dyes[0], second, dyes[1])
    return replace(pair, source=replace(pair.source, usual_test_dye=None, vendor=None, scanner_metrics={}))


def _tables(item: ImportItem) -> list[tuple[Path, bool]]:
    """The tables to join, each with whether it moves probes that already have a position."""
    return [(path, False) for path in item.companions] + ([(item.probe_map, True)] if item.probe_map else [])


def _array(item: ImportItem, progress: Progress) -> Reading:
    """One hybridization, with its positions."""
    files = [item.path, *([item.partner] if item.partner else [])]
    paths = [*files, *(path for path, _ in _tables(item))]
    shares = [portion(progress, i / len(paths), (i + 1) / len(paths)) for i in range(len(paths))]
    options = item.options
    readings = [_values(path, options, share) for path, share in zip(files, shares, strict=False)]
    for (path, move), share in zip(_tables(item), shares[len(files) :], strict=True):
        # The stated unit is that of the file's own positions, if it has any.
        unit = options.position_unit if readings[0].places is None else "auto"
        with errors_name_file(path):
            theirs = Options(position_unit=unit, chromosome=options.chromosome)
            table = open_reader(path, theirs).read(theirs, share)
            if move and table.places is None and table.probe_gc is None:
                raise InputError("It gives no positions, so it cannot serve as a probe map.")
        with errors_name_file(item.path):
            readings = [joined(reading, table, move) for reading in readings]
    if len(readings) == 1:
        return readings[0]
    with errors_name_file(item.path):
        if {reading.dye for reading in readings} != set(OTHER_DYE):
            raise InputError(f"It and {files[1].name} are not the 532 and the 635 file of one array.")
        red, green = sorted(readings, key=lambda reading: reading.dye != "cy5")
        return combining.paired(red, "cy5", green, "cy3")


def _values(path: Path, options: Options, progress: Progress) -> Reading:
    with errors_name_file(path):
        reader = open_reader(path, options)
        if not reader.has_values:
            raise InputError((reader.problem() if isinstance(reader, PlainTable) else "") or NO_VALUES)
        reading = reader.read(options, portion(progress, 0, 0.85))
        checksum = reader.table.file.checksum(portion(progress, 0.85, 1))
        return replace(reading, source=replace(reading.source, checksum=checksum))
