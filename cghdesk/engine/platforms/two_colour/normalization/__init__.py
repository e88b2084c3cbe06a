"""Removes the dyes' bias, one module for each method."""
