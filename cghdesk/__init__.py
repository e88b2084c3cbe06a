"""Point-and-click array-CGH analysis for cytogeneticists."""

__version__ = "0.1.0"
