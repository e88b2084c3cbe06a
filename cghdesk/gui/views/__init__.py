"""The four linked views, and the tracks under the chromosome."""
