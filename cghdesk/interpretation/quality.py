"""A sample's quality and detection limits in words, for the QC tab and the report."""

from cghdesk.model.alleles import MOSAIC_LIMIT_SIZE, AlleleRules
from cghdesk.model.calls import Direction
from cghdesk.model.coverage import autosomes_text
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Source
from cghdesk.model.regions import size_text
from cghdesk.model.results import ResponseSource, Sensitivity, Sex, Summary

BLIND_SPOTS = "Array-CGH sees no balanced change, loss of heterozygosity or polyploidy."
SCOPE = (
    "For research use until a laboratory has validated it. No array sees a balanced change, and without alleles none "
    "sees loss of heterozygosity or polyploidy."
)
_BLIND_SPOTS_WITH_ALLELES = (
    "The array shows no balanced change, and no tetraploidy of two like pairs. Without a parent's genotypes, it shows "
    "no uniparental heterodisomy. A mosaic of X or Y in under a third of the cells may not show."
)
_BLIND_SPOTS_WITHOUT_RATIOS = (
    "Copy number was not assessed. Without a parent's genotypes, neither was uniparental heterodisomy."
)
_MIXTURE_IN_READS = 25  # %: a few dozen reads give a share far less closely than an array does
_RESPONSE_SOURCES = {
    ResponseSource.SEX_CHROMOSOMES: "as read from X against the other sex",
    ResponseSource.CHANGES: "as read from its own changes of whole copies",
    ResponseSource.PANEL: "as read from X in the arrays of its panel",
    ResponseSource.ASSUMED: "which is assumed, since this array gives no way to measure it",
    ResponseSource.STATED: "as was stated",
    ResponseSource.ALLELES: "as read from changes whose copies the alleles give",
}


def number_text(value: float) -> str:
    """A QC metric, with fewer decimals the larger it is: 0.152, 12.3, 1,234."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    if abs(value) >= 3:
        return f"{value:.1f}"
    return f"{value:.3f}"


def blind_spots(summary: Summary) -> str:
    if summary.alleles is None:
        return BLIND_SPOTS
    return _BLIND_SPOTS_WITH_ALLELES if summary.has_ratios else _BLIND_SPOTS_WITHOUT_RATIOS


def alleles_text(summary: Summary, rules: AlleleRules) -> str:
    """Empty without allele data."""
    alleles = summary.alleles
    if alleles is None:
        return ""
    sentences = [f"{alleles.markers:,} markers have a genotype."]
    if alleles.roh_percent is not None:
        sentences.append(
            f"Runs of homozygosity of {rules.counted_run_mb:g} Mb or more hold {alleles.roh_percent:.1f}% of "
            f"{autosomes_text(summary)}."
        )
    if alleles.least_mosaic is not None:
        sentences.append(
            f"Copy-neutral LOH of {size_text(MOSAIC_LIMIT_SIZE)} shows from about {alleles.least_mosaic:.0%} of cells."
        )
    if alleles.has_shares and alleles.foreign_share is None and not summary.has_flag(FlagKind.RAW_SHARES):
        least = rules.mixture_percent if alleles.has_ratios else max(rules.mixture_percent, _MIXTURE_IN_READS)
        sentences.append(f"No other person's DNA shows, of which under {least:g}% might not.")
    return " ".join(sentences)


def detection_limit_text(summary: Summary) -> str:
    """The smallest changes that this sample can show at its measured noise."""
    sensitivity = summary.sensitivity
    if not summary.has_ratios:
        return "No loss or gain, for the file has no ratios."
    if sensitivity is None:
        return "Not estimated for this calling method."
    loss = _smallest_change_text(Direction.LOSS, sensitivity.loss_probes, sensitivity.probe_spacing)
    gain = _smallest_change_text(Direction.GAIN, sensitivity.gain_probes, sensitivity.probe_spacing)
    sentences = [f"On the autosomes: in every cell, {loss} and {gain}.", _mosaic_text(sensitivity)]
    if response := summary.shown_response:
        sentences.append(f"These hold down to a response of {response.least:.0%}.")
    if summary.response:
        sentences.append(_sex_chromosome_limits(summary))
    return " ".join(filter(None, sentences))


def _mosaic_text(sensitivity: Sensitivity) -> str:
    mosaics = []
    if sensitivity.mosaic_fraction is not None and sensitivity.mosaic_fraction < 1:
        text = f"a trisomy in {sensitivity.mosaic_fraction:.0%} of cells"
        if sensitivity.any_mosaic_fraction is not None:
            text += f" ({sensitivity.any_mosaic_fraction:.0%} for the hardest chromosome)"
        mosaics.append(text)
    if sensitivity.segment_fraction is not None:
        mosaics.append(f"a change of {size_text(sensitivity.segment_size)} in {sensitivity.segment_fraction:.0%}")
    return f"As a mosaic, {' and '.join(mosaics)}." if mosaics else "No mosaic is sure to show."


def _sex_chromosome_limits(summary: Summary) -> str:
    pairing = summary.pairing
    if not pairing.assessed or pairing.reference == "none":
        return ""
    if summary.masked:
        return "X and Y are less sure: a mosaic of either may not show."
    if pairing.sample == pairing.reference:
        return "Y is less sure: its gain or loss in a third of the cells, or fewer, may not show."
    hidden = "a mosaic of X or Y or a mixture of XX and XY"
    if pairing.sample == "male":
        hidden = "a gain within Y, a mosaic of X or Y, or a mixture of XX and XY"
    return f"Against a reference of the other sex, {hidden} may not show."


def response_text(summary: Summary) -> str:
    """Empty for a result of version 0.1.0, and where the sex is masked."""
    response = summary.shown_response
    if response is None:
        return ""
    return f"The array shows {response.value:.0%} of the ideal ratio, {_RESPONSE_SOURCES[response.source]}."


def _smallest_change_text(direction: Direction, probes: int | None, probe_spacing: int) -> str:
    if probes is None:
        return f"no one-copy {direction} of any size"
    return f"a one-copy {direction} of {probes:,} probes (about {size_text(probes * probe_spacing)})"


def sexes(summary: Summary, stated: tuple[object, object]) -> str:
    """Sample male (inferred), reference female (stated). `stated` holds the settings for the two sexes."""
    stated_sample, stated_reference = stated
    sample = _sex_text(summary.pairing.sample, stated_sample)
    if summary.pairing.reference == "none":
        return f"Sample {sample}."
    reference = _sex_text(summary.pairing.reference, stated_reference)
    return f"Sample {sample}, reference {reference}."


def _sex_text(sex: Sex, stated: object) -> str:
    if sex in ("unsure", "masked"):
        return sex
    return f"{sex} (stated)" if sex == stated else f"{sex} (inferred)"


def probes_used(summary: Summary, source: Source) -> str:
    text = f"{summary.probes:,} used."
    dropped = source.dropped | summary.dropped
    if reasons := [f"{count:,} {reason}" for reason, count in dropped.items() if count]:
        text += f" Spots left out: {', '.join(reasons)}."
    return text


def platform(source: Source) -> str:
    """As much as the file tells of its format, design and barcode."""
    parts = []
    if source.format:
        parts.append(source.format)
    if source.design:
        parts.append(f"design {source.design}")
    if source.barcode:
        parts.append(f"barcode {source.barcode}")
    return ", ".join(parts)
