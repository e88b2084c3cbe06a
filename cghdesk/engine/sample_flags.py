"""Flags what concerns a sample as a whole: its genome, its baseline, its noise and its panel."""

from collections.abc import Iterator, Sequence

from cghdesk.engine.qc import IMPOSSIBLE_DLRS, SUSPECT_DLRS
from cghdesk.genome.arms import expected_autosomes
from cghdesk.genome.build import Genome
from cghdesk.model.calls import MOST_WITHOUT_COPY, Call, Direction, Zone
from cghdesk.model.chromosomes import X, is_autosome
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.panels import Panel
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.settings import Stored


def genome_flags(positions: Positions, genome: Genome | None, build: str) -> Iterator[Flag]:
    if genome is None:
        cause = f"The build {build} is not installed" if build else "The genome build is not known"
        yield Flag(FlagKind.NO_GENOME, f"{cause}, so there are no bands, genes, GC correction or ISCN.")
    autosomes = sum(map(is_autosome, positions.chromosomes))
    if autosomes < expected_autosomes(positions, genome):
        detail = f"Only {autosomes} of the autosomes have probes. Nothing is known of the others."
        if not autosomes:
            detail = "No autosome has probes, so nothing is known of them."
        yield Flag(FlagKind.PARTIAL_GENOME, detail)


def baseline_flags(calls: Sequence[Call], zones: Sequence[Zone], kind: SampleKind) -> Iterator[Flag]:
    """A tumour's copies come from its fit, which has its own flag."""
    without_copy = [call for call in calls if call.copy_number == 0 and not call.is_mosaic]
    genome = sum(zone.size for zone in zones if is_autosome(zone.chrom))
    has_lower_level = any(is_autosome(call.chrom) and call.direction is Direction.LOSS for call in calls)
    lacks_x = has_lower_level and any(call.chrom == X and call.whole_chromosome for call in without_copy)
    lacks_much = sum(call.size for call in without_copy if is_autosome(call.chrom)) > MOST_WITHOUT_COPY * genome
    if kind is not SampleKind.TUMOUR and (lacks_x or lacks_much):
        detail = (
            f"At this baseline, no copy is left of {'X' if lacks_x else 'much of the genome'}. Choose a lower level."
        )
        yield Flag(FlagKind.IMPOSSIBLE_BASELINE, detail, QcStatus.REVIEW)


def noise_flags(dlrs: float) -> Iterator[Flag]:
    if dlrs < SUSPECT_DLRS:
        detail = (
            f"The ratios have less noise than any array gives (DLRS {dlrs:.3f}). "
            "Are they smoothed, segment means, or one channel twice?"
        )
        yield Flag(FlagKind.NO_NOISE, detail, QcStatus.FAIL if dlrs < IMPOSSIBLE_DLRS else QcStatus.REVIEW)


def panel_flags(panel: Panel | None, upstream: Stored) -> Iterator[Flag]:
    if panel and (differing := panel.differing_settings(upstream)):
        of_panel = ", ".join(f"{key} {panel.upstream[key]}" for key in differing)
        of_sample = ", ".join(f"{key} {upstream[key]}" for key in differing)
        detail = f"The panel was built with {of_panel}, and this sample with {of_sample}. Build it anew."
        yield Flag(FlagKind.PANEL_DIFFERS, detail, QcStatus.REVIEW)
