"""Gives a file's probes the positions of another table: its clone, design or platform table, or a probe map."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cghdesk.formats.joining.assembly import chromosome_codes
from cghdesk.formats.joining.keys import Keys, keys_of, lookup, taken
from cghdesk.formats.tables.reading import Places, Reading
from cghdesk.formats.text.numbers import Texts
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Integers, Mask
from cghdesk.model.qc import QcStatus

_LEAST_FOUND = 0.5  # of the probes; a table that knows fewer is of another design
_USUALLY_FOUND = 0.9  # a move to a newer build loses a few per cent


def _by_name(names: Texts) -> tuple[Keys, Mask]:
    """Clone names are written in either case, and pandas writes the number 12 as 12.0."""
    if (whole := np.strings.endswith(names, b".0")).any():
        names = np.where(whole, np.strings.rpartition(names, b".")[0], names)
    letters = np.ascontiguousarray(names).view(np.uint8)
    upper = np.where((letters >= ord("a")) & (letters <= ord("z")), letters & 0xDF, letters)
    return keys_of(upper.view(names.dtype)), names != b""


def _ways(reading: Reading, table: Reading) -> Iterator[tuple[str, tuple[Keys, Mask], tuple[Keys, Mask]]]:
    """The keys that the two may share, best first, each with the rows that have one."""
    yield "name", _by_name(reading.name), _by_name(table.name)
    if reading.spot and table.spot:
        ours, theirs = ((keys_of(*spot), np.isfinite(spot[0])) for spot in (reading.spot, table.spot))
        yield "spot", ours, theirs
    if reading.feature is not None:
        yield "feature", _by_name(reading.feature), _by_name(table.name if table.feature is None else table.feature)


def _matched(reading: Reading, table: Reading) -> tuple[str, Keys, Keys, Mask, float]:
    best = 0.0
    for way, (ours, keyed), (theirs, usable) in _ways(reading, table):
        asked = keyed & reading.wanted
        share = float(np.mean(lookup(ours[asked], theirs[usable]) >= 0)) if asked.any() else 0.0
        if share >= _LEAST_FOUND:
            return way, ours, theirs, usable, share
        best = max(best, share)
    raise InputError(
        f"{table.source.file} knows only {best:.0%} of its probes, by name or by block, row and column. "
        "Is it the table of another design?"
    )


def _one_place_each(places: Places, keys: Keys, usable: Mask) -> tuple[Integers, Keys]:
    """The table's rows, best first, and the keys that it puts in several places."""
    chromosomes, codes, _ = chromosome_codes(places.chromosome)
    mapped = usable & (codes >= 0) & np.isfinite(places.start)
    # A pseudo-autosomal probe is listed on both X and Y, and is analysed on X.
    if X in chromosomes and Y in chromosomes:
        on_x = keys[mapped & (codes == chromosomes.index(X))]
        mapped &= ~((codes == chromosomes.index(Y)) & (lookup(keys, on_x) >= 0))
    rows = np.flatnonzero(mapped)
    rows = rows[np.argsort(places.end[rows], kind="stable")]
    first = rows[lookup(keys[rows], keys[rows])]
    elsewhere = (codes[rows] != codes[first]) | (places.start[rows] != places.start[first])
    return np.concatenate([rows, np.flatnonzero(usable & ~mapped)]), keys[rows[elsewhere]]


def joined(reading: Reading, table: Reading, move: bool) -> Reading:
    """The reading with what the table knows. Positions that it already has are replaced only to `move` them."""
    way, ours, theirs, usable, share = _matched(reading, table)
    places = table.places if move or reading.places is None else None
    listed, repeated = _one_place_each(places, theirs, usable) if places else (np.flatnonzero(usable), theirs[:0])
    found = lookup(ours, theirs[listed])
    rows = np.where(found >= 0, listed[found], -1)
    left_out = dict(reading.left_out)
    for reason, marked in table.left_out.items():
        left_out[reason] = taken(marked, rows) | left_out.get(reason, False)
    reading = replace(reading, left_out=left_out)
    if reading.probe_gc is None and table.probe_gc is not None:
        reading = replace(reading, probe_gc=taken(table.probe_gc, rows))
    if way == "feature" and table.feature is not None:
        reading = replace(reading, name=taken(table.name, rows))
    if places is None:
        return reading
    reading = replace(
        reading,
        places=Places(taken(places.chromosome, rows), taken(places.start, rows), taken(places.end, rows), places.unit),
        left_out={**left_out, "several positions": lookup(ours, repeated) >= 0},
        source=replace(reading.source, build=table.source.build or ("" if move else reading.source.build)),
    ).with_flags(*table.source.flags)
    if share < _USUALLY_FOUND:
        detail = f"{table.source.file} knows only {share:.0%} of the probes. The others were left out."
        return reading.with_flags(Flag(FlagKind.PARTIAL_PROBE_MAP, detail, QcStatus.REVIEW))
    return reading
