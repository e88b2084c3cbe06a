"""Finds where a change holds a part of a copy more, or less, as where a ring of X lies in some cells of a 45,X.

Such neighbours are alike, so they have been joined into one piece.
"""

import numpy as np

from cghdesk.engine.calling.constants import NESTED_SHARE, PART_COPY, WHOLE_COPY
from cghdesk.engine.calling.segments import Segment
from cghdesk.engine.robust import weighted_median
from cghdesk.model.calls import Zone


def departing_runs(segments: list[Segment], zone: Zone) -> list[Segment]:
    """The runs of touching segments that lie a part of a copy to one side of the usual level of them all.

    Only the gain or loss of one whole copy is searched. Elsewhere, a part of a copy could not be put in words.
    """
    changes = np.array([zone.change_at(stretch.level) for _, stretch in segments])
    reaches = np.array([stretch.reach for _, stretch in segments])
    # The whole copy is the change itself, even where it is the shorter part.
    at_whole_copy = reaches * (np.abs(np.abs(changes) - 1) < PART_COPY)
    usual = weighted_median(changes, at_whole_copy if at_whole_copy.sum() >= NESTED_SHARE * reaches.sum() else reaches)
    if abs(usual) < WHOLE_COPY or round(abs(usual)) > 1:
        return []
    # A level that drifts about the whole copy is one change, so a run must lie off that copy too.
    lower, upper = sorted((usual, np.sign(usual)))
    sides = (changes >= upper + PART_COPY).astype(int) - (changes <= lower - PART_COPY)
    runs: list[Segment] = []
    last_side = 0
    for side, (rows, stretch) in zip(sides, segments, strict=True):
        if side and side == last_side and runs[-1][0].stop == rows.start:
            runs[-1] = (slice(runs[-1][0].start, rows.stop), runs[-1][1].plus(stretch))
        elif side:
            runs.append((rows, stretch))
        last_side = side
    return runs
