"""Illumina SNP arrays. GenomeStudio's wide tables are read as plain tables."""
