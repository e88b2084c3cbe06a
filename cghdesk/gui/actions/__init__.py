"""Every action of the window: its words, its key, when it can be used, and what it does."""
