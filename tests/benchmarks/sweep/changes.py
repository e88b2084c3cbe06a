"""The kinds of change that are drawn, and whether one lies within a sample's stated limits.

Half of the changes that have a limit are sized by it, for there a statement can be false. The others have sizes of
their own, so that the share of them within the limits shows how generous the limits are.
"""

from dataclasses import dataclass, replace

import numpy as np

from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.regions import Region

Y_SIZE = 3_000_000  # bases. With Y_PROBES, the least change within Y that must always show.
Y_PROBES = 10
SEX_MOSAIC_CELLS = (0.1, 0.2, 0.3, 0.5)
_SEGMENT_PROBES = 0.9  # of those that the stated spacing would put in a segment of the stated size
_TILE_SPACING = 0.1  # of the design's mean spacing
_GC_RICH = 0.95  # quantile among the probes
_LARGEST_SHARE = 0.3  # of the bases that an array covers: a larger change would rival the baseline
_FEWEST_CHROMOSOMES = 3  # with fewer, a change of a whole one moves the baseline with it


@dataclass(frozen=True)
class Change(Region):
    step: int  # copies gained or lost in the cells that have it
    cells: float = 1.0
    whole: bool = False  # of a whole chromosome
    host: "Change | None" = None  # the change that it lies in

    def __str__(self):
        place = self.chrom if self.whole else self.locus
        return f"{place} {self.step:+}" + (f" in {self.cells:.1%}" if self.cells < 1 else "")


def is_within_limits(change, probes, limits):
    """`probes` is the number of usable probes in the change."""
    if not is_autosome(change.chrom):
        if change.cells < 1:
            return False
        if change.whole:
            return True
        if change.chrom == Y:
            return change.size >= Y_SIZE and probes >= Y_PROBES
    if limits is None:
        return False
    if change.cells == 1 and _reaches(probes, _least_probes(limits, (change.host or change).step)):
        return True
    if change.host or change.chrom == X:
        return False
    if change.whole and _reaches(change.cells, limits.any_mosaic_fraction):
        return True
    return (
        _reaches(change.size, limits.segment_size)
        and _reaches(change.cells, limits.segment_fraction)
        and probes >= _SEGMENT_PROBES * limits.segment_size / limits.probe_spacing
    )


def _reaches(value, limit):
    return bool(limit) and value >= limit


def _least_probes(limits, step):
    return limits.gain_probes if step > 0 else limits.loss_probes


