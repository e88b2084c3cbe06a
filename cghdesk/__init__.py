"""Point-and-click array-CGH analysis for cytogeneticists."""

from cghdesk.version import __version__

__all__ = ["__version__"]
