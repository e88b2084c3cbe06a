"""What the alleles say by themselves: their bands, their balance along the genome, and the sets of chromosomes."""
