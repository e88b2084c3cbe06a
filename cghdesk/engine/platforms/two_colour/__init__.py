"""Two-colour arrays: the spot filter, the slide surface, normalization, and their QC."""
