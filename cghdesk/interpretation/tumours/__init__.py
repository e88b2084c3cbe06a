"""What a tumour's calls mean: its cancer genes, its karyotype in brief, known patterns, and recurrence in a cohort."""
