"""What a laboratory keeps across its projects: the database of cases, the shared settings, and its tracks."""
