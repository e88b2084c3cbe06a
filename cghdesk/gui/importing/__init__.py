"""Importing arrays."""
