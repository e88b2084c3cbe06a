"""The analyst's work on a sample: edits, details, sign-off and removal."""
