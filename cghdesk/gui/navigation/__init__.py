"""Moving along the genome, and choosing what the views show."""
