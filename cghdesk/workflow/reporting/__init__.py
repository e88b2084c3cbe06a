"""What leaves a project: exports, a run's tables, and what a report says."""
