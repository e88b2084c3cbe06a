"""What a laboratory sets up for itself: QC limits and tracks."""
