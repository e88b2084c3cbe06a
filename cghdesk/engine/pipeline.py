"""One sample from probes to result: a platform makes the profile, and the shared steps take it from there.

The result depends on nothing but the probes, the genome, the settings, the panel and a matched normal.
"""

from cghdesk.engine import shared_steps
from cghdesk.engine.correction.panel import Member
from cghdesk.engine.platforms.alleles.markers import MarkerSettings
from cghdesk.engine.platforms.alleles.profiling import markers_alone, with_alleles
from cghdesk.engine.platforms.two_colour.profiling import make_profile
from cghdesk.engine.profile import Profile
from cghdesk.engine.settings import Settings
from cghdesk.engine.stages import StageCache
from cghdesk.engine.without_ratios import analyse_alleles
from cghdesk.genome.build import Genome
from cghdesk.model.genotypes import Genotypes
from cghdesk.model.panels import Panel
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Probes
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.results import Result

_PLATFORM_SHARE = 1 / 3  # of a run's progress


class Pipeline:
    """Redoes only the stages that a change touches. Not for use by two threads at once."""

    def __init__(self, probes: Probes, genome: Genome | None) -> None:
        self.probes = probes
        self.genome = genome
        self._stages = StageCache()

    def run(
        self,
        settings: Settings,
        panel: Panel | None = None,
        progress: Progress = silent,
        normal: Genotypes | None = None,
    ) -> Result:
        """`normal` holds the genotypes of a tumour's matched normal."""
        is_tumour = settings.kind is SampleKind.TUMOUR
        of_markers = MarkerSettings(settings.alleles.mixture_percent / 100, is_tumour, normal if is_tumour else None)
        if not self.probes.has_ratios:
            progress(0, "Reading the alleles")
            markers = self._stages.run(markers_alone, self.probes, self.genome, of_markers)
            return analyse_alleles(self.probes, *markers, self.genome, settings)
        profile = self._profile(settings, portion(progress, 0, _PLATFORM_SHARE))
        if self.probes.has_one_channel:
            progress(_PLATFORM_SHARE, "Reading the alleles")
            profile = self._stages.run(with_alleles, profile, of_markers)
        return shared_steps.analyse(profile, settings, panel, self._stages, portion(progress, _PLATFORM_SHARE, 1))

    def member(self, name: str, settings: Settings, progress: Progress = silent) -> Member:
        """This sample as a member of a reference panel."""
        profile = self._profile(settings, portion(progress, 0, _PLATFORM_SHARE))
        progress(_PLATFORM_SHARE, "Correcting GC waves")
        return shared_steps.panel_member(name, profile, settings, self._stages)

    def _profile(self, settings: Settings, progress: Progress) -> Profile:
        return make_profile(self.probes, self.genome, settings, self._stages, progress)
