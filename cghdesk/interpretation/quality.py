"""A sample's quality and detection limits in words, for the QC tab and the report."""

from cghdesk.model.calls import Direction
from cghdesk.model.probes import Source
from cghdesk.model.regions import size_text
from cghdesk.model.results import Sex, Summary

SCOPE = (
    "For research use until a laboratory has validated it. "
    "Array-CGH sees no balanced change, loss of heterozygosity or polyploidy."
)


def number_text(value: float) -> str:
    """A QC metric, with fewer decimals the larger it is: 0.152, 12.3, 1,234."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    if abs(value) >= 3:
        return f"{value:.1f}"
    return f"{value:.3f}"


def detection_limit_text(summary: Summary) -> str:
    """The smallest changes that this sample can show at its measured noise."""
    sensitivity = summary.sensitivity
    if sensitivity is None:
        return "Not estimated for this calling method."
    loss = _smallest_change_text(Direction.LOSS, sensitivity.loss_probes, sensitivity.probe_spacing)
    gain = _smallest_change_text(Direction.GAIN, sensitivity.gain_probes, sensitivity.probe_spacing)
    fraction = sensitivity.mosaic_fraction
    mosaic = f"a trisomy in {fraction:.0%} of cells" if fraction is not None and fraction < 1 else "no mosaic"
    return f"At its measured noise: {loss}, {gain}, and {mosaic}."


def _smallest_change_text(direction: Direction, probes: int | None, probe_spacing: int) -> str:
    if probes is None:
        return f"no one-copy {direction} of any size"
    return f"a one-copy {direction} of {probes:,} probes (about {size_text(probes * probe_spacing)})"


def sexes(summary: Summary, stated: tuple[object, object]) -> str:
    """Sample male (inferred), reference female (stated). `stated` holds the settings for the two sexes."""
    stated_sample, stated_reference = stated
    sample = _sex_text(summary.pairing.sample, stated_sample)
    reference = _sex_text(summary.pairing.reference, stated_reference)
    return f"Sample {sample}, reference {reference}."


def _sex_text(sex: Sex, stated: object) -> str:
    if sex == "unsure":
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
