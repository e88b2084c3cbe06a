"""All that makes the program start quickly.

The modules that need pandas, scipy or numba take seconds to load. Other modules name them through this one, as in
`startup.methods.resolve(...)`, and so load them on first use. The window opens without them, loads them on a worker
with `load_methods`, and never names them on its own thread before that has finished.

The modules of `storage.laboratory` need SQLAlchemy, and are named likewise, as in `startup.lab_searching`. They load
only when there is a database to ask.
"""

import importlib
import threading
from types import ModuleType
from typing import TYPE_CHECKING

from cghdesk.model.progress import Progress, silent

if TYPE_CHECKING:
    from cghdesk.storage.laboratory import copying as lab_copying
    from cghdesk.storage.laboratory import counting as lab_counting
    from cghdesk.storage.laboratory import database as lab_database
    from cghdesk.storage.laboratory import designs as lab_designs
    from cghdesk.storage.laboratory import searching as lab_searching
    from cghdesk.storage.laboratory import versions as lab_versions
    from cghdesk.storage.laboratory import writing as lab_writing
    from cghdesk.workflow.analysis import batch_panels, diagnostics, methods, runner, settings_page
    from cghdesk.workflow.families import genotypes
    from cghdesk.workflow.importing import demo
    from cghdesk.workflow.review import measuring

    __all__ = [
        "batch_panels",
        "demo",
        "diagnostics",
        "genotypes",
        "lab_copying",
        "lab_counting",
        "lab_database",
        "lab_designs",
        "lab_searching",
        "lab_versions",
        "lab_writing",
        "measuring",
        "methods",
        "runner",
        "settings_page",
    ]  # fmt: skip

_DEFERRED_MODULES = {
    "methods": "cghdesk.workflow.analysis.methods",
    "runner": "cghdesk.workflow.analysis.runner",
    "batch_panels": "cghdesk.workflow.analysis.batch_panels",
    "diagnostics": "cghdesk.workflow.analysis.diagnostics",
    "settings_page": "cghdesk.workflow.analysis.settings_page",
    "measuring": "cghdesk.workflow.review.measuring",
    "genotypes": "cghdesk.workflow.families.genotypes",
    "demo": "cghdesk.workflow.importing.demo",
}
_importing = threading.RLock()  # numba and scipy import in circles, which two threads at once can break
_LAB_PREFIX = "lab_"
_importing_lab = threading.RLock()


def __getattr__(name: str) -> ModuleType:
    if name.startswith(_LAB_PREFIX):
        with _importing_lab:
            return importlib.import_module(f"cghdesk.storage.laboratory.{name.removeprefix(_LAB_PREFIX)}")
    if name not in _DEFERRED_MODULES:
        raise AttributeError(name)
    with _importing:
        return importlib.import_module(_DEFERRED_MODULES[name])


def load_methods(progress: Progress = silent) -> None:
    for name in _DEFERRED_MODULES:
        progress(0, "")
        __getattr__(name)
