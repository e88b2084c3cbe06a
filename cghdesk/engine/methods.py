"""The registry: every section of the settings, and every method that can fill it. A new method is one line here."""

from collections.abc import Mapping
from dataclasses import dataclass

from cghdesk.engine import baseline, qc, smoothing
from cghdesk.engine.calling import cghss as cghss_calling
from cghdesk.engine.calling import thresholds
from cghdesk.engine.copy_number.sexes import Sexes
from cghdesk.engine.correction import gc, recurrent
from cghdesk.engine.kinds import Embryo, Tumour
from cghdesk.engine.platforms.two_colour import filtering, spatial
from cghdesk.engine.platforms.two_colour.normalization import cghnormaliter, channel, poplowess, simple
from cghdesk.engine.segmentation import cbs, cghplotter, cghseg, cghss, gada, haarseg
from cghdesk.model.alleles import AlleleRules, Platform
from cghdesk.model.presets import EMBRYO_KINDS, SampleKind
from cghdesk.model.settings import ImportSettings


@dataclass(frozen=True)
class Section:
    title: str
    methods: Mapping[str, type] | type  # by name, the default first; or the section's one settings class
    help: str = ""
    kinds: tuple[SampleKind, ...] = tuple(SampleKind)  # of sample that have it
    platforms: tuple[Platform, ...] = (Platform.TWO_COLOUR, Platform.SNP_ARRAY)  # on which it has any effect

    @property
    def choices(self) -> Mapping[str, type]:
        """The methods to choose from. It is empty for a section that has one settings class."""
        return {} if isinstance(self.methods, type) else self.methods


NORMALIZATIONS = {
    "poplowess": poplowess.PopLowess,
    "median": simple.Median,
    "lowess": simple.Lowess,
    "cghnormaliter": cghnormaliter.CghNormaliter,
    "channel": channel.ChannelStandardization,
    "none": simple.NoNormalization,
}
GC_CORRECTIONS = {
    "robust": gc.RobustGc,
    "weighted": gc.WeightedGc,
    "probe": gc.ProbeGc,
    "none": gc.NoGc,
}
RECURRENT_CORRECTIONS = {
    "none": recurrent.NoRecurrent,
    "spline": recurrent.Spline,
    "residual": recurrent.Residual,
}
SEGMENTERS = {
    "cbs": cbs.Cbs,
    "cghss": cghss.CghSs,
    "cghplotter": cghplotter.CghPlotter,
    "cghseg": cghseg.CghSeg,
    "haarseg": haarseg.HaarSeg,
    "gada": gada.Gada,
}
CALLERS = {
    "cghss": cghss_calling.CghSsCaller,
    "published": thresholds.Published,
    "adaptive": thresholds.Adaptive,
    "fixed": thresholds.Fixed,
}

_TWO_COLOUR = (Platform.TWO_COLOUR,)
SECTIONS = {
    "import": Section("Import", ImportSettings, platforms=_TWO_COLOUR),
    "sample": Section("Sample", Sexes, platforms=tuple(Platform)),
    "tumour": Section("Tumour", Tumour, kinds=(SampleKind.TUMOUR,)),
    "embryo": Section("Embryo", Embryo, kinds=EMBRYO_KINDS),
    "filter": Section("Filter", filtering.Filter, platforms=_TWO_COLOUR),
    "spatial": Section("Slide surface", spatial.Spatial, platforms=_TWO_COLOUR),
    "normalization": Section(
        "Normalization", NORMALIZATIONS, "Removes the dyes' bias, which varies with intensity.", platforms=_TWO_COLOUR
    ),
    "baseline": Section("Baseline", baseline.Baseline),
    "gc": Section("GC correction", GC_CORRECTIONS, "Removes the waves that follow the genome's GC content."),
    "recurrent": Section("Artefacts", RECURRENT_CORRECTIONS, "Removes what recurs on every array of a batch."),
    "smoothing": Section("Smoothing", smoothing.Smoothing),
    "segmentation": Section("Segmentation", SEGMENTERS, "Cuts each chromosome into stretches of one level."),
    "calling": Section("Calling", CALLERS, "Decides which segments are gains and losses."),
    "alleles": Section("Alleles", AlleleRules, platforms=(Platform.SNP_ARRAY, Platform.ALLELES_ALONE)),
    "qc": Section("QC limits", qc.Qc, platforms=tuple(Platform)),
}
