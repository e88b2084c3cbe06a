"""The use cases that the window and the command line share.

The modules that need pandas, scipy or numba load when first named, as `workflow.analysis`. The window names them only
on a worker, and so opens at once.
"""

import importlib
import threading
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cghdesk.workflow import analysis, demo, diagnostics, intake, methods, panels, review
    from cghdesk.workflow.importing import loading

__all__ = ["analysis", "demo", "diagnostics", "intake", "loading", "methods", "panels", "review"]
_loading = threading.RLock()  # numba and scipy import in circles, which two threads at once can break


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(name)
    with _loading:
        return importlib.import_module(f"{__name__}.importing.{name}" if name == "loading" else f"{__name__}.{name}")
