"""The engine beside R's DNAcopy: `python -m tests.benchmarks.peers [SECTION...]`."""
