"""The samples of one build side by side."""
