"""Builds a reference panel. Real changes that some members share are kept out, or the correction would erase them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import LEAST_SD, block_breaks, dlrs
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.model.chromosomes import is_autosome, order
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Floats, Integers, Positions
from cghdesk.model.progress import Progress, silent

LEAST_MEMBERS = 5
MOST_MEMBERS = 32  # the quietest; more would add size, and next to no precision
SAME_DESIGN = 0.7  # the share of a sample's probes that the other must have
_BLOCKS = 8000
_SPLIT = 0.3  # log2 between members: about half of a one-copy gain
_ALIKE = 0.2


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


def block_means(values: Floats, blocks: Integers) -> Floats:
    """Along the last axis, skipping NaN. An empty block gives 0."""
    known = np.isfinite(values)
    sums = np.add.reduceat(np.where(known, np.clip(values, -3, 3), 0), blocks[:-1], axis=-1, dtype=np.float64)
    return sums / np.maximum(np.add.reduceat(known, blocks[:-1], axis=-1, dtype=np.int64), 1)


def _normal_level(levels: Floats) -> float:
    """Among the members' levels in one region, that of the group nearest zero."""
    company = (np.abs(levels[:, None] - levels) < _ALIKE).sum(axis=1)
    usual = float(np.median(levels))
    # One member alone is believed only against a whole copy: else it has a change that happens to cancel an artefact.
    credible = (company >= 2) | ((np.abs(levels) < _ALIKE / 2) & (abs(usual) > 0.45))
    if not credible.any():
        return usual
    nearest = levels[credible][np.argmin(np.abs(levels[credible]))]
    return float(np.median(levels[np.abs(levels - nearest) < _ALIKE]))


def _hide_changes(positions: Positions, values: Floats, progress: Progress) -> None:
    """Finds where the members disagree, and blanks those that are not at the normal level there."""
    size = -(-len(positions) // _BLOCKS)
    for chrom, rows in positions.by_chromosome():
        progress(rows.start / len(positions), "Building the reference panel")
        own = values[:, rows]
        blocks = block_breaks(np.array([0, own.shape[1]]), size)
        points = block_means(own, blocks)
        if not is_autosome(chrom):
            points -= np.median(points, axis=1, keepdims=True)
        hidden = np.zeros(points.shape, bool)
        for apart in points - np.median(points, axis=0):
            sd = max(dlrs(apart), LEAST_SD)
            for first, last in pairwise([0, *Cbs(alpha=1e-3).breaks(apart, sd), len(apart)]):
                error = sd / np.sqrt(last - first)
                if abs(apart[first:last].mean()) > max(_SPLIT / 2, 4 * error):
                    levels = points[:, first:last].mean(axis=1)
                    hidden[np.abs(levels - _normal_level(levels)) > max(_SPLIT, 3 * error), first:last] = True
        own[np.repeat(hidden, np.diff(blocks), axis=1)] = np.nan


def build_panel(members: Sequence[Member], genome: str, method: str, progress: Progress = silent) -> Panel:
    """The same members give the same panel in any order."""
    distinct = {member.digest: member for member in sorted(members, key=lambda member: member.name, reverse=True)}
    chosen = sorted(distinct.values(), key=lambda member: (member.dlrs, member.digest))[:MOST_MEMBERS]
    keys = np.unique(np.concatenate([member.keys for member in chosen]))
    values = np.full((len(chosen), len(keys)), np.nan, np.float32)
    for row, member in zip(values, chosen, strict=True):
        row[np.searchsorted(keys, member.keys)] = np.clip(member.values, -8, 8)
    positions = _positions(keys)
    _hide_changes(positions, values, progress)
    names, digests = tuple(member.name for member in chosen), tuple(member.digest for member in chosen)
    return Panel(names, digests, genome, method, positions, values.astype(np.float16))
