"""Joins what the readers give into samples on a sorted design."""
