"""What a laboratory sets up once: genomes, QC limits and its own tracks."""
