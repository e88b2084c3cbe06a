"""Families: linking parents, and reading their probes for the shown sample."""
