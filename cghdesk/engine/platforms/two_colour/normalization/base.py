"""What a normalization method provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Profile
from cghdesk.engine.robust import anchor
from cghdesk.engine.step import Step
from cghdesk.model.flags import Flag, FlagKind


@dataclass(frozen=True)
class Normalization(ABC):
    title: ClassVar[str]
    centres_population: ClassVar[bool] = True  # zero goes to one population, not to the middle of all probes

    @abstractmethod
    def normalize(self, profile: Profile) -> Step:
        """May leave the curve that it subtracted, as rows A and M, in the diagnostic `curve_poplowess` or the like."""

    def centred_only(self, profile: Profile, flagged: bool = False) -> Step:
        """All that can be done with ratios alone."""
        values = profile.log2 - np.median(profile.log2[anchor(profile.positions)])
        detail = f"{self.title} needs both channels, and the file has ratios only. They were centred."
        return Step(values, (Flag(FlagKind.RATIOS_ONLY, detail),) if flagged else ())
