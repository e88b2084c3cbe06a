"""Readers of annotation: BED, UCSC, ClinGen, DGV and sequence."""
