"""The project file, its formats and its migrations."""
