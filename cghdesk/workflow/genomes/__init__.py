"""Installing, downloading and removing genomes."""
