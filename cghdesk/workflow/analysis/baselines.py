"""The settings that put a sample's baseline on a population or a region."""

from cghdesk.model.results import Summary
from cghdesk.model.settings import Stored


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


def other_baseline(summary: Summary) -> Stored:
    """For an ambiguous baseline: the largest population apart from the one that now lies at zero."""
    populations = summary.populations
    numbers = range(len(populations))
    taken = min(numbers, key=lambda number: abs(populations[number].level))
    others = [number for number in numbers if number != taken]
    return baseline_at_population(summary, max(others, key=lambda number: populations[number].share, default=taken))
