"""Calls: their table, editing, and the ACMG worksheet."""
