"""Builds a reference panel. Real changes that some members share are kept out, or the correction would erase them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.correction.carriers import hide_changes
from cghdesk.model.chromosomes import order
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Floats, Integers, Positions
from cghdesk.model.progress import Progress, silent
from cghdesk.model.settings import Stored

LEAST_MEMBERS = 5
MOST_MEMBERS = 32  # the quietest; more would add size, and next to no precision
SAME_DESIGN = 0.7  # the share of a sample's probes that the other must have


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    digest: str
    keys: Integers
    values: Floats  # GC-corrected, with the baseline at zero
    dlrs: float


def place_keys(positions: Positions) -> Integers:
    """A number for each probe's place, rising along the genome and the same on every array."""
    codes = [order(chrom)[0] + (chrom == "chrY") for chrom in positions.chromosomes]
    return (np.repeat(codes, np.diff(positions.offsets)).astype(np.int64) << 40) + positions.start


def join(keys: Integers, others: Integers) -> tuple[Integers, np.ndarray]:
    """Each key's row among the others, and whether it is really there."""
    rows = np.minimum(np.searchsorted(others, keys), len(others) - 1)
    return rows, others[rows] == keys


def _positions(keys: Integers) -> Positions:
    codes, offsets = np.unique(keys >> 40, return_index=True)
    names = tuple({1000: "chrX", 1001: "chrY"}.get(code, f"chr{code}") for code in codes.tolist())
    start = keys & (2**40 - 1)
    return Positions(names, np.append(offsets, len(keys)), start, start + 1)


def build_panel(members: Sequence[Member], genome: str, upstream: Stored, progress: Progress = silent) -> Panel:
    """The same members give the same panel in any order."""
    distinct = {member.digest: member for member in sorted(members, key=lambda member: member.name, reverse=True)}
    chosen = sorted(distinct.values(), key=lambda member: (member.dlrs, member.digest))[:MOST_MEMBERS]
    keys = np.unique(np.concatenate([member.keys for member in chosen]))
    values = np.full((len(chosen), len(keys)), np.nan, np.float32)
    for row, member in zip(values, chosen, strict=True):
        row[np.searchsorted(keys, member.keys)] = np.clip(member.values, -8, 8)
    positions = _positions(keys)
    doubts = hide_changes(positions, values, progress)
    names, digests = tuple(member.name for member in chosen), tuple(member.digest for member in chosen)
    return Panel(
        members=names,
        member_digests=digests,
        genome=genome,
        upstream=dict(upstream),
        positions=positions,
        values=values.astype(np.float16),
        doubts=doubts,
    )
