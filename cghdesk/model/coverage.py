"""What an analysis did and did not assess."""

from collections.abc import Collection

from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import X, Y, is_autosome, order, short
from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary

HUMAN_AUTOSOMES = 22


def main_zones(summary: Summary) -> dict[str, Zone]:
    """Each chromosome's largest. It speaks for X and Y, which a pseudo-autosomal region alone cannot count."""
    return {zone.chrom: zone for zone in sorted(summary.zones, key=lambda zone: zone.size)}


def assessed_chromosomes(summary: Summary) -> set[str]:
    """The chromosomes whose number of copies was judged."""
    return {chrom for chrom, zone in main_zones(summary).items() if _is_counted(zone, summary)}


def _is_counted(zone: Zone, summary: Summary) -> bool:
    if is_autosome(zone.chrom) or zone.chrom in summary.masked:
        return zone.assessed
    return zone.assessed and summary.pairing.assessed and zone.normal_copies is not None


def y_only_seen(summary: Summary) -> bool:
    """Against a female reference, a male's Y shows that it is there, even where no change within it was called."""
    has_probes = any(region.chrom == Y for region in (*summary.zones, *summary.no_data))
    return has_probes and summary.pairing.sample == "male" and summary.pairing.reference == "female"


def sex_chromosomes_assessed(summary: Summary) -> bool:
    assessed = assessed_chromosomes(summary)
    # Without probes on Y, 45,X cannot be told from a male.
    return X in assessed and (Y in assessed or summary.pairing.sample in ("female", "masked") or y_only_seen(summary))


def missing_autosomes(summary: Summary) -> list[str]:
    """Those that were not assessed."""
    assessed = assessed_chromosomes(summary)
    expected = (f"chr{number}" for number in range(1, _expected_autosomes(summary, assessed) + 1))
    return [chrom for chrom in expected if chrom not in assessed]


def autosomes_text(summary: Summary) -> str:
    """What a share of the autosomes is of: "the autosomes", or "the 2 autosomes that have probes"."""
    probed = {zone.chrom for zone in summary.zones if is_autosome(zone.chrom)}
    if len(probed) >= _expected_autosomes(summary, probed) and not summary.has_flag(FlagKind.PARTIAL_GENOME):
        return "the autosomes"
    return "the one autosome that has probes" if len(probed) == 1 else f"the {len(probed)} autosomes that have probes"


def _expected_autosomes(summary: Summary, seen: Collection[str]) -> int:
    """Without a human genome, only the highest number that was seen can tell."""
    if summary.genome.startswith("hg"):
        return HUMAN_AUTOSOMES
    return max((order(chrom)[0] for chrom in seen if short(chrom).isdigit()), default=0)


def regions_without_data(summary: Summary) -> list[Region]:
    """With a female sample or reference, Y has no ratio to measure, and so does not count."""
    y_is_expected = "female" not in (summary.pairing.sample, summary.pairing.reference)
    return [region for region in summary.no_data if region.chrom != Y or y_is_expected]
