"""The engine beside the three papers' own results: `python -m tests.benchmarks.papers [SECTION...]`."""
