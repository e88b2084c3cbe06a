"""Figures that show what each step did to a sample. They are plain numbers, for any plot to draw."""

from cghdesk.engine.diagnostics.corrections import common_profile, gc, noise
from cghdesk.engine.diagnostics.figures import Figure, Series
from cghdesk.engine.diagnostics.segments import cghss_steps, overlay
from cghdesk.engine.diagnostics.two_colour import channels, ma_curves, surface

__all__ = [
    "Figure",
    "Series",
    "cghss_steps",
    "channels",
    "common_profile",
    "gc",
    "ma_curves",
    "noise",
    "overlay",
    "surface",
]
