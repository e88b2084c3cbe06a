"""Work off the window's thread, and what keeps the window answering meanwhile."""
