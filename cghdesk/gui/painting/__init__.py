"""Draws probes, segments and tracks, for the views and the report alike."""
