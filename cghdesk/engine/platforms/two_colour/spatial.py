"""Block-wise correction of the slide's surface, before normalization (Staaf et al. 2007, table 3)."""

from dataclasses import dataclass, replace

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.engine.platforms.two_colour.normalization.curve import fit_curve
from cghdesk.engine.robust import LEAST_PROBES, anchor
from cghdesk.engine.step import Step
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Integers, Mask
from cghdesk.model.progress import Progress, silent
from cghdesk.model.settings import setting

_BLOCKS_A_REPORT = 20
_PICTURE_SPOTS, _PICTURE_CELLS = 8, 2500  # fewest spots in a cell of the surface picture, and most cells


def _tiles(design: Design, spots_each: float) -> tuple[Integers, tuple[int, int]]:
    """Each spot's tile, and the rows and columns of tiles."""
    assert design.row is not None and design.column is not None
    row, column = (place.astype(np.int64) - place.min() for place in (design.row, design.column))
    height, width = int(row.max()) + 1, int(column.max()) + 1
    side = np.sqrt(height * width * spots_each / len(design))
    rows, columns = (int(np.clip(round(size / side), 1, min(size, 200))) for size in (height, width))
    return row * rows // height * columns + column * columns // width, (rows, columns)


def _surface(spots: Spots, log2: Floats, used: Mask) -> Floats:
    tile, shape = _tiles(spots.design, max(_PICTURE_SPOTS, len(log2) / _PICTURE_CELLS))
    deviation = np.clip(log2[used] - np.median(log2[used]), -1, 1)
    sums, counts = (np.bincount(tile[used], weights, shape[0] * shape[1]) for weights in (deviation, None))
    return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan).reshape(shape).astype(np.float32)


@dataclass(frozen=True)
class Spatial:
    method: str = setting(
        "none", "Method", "Evens out patches and gradients on the slide, for each print-tip block or tile.",
        choices={"none": "None", "median": "Block median", "lowess": "Block lowess"},
    )  # fmt: skip
    tile_spots: int = setting(300, "Tile size", "Used on arrays that have no print-tip blocks.", "spots", (50, 20_000))

    def blocks(self, design: Design) -> Integers | None:
        if design.block is not None and np.ptp(design.block) > 0:
            return design.block
        return None if design.row is None or design.column is None else _tiles(design, self.tile_spots)[0]

    def correct(self, spots: Spots, progress: Progress = silent) -> tuple[Spots, Step]:
        used = spots.usable & anchor(spots.design)
        used = used if used.any() else spots.usable
        log2, flags = spots.log2, []
        if self.method != "none":
            if (blocks := self.blocks(spots.design)) is None:
                flags.append(
                    Flag(FlagKind.NO_SPATIAL_CORRECTION, "The file does not say where the spots lie on the slide.")
                )
            else:
                log2 = self._levelled(spots, blocks, used, progress)
        pictures = {}
        if spots.design.row is not None and spots.design.column is not None:
            pictures["surface_before"] = _surface(spots, spots.log2, used)
            if log2 is not spots.log2:
                pictures["surface_after"] = _surface(spots, log2, used)
        return replace(spots, log2=log2), Step(log2, tuple(flags), pictures)

    def _levelled(self, spots: Spots, blocks: Integers, used: Mask, progress: Progress) -> Floats:
        log2, middle = spots.log2.copy(), np.median(spots.log2[used])
        order = np.argsort(blocks, kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1)
        for number, rows in enumerate(parts):
            if number % _BLOCKS_A_REPORT == 0:
                progress(number / len(parts), "Levelling the slide")
            fitted = rows[used[rows]]
            if len(fitted) < LEAST_PROBES:
                continue
            if self.method == "lowess" and spots.intensity is not None:
                bias = np.interp(spots.intensity[rows], *fit_curve(spots.intensity[fitted], log2[fitted]))
                log2[rows] -= bias - middle
            else:
                log2[rows] -= np.median(log2[fitted]) - middle
        return log2
