"""Calling: decides which segments are changes."""
