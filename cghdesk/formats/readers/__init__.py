"""Reads scanners' files and tables. `registry.open_reader` is the way in."""
