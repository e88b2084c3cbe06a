"""Running samples, their settings, and their reference panels."""
