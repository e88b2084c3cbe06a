"""From dropped files to samples in a project."""
