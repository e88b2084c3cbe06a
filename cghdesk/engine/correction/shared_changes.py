"""Finds the places where a common profile looks like a change of copy number, which nearly all its members share."""

from itertools import pairwise

import numpy as np

from cghdesk.engine.correction.artefacts import LARGE_CHANGE, LEAST_COPY_STEP, ArtefactModel, Blocks
from cghdesk.engine.robust import LEAST_SD, dlrs
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.chromosomes import Y
from cghdesk.model.probes import Floats, Positions

# log2: nearly one copy at full response
_FULL_LOSS = -0.7
_FULL_GAIN = 0.45
# A step must stand out from the profile's other artefacts: less so where chance has few tries, or a change is likely.
_LIKELY_Z = 3.5  # a whole chromosome, or a large step of full height
_SEGMENT_Z = 5
_LEAST_LOSS = 1.5 * LEAST_COPY_STEP  # a lost copy shows more than a gained one
_LEAST_SIZE = 2_000_000  # bp: shorter steps are mostly common variants, the reference's own among them


def shared_changes(positions: Positions, common: Floats) -> list[slice]:
    """The rows of each. A short one counts only on Y, or in a tile: a design tiles the genes that matter."""
    spacing = spacing_of(positions)
    blocks = Blocks(positions)
    means = blocks.means(common)
    artefacts = ArtefactModel(means, blocks)
    usual_length = blocks.lengths.sum() / blocks.even.sum()

    def is_change(first: int, stop: int, z: float) -> bool:
        level = np.average(means[first:stop], weights=blocks.lengths[first:stop])
        length = blocks.lengths[first:stop].sum()
        is_large = positions.span(blocks.rows(first, stop)).size >= LARGE_CHANGE
        if is_large and not _FULL_LOSS < level < _FULL_GAIN:
            z = _LIKELY_Z
        least = LEAST_COPY_STEP if level > 0 else _LEAST_LOSS
        return bool(abs(level) > max(least, z * artefacts.sd(max(round(length / usual_length), 1))))

    changes = []
    for chrom, (start, end) in zip(positions.chromosomes, pairwise(blocks.offsets), strict=True):
        breaks = start + Cbs(alpha=1e-3).breaks(means[start:end], max(dlrs(means[start:end]), LEAST_SD))
        steps = [
            blocks.rows(first, stop)
            for first, stop in pairwise([start, *breaks, end])
            if is_change(first, stop, _SEGMENT_Z)
        ]
        steps = [
            rows for rows in steps if chrom == Y or positions.span(rows).size >= _LEAST_SIZE or spacing.is_tiled(rows)
        ]
        if not steps and chrom != Y and is_change(start, end, _LIKELY_Z):
            steps = [positions.on(chrom)]
        changes += steps
    return changes
