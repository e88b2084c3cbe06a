"""Affymetrix SNP arrays: SNP 6.0 and CytoScan, as text or as the binary CYCHP."""
