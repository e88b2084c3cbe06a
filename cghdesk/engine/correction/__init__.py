"""Corrections for what is not copy number: GC waves, and artefacts that recur on every array."""