class Planter:
    """Draws the changes of one array. Each public method is a kind of change, and returns a list of them."""

    def __init__(self, array, usable, limits, random):
        """`usable` and `limits` are the usable positions and the stated limits of the array without a change."""
        self.array = array
        self.usable = usable
        self.limits = limits
        self.random = random
        self.sized_by_limits = False
        self._wants_limits = random.random() < 0.5
        self._margin = random.choice([1, random.uniform(1, 1.3)])

    def microdeletion(self):
        return [self._short(-1, self._anywhere())]

    def microduplication(self):
        return [self._short(1, self._anywhere())]

    def in_a_tile(self):
        gaps = np.diff(self.usable.start, append=0)
        dense = (gaps > 0) & (gaps < _TILE_SPACING * gaps[gaps > 0].mean())
        return [self._short(self._sign(), self._any_row(dense & self.usable.autosomal), bases=(2e3, 2e5))]

    def at_an_end(self):
        rows = self.usable.on(self._autosome())
        return [self._short(self._sign(), self.random.choice([rows.start, rows.stop - 1]))]

    def in_rich_gc(self):
        gc = np.nan_to_num(self.array.genome.gc_around(self.usable, 1_000_000)) * self.usable.autosomal
        return [self._short(self._sign(), self._any_row(gc >= np.quantile(gc, _GC_RICH)))]

    def homozygous_loss(self):
        return [self._short(-2, self._anywhere())]

    def amplification(self):
        return [self._short(int(self._log_uniform(3, 40)), self._anywhere())]

    def aneuploidy(self):
        return [self._whole(self._autosome(), self._sign())]

    def mosaic_aneuploidy(self):
        change = self._whole(self._autosome(), self._sign())
        return [replace(change, cells=self._cells(self.limits and self.limits.any_mosaic_fraction))]

    def segmental_mosaic(self):
        row, step, size = self._anywhere(), self._sign(), self._log_uniform(3e6, 60e6)
        cells = self._cells(self.limits and self.limits.segment_fraction)
        if self.sized_by_limits:
            size = self.limits.segment_size * self._margin
        return [self._of_size(row, size, step, cells)]

    def change_in_a_change(self):
        host = self._of_size(self._anywhere(), self._log_uniform(25e6, 60e6), self._sign())
        step = int(self.random.choice([-1, -2, 2] if host.step > 0 else [-1, 1]))
        rows = self.usable.within(host)
        third = (rows.stop - rows.start) // 3
        if third < 2:
            return [host]
        first = rows.start + third
        count = self._probe_count(first, host.step, (3e5, 5e6))
        return [host, replace(self._on_rows(first, first + min(count, third), step), host=host)]

    def within_x(self):
        rows = self.usable.on(X)
        row = self.random.choice([rows.start, self.random.integers(rows.start, rows.stop)], p=[0.15, 0.85])
        return [self._short(self._sign(), row)]

    def sex_aneuploidy(self):
        """45,X and XXX, or XXY, XYY and XXYY."""
        karyotypes = [[(X, -1)], [(X, 1)]] if self.array.sex == "female" else [[(X, 1)], [(Y, 1)], [(X, 1), (Y, 1)]]
        return [self._whole(chrom, step) for chrom, step in karyotypes[self.random.integers(len(karyotypes))]]

    def partial_loss_of_y(self):
        return [self._part_of_y(-1)]

    def y_material_in_a_female(self):
        return [self._part_of_y(1)]

    def mosaic_of_x(self):
        return [self._whole(X, self._sign() if self.array.sex == "female" else 1, self._sex_mosaic_cells())]

    def mosaic_of_y(self):
        """Loss of Y in a male, or a line with a Y in a female."""
        return [self._whole(Y, -1 if self.array.sex == "male" else 1, self._sex_mosaic_cells())]

    def xx_xy_mixture(self):
        cells = self._sex_mosaic_cells()
        y_step = -1 if self.array.sex == "male" else 1
        return [self._whole(X, -y_step, cells), self._whole(Y, y_step, cells)]

    def _sign(self):
        return int(self.random.choice([-1, 1]))

    def _log_uniform(self, low, high):
        return low * (high / low) ** self.random.random()

    def _sex_mosaic_cells(self):
        return float(self.random.choice(SEX_MOSAIC_CELLS))

    def _autosome(self):
        return str(self.random.choice([chrom for chrom in self.usable.chromosomes if is_autosome(chrom)]))

    def _any_row(self, allowed):
        return int(self.random.choice(np.flatnonzero(allowed)))

    def _anywhere(self):
        """An autosomal row, drawn by the bases up to the next one, so that tiles do not take most draws."""
        gaps = np.diff(self.usable.start, append=0).clip(0, 2e6) * self.usable.autosomal
        return int(self.random.choice(len(gaps), p=gaps / gaps.sum()))

    def _by_limit(self, limit, own_size):
        self.sized_by_limits = self._wants_limits and bool(limit)
        return limit * self._margin if self.sized_by_limits else own_size

    def _cells(self, limit):
        return min(self._by_limit(limit, self._log_uniform(0.1, 0.8)), 1)

    def _probe_count(self, row, step, bases):
        rows = self.usable.within(self._of_size(row, self._log_uniform(*bases), step))
        limit = self.limits and _least_probes(self.limits, step)
        return max(round(self._by_limit(limit, rows.stop - rows.start)), 1)

    def _short(self, step, row, bases=(2e5, 1e7)):
        """A whole-copy change of some probes around a row."""
        count = self._probe_count(row, step, bases)
        rows = self.usable.on(self.usable.chrom_of(row))
        first = max(min(row - count // 2, rows.stop - count), rows.start)
        return self._on_rows(first, min(first + count, rows.stop), step)

    def _on_rows(self, first, stop, step):
        starts = self.usable.start
        return Change(self.usable.chrom_of(first), int(starts[first]), int(starts[stop - 1]) + 1, step)

    def _of_size(self, row, size, step, cells=1.0):
        """So many bases around a row, moved to fit between the chromosome's first and last probe."""
        span = self.usable.span(self.usable.on(self.usable.chrom_of(row)))
        covered = sum(self.usable.span(rows).size for _, rows in self.usable.by_chromosome())
        size = int(np.ceil(min(size, span.size, _LARGEST_SHARE * covered)))
        start = int(np.clip(self.usable.start[row] - size // 2, span.start, span.end - size))
        return Change(span.chrom, start, start + size, step, cells)

    def _whole(self, chrom, step, cells=1.0):
        design, genome = self.array.design, self.array.genome
        end = design.span(design.on(chrom)).end
        return Change(chrom, 0, max(end, genome.lengths[chrom] if genome else 0), step, cells, whole=True)

    def _part_of_y(self, step):
        """From either end, which takes that pseudo-autosomal region along, or from the middle."""
        design = self.array.design
        starts = design.start[design.on(Y)]
        size = self._log_uniform(Y_SIZE, 4 * Y_SIZE)
        count = min(max(Y_PROBES, int(np.ceil(len(starts) * size / np.ptp(starts))) + 1), len(starts) - 3)
        last_first = len(starts) - count
        first = self.random.choice([0, self.random.integers(last_first), last_first])
        start = 0 if first == 0 else starts[first]
        end = self.array.genome.lengths[Y] if first == last_first else starts[first + count - 1] + 1
        return Change(Y, int(start), int(end), step)


SEX_MOSAICS = ("mosaic_of_x", "mosaic_of_y", "xx_xy_mixture")


def kinds_for(array):
    """The kinds that an array can take, each with its weight in the draw."""
    kinds = {
        "microdeletion": 3,
        "microduplication": 3,
        "at_an_end": 2,
        "homozygous_loss": 1,
        "amplification": 1,
        "segmental_mosaic": 3,
        "change_in_a_change": 1.5,
    }
    if array.genome:
        kinds["in_rich_gc"] = 2
    if array.design_kind == "targeted":
        kinds["in_a_tile"] = 5
    if len(array.design.chromosomes) >= _FEWEST_CHROMOSOMES:
        kinds |= {"aneuploidy": 0.7, "mosaic_aneuploidy": 3}
    if array.source == "simulated":
        of_y = "partial_loss_of_y" if array.sex == "male" else "y_material_in_a_female"
        kinds |= {"within_x": 2, "sex_aneuploidy": 2, of_y: 2} | dict.fromkeys(SEX_MOSAICS, 1.2)
    return kinds
