"""Families: who is whose parent, and where a child's change came from."""
