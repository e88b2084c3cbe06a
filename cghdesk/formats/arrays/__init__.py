"""One reader for each vendor. `registry.open_reader` is the way in."""
