"""What a laboratory sets up once: genomes, QC limits, its own tracks and the analyst's name."""
