"""Gives a file's probes the positions of another table: its clone, design or platform table, or a probe map."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cghdesk.formats.joining.lost_by_map import LostProbes
from cghdesk.formats.tables.chromosome_column import parse_chromosomes
from cghdesk.formats.tables.keys import Keys, find_rows, row_keys, take_rows
from cghdesk.formats.tables.reading import Coordinates, Reading
from cghdesk.formats.text.numbers import Texts
from cghdesk.model.account import Account, Basis, Fact, Part, Topic
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.qc import QcStatus

# Reasons for leaving a spot out.
_UNKNOWN = "not in the table of positions"
_SEVERAL_POSITIONS = "several positions"

_MIN_KNOWN_SHARE = 0.5  # of the probes; a table that knows fewer is of another design
_USUAL_KNOWN_SHARE = 0.9  # a move to a newer build loses a few per cent
_CASE_OFFSET = ord("a") - ord("A")


@dataclass(frozen=True, eq=False)
class _KeyColumn:
    keys: Keys
    present: Mask  # the rows that have a key at all


@dataclass(frozen=True, eq=False)
class _Join:
    """One way to find a file's rows in a table."""

    in_file: _KeyColumn
    in_table: _KeyColumn
    takes_names: bool = False  # the file knows its probes only by number, and the table names them


def join_table(reading: Reading, table: Reading, *, replace_positions: bool) -> Reading:
    """The reading with what the table knows of its probes: their positions, GC and names, and which are controls.

    Positions that the reading already has stay, unless they are to be replaced.
    """
    join, known_share = _choose_join(reading, table)
    coordinates = table.coordinates
    if coordinates is None or (reading.coordinates is not None and not replace_positions):
        rows = _table_rows(join, np.flatnonzero(join.in_table.present))
        return _with_annotation(reading, table, join, rows)

    preferred_rows, ambiguous_keys = _rank_table_rows(coordinates, join.in_table)
    rows = _table_rows(join, preferred_rows)
    reading = _with_annotation(reading, table, join, rows)
    is_unknown = (rows < 0) & reading.wanted
    is_ambiguous = find_rows(join.in_file.keys, ambiguous_keys) >= 0
    new = _take_coordinates(coordinates, rows)
    if reading.coordinates is not None:
        lost = LostProbes(reading.coordinates, reading.wanted, is_ambiguous | np.isnan(new.start))
        reading = replace(reading, samples=tuple(replace(each, flags=lost.flags(each)) for each in reading.samples))
    build = table.source.build
    if not build and not replace_positions:
        build = reading.source.build
    if table.source.build or replace_positions:
        of_format = Fact(Topic.BUILD, build, Basis.READ, "the table of positions")
        reading = reading.with_facts(table.source.account.fact(Topic.BUILD) or of_format)
    reading = replace(
        reading,
        coordinates=new,
        left_out={**reading.left_out, _UNKNOWN: is_unknown, _SEVERAL_POSITIONS: is_ambiguous},
        source=replace(reading.source, build=build),
    )
    # A table that was cut in its last row has lost no more than that.
    lacks_probes = is_unknown.sum() > 1
    flags = [flag for flag in table.source.flags if lacks_probes or flag.kind is not FlagKind.INCOMPLETE_FILE]
    reading = reading.with_flags(*flags)
    # A platform's table numbers every feature of its arrays, so there none may be lacking.
    if known_share < _USUAL_KNOWN_SHARE or (lacks_probes and join.takes_names):
        # Not by its file's name: another patient's array can serve as a probe map.
        table_kind = "The probe map" if replace_positions else "The table of positions"
        detail = f"{table_kind} knows only {min(known_share, 0.99):.0%} of the probes. The others were left out."
        reading = reading.with_flags(Flag(FlagKind.PARTIAL_PROBE_MAP, detail, QcStatus.REVIEW))
    return reading


def _choose_join(reading: Reading, table: Reading) -> tuple[_Join, float]:
    """The first join that finds enough of the file's probes in the table, and the share that it finds."""
    best_share = 0.0
    for join in _possible_joins(reading, table):
        sought = join.in_file.keys[join.in_file.present & reading.wanted]
        is_known = find_rows(sought, join.in_table.keys[join.in_table.present]) >= 0
        share = float(is_known.mean()) if len(sought) else 0.0
        if share >= _MIN_KNOWN_SHARE:
            return join, share
        best_share = max(best_share, share)
    raise InputError(
        f"{table.source.file} knows only {best_share:.0%} of its probes, by name or by block, row and column. "
        "Is it the table of another design?"
    )


