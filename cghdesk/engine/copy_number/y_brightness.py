"""Reads Y from the test channel's brightness, where the reference has no Y to compare it with."""

from dataclasses import dataclass

import numpy as np

from cghdesk.model.probes import Floats, Mask

# The reference's Y over its X, in log2. A male's are about equal.
_DARK = -0.7
_BRIGHT = -0.35
_SURE_SDS = 4
_LEAST_RATIO = 0.25  # noise can make the test dimmer than a reference without Y, but not by whole copies


@dataclass(frozen=True, eq=False, kw_only=True)
class YSignal:
    """How brightly the reference shows Y."""

    rows: Mask  # the probes on Y, outside the pseudo-autosomal regions
    reference_copies: Floats  # at each of them, in units of one autosomal copy's brightness
    below_x: float  # the reference's Y over its X, in log2
    below_x_sd: float  # probes differ in brightness, and Y may have few

    def reference_has_y(self, stated_sex: str) -> bool | None:
        """Where the brightness cannot tell, the stated sex does."""
        if self.below_x < min(_DARK, -_SURE_SDS * self.below_x_sd):
            return False
        if self.below_x > _BRIGHT:
            return True
        return {"female": False, "male": True}.get(stated_sex)

    def by_brightness(self, log2: Floats) -> Floats:
        """The ratios, with log2(1 + copies) on Y: none reads 0, and one about +1.

        The copies are what the test shows beyond the reference, which has only cross-hybridization there.
        """
        copies = self.reference_copies * (2 ** np.clip(log2[self.rows], -20, 20) - 1)
        values = log2.copy()
        values[self.rows] = np.log2(np.maximum(1 + copies, _LEAST_RATIO))
        return values
