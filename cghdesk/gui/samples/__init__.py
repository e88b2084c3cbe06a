"""Samples: the list, the banner, QC, history, details and sign-off."""
