"""The figures of the Diagnostics tab. Nothing here is stored."""

from cghdesk.engine import diagnostics
from cghdesk.engine.diagnostics import Figure, Series, ma_curves
from cghdesk.engine.segmentation.cghss import CghSs
from cghdesk.engine.settings import Settings, apply_changes, section_fields
from cghdesk.model.probes import Floats
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.workflow.analysis.diagnostic_topics import DiagnosticTopic
from cghdesk.workflow.analysis.methods import known_settings
from cghdesk.workflow.analysis.requests import Analysis

__all__ = ["Figure", "Series", "compare_method", "figures", "ma_curves"]


def figures(topic: DiagnosticTopic, sample: Sample, result: Result, region: Region, x: Floats) -> list[Figure]:
    """`region` is the zoomed range, and `x` each probe's place along the genome."""
    match topic:
        case DiagnosticTopic.CHANNELS:
            return diagnostics.channels(result)
        case DiagnosticTopic.SURFACE:
            return diagnostics.surface(result)
        case DiagnosticTopic.GC:
            return diagnostics.gc(result)
        case DiagnosticTopic.COMMON_PROFILE:
            return diagnostics.common_profile(result, x)
        case DiagnosticTopic.NOISE:
            return diagnostics.noise(result, str(sample.settings.get("qc.hurst_method")))
        case DiagnosticTopic.CGHSS:
            segmenter = Settings.of(known_settings(sample.settings)).segmentation
            return diagnostics.cghss_steps(result, region, segmenter if isinstance(segmenter, CghSs) else CghSs())


def compare_method(
    analysis: Analysis, sample: Sample, result: Result, region: Region, section: str, method: str, progress: Progress
) -> list[Figure]:
    """The stored result beside what another method for one step would give."""
    key = f"{section}.method"
    titles = section_fields(section, sample.settings)[key].choices or {}
    other = analysis.runner.trial(sample, apply_changes(known_settings(sample.settings), {key: method}), progress)
    return diagnostics.overlay({f"{titles[sample.settings[key]]} (in use)": result, titles[method]: other}, region)
