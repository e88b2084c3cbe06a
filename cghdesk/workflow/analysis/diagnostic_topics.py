"""What the Diagnostics tab can show. The window lists these before the methods have been loaded."""

from enum import StrEnum


class DiagnosticTopic(StrEnum):
    CHANNELS = "channels"
    SURFACE = "surface"
    GC = "gc"
    COMMON_PROFILE = "common"
    NOISE = "noise"
    CGHSS = "cghss"
