"""What a normalization method provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.populations import Populations, find_populations
from cghdesk.engine.spacing import fit_mask
from cghdesk.engine.step import StepOutput
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Positions
from cghdesk.quantiles import median


@dataclass(frozen=True)
class Normalization(ABC):
    title: ClassVar[str]
    centres_population: ClassVar[bool] = True  # zero goes to one population, not to the middle of all probes

    @abstractmethod
    def normalize(self, ratios: ProbeRatios) -> StepOutput:
        """May leave the curve that it subtracted, as rows A and M, in the diagnostic `curve_poplowess` or the like."""

    def populations(self, positions: Positions, values: Floats) -> Populations:
        """The populations that the baseline is chosen from."""
        return find_populations(positions, values)

    def centred_only(self, ratios: ProbeRatios, flagged: bool = False) -> StepOutput:
        """All that can be done with ratios alone."""
        values = ratios.log2 - median(ratios.log2[fit_mask(ratios.positions)])
        detail = f"{self.title} needs both channels, and the file has ratios only. They were centred."
        return StepOutput(values, (Flag(FlagKind.RATIOS_ONLY, detail),) if flagged else ())
