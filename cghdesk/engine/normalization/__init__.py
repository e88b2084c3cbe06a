"""Normalization: removes the dyes' bias from the ratios."""
