"""A tumour's purity and ploidy, its summary, and its cancer genes."""
