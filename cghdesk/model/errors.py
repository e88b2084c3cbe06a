"""Errors whose message is written for the user, and shown without a traceback."""


class CghError(Exception):
    """Something that the user can understand and act on."""


class InputError(CghError):
    """A file cannot be read, or cannot be read without a guess."""


class SettingsError(CghError):
    """A setting is unknown or out of range."""


class AnalysisError(CghError):
    """A sample cannot be analysed."""


class ProjectError(CghError):
    """The project file cannot be opened or changed."""


class ExportError(CghError):
    """A file cannot be written."""


class LaboratoryError(CghError):
    """The laboratory's database cannot be reached, or refuses. The message never holds a password."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work."""


class ImportCancelled(Cancelled):
    """An import stopped before it had taken in all its files."""

    def __init__(self, left_out: list[str]) -> None:
        super().__init__()
        self.left_out = left_out  # the names of the samples or files that are not, or not wholly, in the project
