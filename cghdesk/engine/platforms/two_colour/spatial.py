"""Block-wise correction of the slide's surface, before normalization (Staaf et al. 2007, table 3)."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.engine.platforms.two_colour.normalization.curve import curve_at, fit_curve
from cghdesk.engine.robust import LEAST_PROBES, autosomal_mask
from cghdesk.engine.spacing import spacing_of, thin
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Integers, Mask
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.settings import setting
from cghdesk.quantiles import median

_BLOCKS_A_REPORT = 20  # of progress
_MOST_TILES_A_SIDE = 200
_LEAST_PICTURE_SPOTS = 8  # in a tile of the surface's picture
_MOST_PICTURE_TILES = 2500
_GENE_WINDOW = 65  # spots along the genome, whose median shows a densely covered gene's level
_CHANGED_GENE = 0.15  # log2 from the rest of the genome: half of a compressed gain


class SurfaceMethod(StrEnum):
    NONE = auto()
    MEDIAN = auto()
    LOWESS = auto()


@dataclass(frozen=True, eq=False)
class SurfaceCorrection:
    spots: Spots  # the very spots that were given, if nothing was corrected
    flags: tuple[Flag, ...]
    pictures: dict[str, Floats]  # of the slide, before and after


def _has_slide_positions(design: Design) -> bool:
    return design.row is not None and design.column is not None


def _tiles(design: Design, spots_each: float) -> tuple[Integers, tuple[int, int]]:
    """Cuts the slide into square tiles. Gives each spot's tile, and the number of rows and columns of tiles."""
    assert design.row is not None and design.column is not None
    row = design.row.astype(np.int64) - design.row.min()
    column = design.column.astype(np.int64) - design.column.min()
    height = int(row.max()) + 1
    width = int(column.max()) + 1
    side = np.sqrt(height * width * spots_each / len(design))
    tile_rows = int(np.clip(round(height / side), 1, min(height, _MOST_TILES_A_SIDE)))
    tile_columns = int(np.clip(round(width / side), 1, min(width, _MOST_TILES_A_SIDE)))
    tile = (row * tile_rows // height) * tile_columns + column * tile_columns // width
    return tile, (tile_rows, tile_columns)


def _picture(spots: Spots, used: Mask) -> Floats:
    """Each tile's mean distance from the slide's median ratio. An empty tile is NaN."""
    tile, shape = _tiles(spots.design, max(_LEAST_PICTURE_SPOTS, len(spots.log2) / _MOST_PICTURE_TILES))
    deviation = np.clip(spots.log2[used] - median(spots.log2[used]), -1, 1)
    sums = np.bincount(tile[used], deviation, minlength=shape[0] * shape[1])
    counts = np.bincount(tile[used], minlength=shape[0] * shape[1])
    return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan).reshape(shape).astype(np.float32)


def _in_changed_genes(design: Design, log2: Floats, used: Mask) -> Mask:
    """The spots of densely covered genes that are gained or lost. They may be half of every block, and move its median.

    The other dense spots stay in the fit, for some designs have few besides.
    """
    from scipy.ndimage import median_filter  # here, for by default the slide is not levelled

    changed = np.zeros(len(log2), bool)
    normal = median(log2[thin(design, used)])
    for gene in spacing_of(design).tiles:
        rows = gene.start + np.flatnonzero(used[gene])
        if len(rows) >= _GENE_WINDOW:
            changed[rows] = np.abs(median_filter(log2[rows], _GENE_WINDOW) - normal) > _CHANGED_GENE
    return changed


@dataclass(frozen=True)
class Spatial:
    method: str = setting(
        "none", "Method", "Evens out patches and gradients on the slide, for each print-tip block or tile.",
        choices={"none": "None", "median": "Block median", "lowess": "Block lowess"},
    )  # fmt: skip
    tile_spots: int = setting(300, "Tile size", "Used on arrays that have no print-tip blocks.", "spots", (50, 20_000))

    def blocks(self, design: Design) -> Integers | None:
        """Each spot's print-tip block, or else its tile."""
        if design.block is not None and np.ptp(design.block) > 0:
            return design.block
        if _has_slide_positions(design):
            return _tiles(design, self.tile_spots)[0]
        return None

    def correct(self, spots: Spots, progress: Progress = silent) -> SurfaceCorrection:
        used = spots.usable & autosomal_mask(spots.design)
        if not used.any():
            used = spots.usable
        pictures = {"surface_before": _picture(spots, used)} if _has_slide_positions(spots.design) else {}
        if self.method == SurfaceMethod.NONE:
            return SurfaceCorrection(spots, (), pictures)
        blocks = self.blocks(spots.design)
        if blocks is None:
            flag = Flag(FlagKind.NO_SPATIAL_CORRECTION, "The file does not say where the spots lie on the slide.")
            return SurfaceCorrection(spots, (flag,), pictures)
        log2 = self._level_blocks(spots, blocks, used, portion(progress, 0, 0.5))
        if (changed := _in_changed_genes(spots.design, log2, used)).any():
            log2 = self._level_blocks(spots, blocks, used & ~changed, portion(progress, 0.5, 1))
        corrected = replace(spots, log2=log2)
        if pictures:
            pictures["surface_after"] = _picture(corrected, used)
        return SurfaceCorrection(corrected, (), pictures)

    def _level_blocks(self, spots: Spots, blocks: Integers, used: Mask, progress: Progress) -> Floats:
        """Moves each block's median, or its lowess curve, to the median of the whole slide."""
        log2 = spots.log2.copy()
        slide_median = median(log2[used])
        order = np.argsort(blocks, kind="stable")
        rows_by_block = np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1)
        for number, rows in enumerate(rows_by_block):
            if number % _BLOCKS_A_REPORT == 0:
                progress(number / len(rows_by_block), "Levelling the slide")
            fit_rows = rows[used[rows]]
            if len(fit_rows) < LEAST_PROBES:
                continue
            if self.method == SurfaceMethod.LOWESS and spots.intensity is not None:
                curve = fit_curve(spots.intensity[fit_rows], log2[fit_rows])
                bias = curve_at(curve, spots.intensity[rows])
                log2[rows] -= bias - slide_median
            else:
                log2[rows] -= median(log2[fit_rows]) - slide_median
        return log2
