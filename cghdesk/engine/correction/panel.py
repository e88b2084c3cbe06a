"""Builds a reference panel. Real changes that some members share are kept out, or the correction would erase them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.correction.carriers import hide_changes
from cghdesk.model.chromosomes import X, Y, order
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.model.progress import Progress, silent
from cghdesk.model.settings import Stored

LEAST_MEMBERS = 5
MOST_MEMBERS = 32  # the quietest; more would add size, and next to no precision
SAME_DESIGN = 0.7  # the share of a sample's probes that the other must have

_START_BITS = 40  # of a place key; the bits above them hold the chromosome
_SEX_CHROMOSOME_CODES = {X: 1000, Y: 1001}
_LOG2_LIMIT = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Member:
    name: str
    digest: str
    keys: Integers  # of its probes' places
    values: Floats  # GC-corrected, with the baseline at zero
    dlrs: float
    has_failed: bool = False  # QC, as far as that can be told without a panel


def place_keys(positions: Positions) -> Integers:
    """A number for each probe's place, rising along the genome and the same on every array."""
    codes = [_SEX_CHROMOSOME_CODES.get(chrom, order(chrom)[0]) for chrom in positions.chromosomes]
    return (np.repeat(codes, np.diff(positions.offsets)).astype(np.int64) << _START_BITS) + positions.start


def match_keys(keys: Integers, others: Integers) -> tuple[Integers, Mask]:
    """Each key's row among the others, and whether it is really there."""
    rows = np.minimum(np.searchsorted(others, keys), len(others) - 1)
    return rows, others[rows] == keys


def _positions_of(keys: Integers) -> Positions:
    codes, offsets = np.unique(keys >> _START_BITS, return_index=True)
    sex_chromosomes = {code: chrom for chrom, code in _SEX_CHROMOSOME_CODES.items()}
    names = tuple(sex_chromosomes.get(code, f"chr{code}") for code in codes.tolist())
    start = keys & (2**_START_BITS - 1)
    return Positions(names, np.append(offsets, len(keys)), start, start + 1)


def build_panel(members: Sequence[Member], genome: str, upstream: Stored, progress: Progress = silent) -> Panel:
    """The same members give the same panel in any order."""
    # Of members with the same measurements, the first by name stays.
    distinct = {member.digest: member for member in sorted(members, key=lambda member: member.name, reverse=True)}
    chosen = sorted(distinct.values(), key=lambda member: (member.dlrs, member.digest))[:MOST_MEMBERS]
    keys = np.unique(np.concatenate([member.keys for member in chosen]))
    values = np.full((len(chosen), len(keys)), np.nan, np.float32)
    for row, member in zip(values, chosen, strict=True):
        row[np.searchsorted(keys, member.keys)] = np.clip(member.values, -_LOG2_LIMIT, _LOG2_LIMIT)
    positions = _positions_of(keys)
    doubts = hide_changes(positions, values, progress)
    return Panel(
        members=tuple(member.name for member in chosen),
        member_digests=tuple(member.digest for member in chosen),
        genome=genome,
        upstream=dict(upstream),
        positions=positions,
        values=values.astype(np.float16),
        doubts=doubts,
    )
