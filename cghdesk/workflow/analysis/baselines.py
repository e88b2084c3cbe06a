"""The settings that put a sample's baseline on a population or a region."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from cghdesk.model.calls import MOST_WITHOUT_COPY, Call
from cghdesk.model.chromosomes import X, is_autosome
from cghdesk.model.presets import SampleKind
from cghdesk.model.results import Summary
from cghdesk.model.settings import Stored

_LEAST_SIZE = 10_000_000  # bp
_LEAST_SHARE = 0.05  # of the autosomes
_SAME_LEVEL = 0.15  # log2
_NO_COPY = 0.7  # copies: one copy reads no lower, and against a level of three, one reads as two thirds


def baseline_at_population(summary: Summary, population: int) -> Stored:
    """`population` counts from the lowest level. There are three at most."""
    if population == 0:
        return {"baseline.level": "lowest"}
    if population == len(summary.populations) - 1:
        return {"baseline.level": "highest"}
    return {"baseline.level": "middle"}


def baseline_at_region(locus: str) -> Stored:
    """An empty locus gives the choice back to the program."""
    return {"baseline.level": "region" if locus else "auto", "baseline.region": locus}


@dataclass(frozen=True)
class OtherLevel:
    """A level that could be taken as the baseline."""

    log2: float
    share: float  # of the autosomes
    locus: str  # the longest stretch at that level

    @property
    def label(self) -> str:
        return f"{self.log2:+.2f} ({self.share:.0%} of the genome)"


def other_levels(summary: Summary, kind: SampleKind | None) -> list[OtherLevel]:
    """Each level that holds a fair share of the genome, from low to high, unless it would leave no copy of much.

    A tumour's baseline may have more than two copies, so there every level is possible.
    """
    zones = [zone for zone in summary.zones if is_autosome(zone.chrom)]
    genome = sum(zone.size for zone in zones)
    calls = [
        call for call in summary.calls if is_autosome(call.chrom) and call.size >= _LEAST_SIZE and not call.to_normal
    ]
    groups: list[list[Call]] = []
    for call in sorted(calls, key=lambda call: call.log2):
        if groups and call.log2 - median(other.log2 for other in groups[-1]) < _SAME_LEVEL:
            groups[-1].append(call)
        else:
            groups.append([call])
    levels = []
    for group in groups:
        longest = max(group, key=lambda call: call.size)
        levels.append(
            OtherLevel(median(call.log2 for call in group), sum(call.size for call in group) / genome, longest.locus)
        )
    at_zero = OtherLevel(0, 1 - sum(level.share for level in levels), "")
    return [
        level
        for level in levels
        if level.share >= _LEAST_SHARE
        and (kind is SampleKind.TUMOUR or _is_possible(level, [*levels, at_zero], summary))
    ]


def _is_possible(baseline: OtherLevel, levels: Sequence[OtherLevel], summary: Summary) -> bool:
    autosome = summary.zones[0]
    without_copy = sum(level.share for level in levels if autosome.copies_at(level.log2 - baseline.log2) < _NO_COPY)
    on_x = max((zone for zone in summary.zones if zone.chrom == X), key=lambda zone: zone.size, default=None)
    keeps_x = True
    if on_x and on_x.normal_copies:
        whole = [call.log2 for call in summary.calls if call.chrom == X and call.whole_chromosome]
        keeps_x = on_x.copies_at(next(iter(whole), on_x.expected_log2) - baseline.log2) >= _NO_COPY
    return keeps_x and without_copy <= MOST_WITHOUT_COPY
