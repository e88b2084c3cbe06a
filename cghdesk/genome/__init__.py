"""Genome builds and what is known about them."""
