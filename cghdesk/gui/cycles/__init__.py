"""A cycle's embryos side by side, and what is set for all of them."""