def _possible_joins(reading: Reading, table: Reading) -> Iterator[_Join]:
    """By probe name, by place on the slide, and by feature: the best first."""
    yield _Join(_name_keys(reading.name), _name_keys(table.name))
    if reading.spot and table.spot:
        yield _Join(_spot_keys(*reading.spot), _spot_keys(*table.spot))
    if reading.feature is None:
        return
    if table.feature is None:
        yield _Join(_name_keys(reading.feature), _name_keys(table.name))
    else:
        yield _Join(_name_keys(reading.feature), _name_keys(table.feature), takes_names=True)


def _name_keys(names: Texts) -> _KeyColumn:
    """Clone names are written in either case, and pandas writes the number 12 as 12.0."""
    is_float = np.strings.endswith(names, b".0")
    if is_float.any():
        names = np.where(is_float, np.strings.rpartition(names, b".")[0], names)
    # On the bytes, because np.strings.upper is slow on a million names.
    letters = np.ascontiguousarray(names).view(np.uint8)
    is_lower = (letters >= ord("a")) & (letters <= ord("z"))
    upper = np.where(is_lower, letters - _CASE_OFFSET, letters)
    return _KeyColumn(row_keys(upper.view(names.dtype)), names != b"")


def _spot_keys(block: Floats, row: Floats, column: Floats) -> _KeyColumn:
    return _KeyColumn(row_keys(block, row, column), np.isfinite(block))


def _table_rows(join: _Join, candidates: Integers) -> Integers:
    """For each of the file's rows, the first of some rows of the table that has its key, or -1."""
    matches = find_rows(join.in_file.keys, join.in_table.keys[candidates])
    return np.where(matches >= 0, candidates[matches], -1)


def _rank_table_rows(coordinates: Coordinates, key_column: _KeyColumn) -> tuple[Integers, Keys]:
    """The table's rows, those with a position first; and the keys to which it gives several positions."""
    keys = key_column.keys
    chromosomes = parse_chromosomes(coordinates.chromosome)
    is_mapped = key_column.present & chromosomes.on_chromosome & np.isfinite(coordinates.start)
    # A pseudo-autosomal probe is listed on both X and Y, and is analysed on X.
    if X in chromosomes.names and Y in chromosomes.names:
        is_also_on_x = find_rows(keys, keys[is_mapped & chromosomes.on(X)]) >= 0
        is_mapped &= ~(chromosomes.on(Y) & is_also_on_x)
    rows = np.flatnonzero(is_mapped)
    rows = rows[np.argsort(coordinates.end[rows], kind="stable")]  # so that the table's order does not count
    first_with_key = rows[find_rows(keys[rows], keys[rows])]
    other_chromosome = chromosomes.codes[rows] != chromosomes.codes[first_with_key]
    other_start = coordinates.start[rows] != coordinates.start[first_with_key]
    unmapped_rows = np.flatnonzero(key_column.present & ~is_mapped)
    return np.concatenate([rows, unmapped_rows]), keys[rows[other_chromosome | other_start]]


def _with_annotation(reading: Reading, table: Reading, join: _Join, rows: Integers) -> Reading:
    """The reading with all that some rows of the table say, but for their positions."""
    left_out = dict(reading.left_out)
    for reason, mask in table.left_out.items():
        left_out[reason] = take_rows(mask, rows) | left_out.get(reason, False)
    account = reading.source.account.with_tables_of(_account_of_use(table, rows), Part.POSITIONS)
    reading = replace(reading, left_out=left_out, source=replace(reading.source, account=account))
    if reading.probe_gc is None and table.probe_gc is not None:
        reading = replace(reading, probe_gc=take_rows(table.probe_gc, rows))
    if reading.intensity_only is None and table.intensity_only is not None:
        reading = replace(reading, intensity_only=take_rows(table.intensity_only, rows))
    if join.takes_names:
        reading = replace(reading, name=take_rows(table.name, rows))
    return reading


def _account_of_use(table: Reading, rows: Integers) -> Account:
    """The table's account, which also counts the rows that no probe took."""
    is_taken = np.zeros(len(table.name), bool)
    is_taken[rows[rows >= 0]] = True
    return table.source.account.leaving_out(int((~is_taken).sum()), "taken by no probe")


def _take_coordinates(coordinates: Coordinates, rows: Integers) -> Coordinates:
    return replace(
        coordinates,
        chromosome=take_rows(coordinates.chromosome, rows),
        start=take_rows(coordinates.start, rows),
        end=take_rows(coordinates.end, rows),
    )
