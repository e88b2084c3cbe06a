"""The project file: its samples, the analyst's edits, and the audit trail."""
