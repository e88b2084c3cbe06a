"""VCF files of SNP arrays and of sequencing: ratios and allele frequencies, allele depths, or genotypes alone."""
