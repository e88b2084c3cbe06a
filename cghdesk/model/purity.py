"""A tumour's purity and ploidy, and how they turn a level into copies.

A level is read as a *mixture*: the copies averaged over all cells, on a scale where the baseline has two.

    mixture = 2 * (purity * copies + (1 - purity) * normal copies) / (purity * baseline copies + (1 - purity) * 2)
"""

from dataclasses import dataclass

from cghdesk.model.regions import Region

BASELINE_NAMES = {1: "haploid", 2: "diploid", 3: "triploid", 4: "tetraploid"}
NEARLY_PURE = 0.9
FAR_FROM_PATHOLOGIST = 0.2  # of purity: more than an estimate by eye is usually off


@dataclass(frozen=True, kw_only=True)
class Solution:
    purity: float  # the share of cells that have the tumour's commonest changes
    baseline_copies: int  # in a tumour cell, of what lies at zero
    ploidy: float  # the mean copies of the autosomes in a tumour cell
    chance: float = 1.0  # of this solution among those that fit
    changes_meaning: bool = False  # it gives other copies than the solution in use

    @property
    def copies_at_zero(self) -> float:
        """Of what lies at zero, averaged over the tumour's cells and the normal ones."""
        return self.purity * self.baseline_copies + 2 * (1 - self.purity)

    @property
    def step(self) -> float:
        """What one copy in every tumour cell adds to the mixture."""
        return 2 * self.purity / self.copies_at_zero

    def tumour_copies(self, mixture: float, normal_copies: int = 2) -> float:
        return mixture / self.step - normal_copies * (1 - self.purity) / self.purity

    def mixture_of(self, copies: float, normal_copies: int = 2) -> float:
        return self.step * (copies + normal_copies * (1 - self.purity) / self.purity)

    def unchanged_copies(self, normal_copies: int) -> int:
        """What a gain or loss departs from. A man's X and Y cannot follow an odd baseline, so there one copy counts."""
        copies, is_half = divmod(normal_copies * self.baseline_copies, 2)
        return normal_copies if is_half else copies

    @property
    def label(self) -> str:
        return f"{self.purity:.0%} purity, ploidy {self.ploidy:.1f}"


@dataclass(frozen=True)
class FittedLevel(Region):
    """A stretch of an autosome at one level."""

    log2: float


@dataclass(frozen=True, kw_only=True)
class PurityFit:
    solutions: tuple[Solution, ...]  # the one in use, and then the others from the likeliest down
    levels: tuple[FittedLevel, ...]  # what was fitted, with what lies at the baseline
    changes: int  # how many distinct changes it rests on
    purity_range: tuple[float, float]  # at the highest and the lowest response that the array may have
    is_chosen: bool = False  # by the analyst
    uses_alleles: bool = False

    @property
    def solution(self) -> Solution:
        return self.solutions[0]
