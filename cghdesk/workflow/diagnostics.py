"""The figures of the Diagnostics tab. Nothing here is stored."""

from cghdesk.engine import diagnostics
from cghdesk.engine.diagnostics import Figure, Series, ma_curves
from cghdesk.engine.segmentation.cghss import CghSs
from cghdesk.engine.settings import Settings, changed, section_fields
from cghdesk.model.probes import Floats
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.workflow.analysis import Analyser

__all__ = ["Figure", "Series", "compared", "figures", "ma_curves"]


def figures(topic: str, sample: Sample, result: Result, region: Region, x: Floats) -> list[Figure]:
    if topic == "cghss":
        segmenter = Settings.of(sample.settings).segmentation
        return diagnostics.cghss_steps(result, region, segmenter if isinstance(segmenter, CghSs) else CghSs())
    if topic == "noise":
        return diagnostics.noise(result, str(sample.settings.get("qc.hurst_method")))
    if topic == "common":
        return diagnostics.common_profile(result, x)
    return {"channels": diagnostics.channels, "surface": diagnostics.surface, "gc": diagnostics.gc}[topic](result)


def compared(
    analyser: Analyser, sample: Sample, result: Result, region: Region, key: str, method: str, progress: Progress
) -> list[Figure]:
    """The stored result beside what another method for one step would give."""
    titles = section_fields(key.partition(".")[0], sample.settings)[key].choices or {}
    other = analyser.trial(sample, changed(sample.settings, {key: method}), progress)
    return diagnostics.overlay({f"{titles[sample.settings[key]]} (in use)": result, titles[method]: other}, region)
