"""Stretches of a chromosome."""

import re
from dataclasses import dataclass

from cghdesk.model.chromosomes import canonical

_BEYOND_ANY_GENOME = 2**40  # bases
_TYPED_LOCUS = re.compile(r"(\w+)\s*[:\s]\s*(\d[\d,]*)(?:\s*[-–_\s]\s*(\d[\d,]*))?")


@dataclass(frozen=True)
class Region:
    chrom: str
    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def region(self) -> "Region":
        """The bare region of anything that extends this class."""
        return Region(self.chrom, self.start, self.end)

    @property
    def locus(self) -> str:
        """As people write it: 1-based and inclusive."""
        return f"{self.chrom}:{self.start + 1:,}-{self.end:,}"

    def overlap(self, other: "Region") -> int:
        """The number of shared bases."""
        if self.chrom != other.chrom:
            return 0
        return max(0, min(self.end, other.end) - max(self.start, other.start))

    def reciprocal_overlap(self, other: "Region") -> float:
        """The shared bases as a share of the larger region."""
        return self.overlap(other) / max(self.size, other.size, 1)

    def contains(self, other: "Region") -> bool:
        return self.chrom == other.chrom and self.start <= other.start and other.end <= self.end

    def encloses(self, other: "Region") -> bool:
        """Whether it contains the other, and more."""
        return self.contains(other) and other.size < self.size


def parse_locus(text: str, autosomes: int = 22) -> Region | None:
    """Read `chr7:1,000-2,000` or `7:1000`, 1-based and inclusive."""
    match = _TYPED_LOCUS.fullmatch(text.strip())
    chrom = canonical(match[1], autosomes) if match else None
    if not match or not chrom:
        return None
    first, last = sorted(int(number.replace(",", "")) for number in (match[2], match[3] or match[2]))
    if last >= _BEYOND_ANY_GENOME:
        return None
    return Region(chrom, max(first - 1, 0), max(last, 1))


def size_text(bases: float) -> str:
    """To three figures, in the unit that suits it."""
    if bases >= 999e6:
        return f"{bases / 1e6:.0f} Mb"
    if bases >= 999_500:  # which would round to 1000 kb
        return f"{bases / 1e6:.3g} Mb"
    if bases >= 1000:
        return f"{bases / 1e3:.3g} kb"
    return f"{bases:.0f} bp"
