"""The writers' rules for users' text, for what only the window writes: the clipboard and the report's pages."""

from cghdesk.formats.writers.text import bare_cell, one_line

__all__ = ["bare_cell", "one_line"]
