"""SNP arrays and variant calls: one channel of ratios, or none, beside the alleles."""
