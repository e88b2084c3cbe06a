"""Point-and-click array-CGH analysis for cytogeneticists. `analyze` and `open_project` are its Python API."""

from typing import TYPE_CHECKING, Any

from cghdesk.model.errors import CghError
from cghdesk.version import __version__

if TYPE_CHECKING:
    from cghdesk.api import Run, analyze, open_project

__all__ = ["CghError", "Run", "__version__", "analyze", "open_project"]


def __getattr__(name: str) -> Any:
    """The API loads pandas, which the window must be able to start without."""
    if name not in __all__:
        raise AttributeError(f"module 'cghdesk' has no attribute '{name}'")
    from cghdesk import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
