"""Tables of probes: their columns' roles, positions and scales."""
