"""Running samples: the method panel, reference panels and diagnostics."""
