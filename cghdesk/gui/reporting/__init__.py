"""Exports, pictures and the PDF report."""
