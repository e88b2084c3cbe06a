"""A sample's quality and reach in words, for the QC tab and the report."""

from cghdesk.model.probes import Source
from cghdesk.model.regions import size_text
from cghdesk.model.results import Summary

SCOPE = (
    "For research use until a laboratory has validated it. "
    "Array-CGH sees no balanced change, loss of heterozygosity or polyploidy."
)


def number_text(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}" if abs(value) >= 3 else f"{value:.3f}"


def detection_limit_text(summary: Summary) -> str:
    """What this sample can show at its measured noise."""
    found = summary.sensitivity
    if found is None:
        return "Not estimated for this calling method."

    def smallest(kind: str, probes: int | None) -> str:
        if probes is None:
            return f"no one-copy {kind} of any size"
        return f"a one-copy {kind} of {probes:,} probes (about {size_text(probes * found.probe_spacing)})"

    fraction = found.mosaic_fraction
    mosaic = f"a trisomy in {fraction:.0%} of cells" if fraction is not None and fraction < 1 else "no mosaic"
    loss, gain = smallest("loss", found.loss_probes), smallest("gain", found.gain_probes)
    return f"At its measured noise: {loss}, {gain}, and {mosaic}."


def sexes(summary: Summary, stated: tuple[object, object]) -> str:
    pairing = summary.pairing
    parts = (
        f"{role} {sex}" + ("" if sex == "unsure" else " (stated)" if sex == given else " (inferred)")
        for role, sex, given in zip(("Sample", "reference"), (pairing.sample, pairing.reference), stated, strict=True)
    )
    return ", ".join(parts) + "."


def probes_used(summary: Summary, source: Source) -> str:
    dropped = source.dropped | summary.dropped
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items() if count)
    return f"{summary.probes:,} used." + (f" Spots left out: {reasons}." if reasons else "")


def platform(source: Source) -> str:
    parts = (source.format, source.design and f"design {source.design}", source.barcode and f"barcode {source.barcode}")
    return ", ".join(filter(None, parts))
