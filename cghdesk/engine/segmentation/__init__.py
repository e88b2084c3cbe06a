"""Segmentation: cuts each chromosome into runs of one level."""
