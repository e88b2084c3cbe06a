"""The data that every layer shares. Coordinates are 0-based and half-open."""
