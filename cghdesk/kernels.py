"""Compiles the few loops that numpy cannot express."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from cghdesk import kernel_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# Serial and without the GIL, so that samples run side by side and the window stays alive.
_OPTIONS = {"nogil": True, "error_model": "numpy"}


class _DiskCache(NullCache):
    """Keeps one kernel's machine code in `kernel_cache`.

    numba's own cache (`cache=True`) fails on a damaged file and without a writable folder, and lets two programs
    overwrite each other's entries.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__name__
        self._module = function.__module__
        # The whole module counts, for its constants and the kernels that this one calls are compiled in.
        self._source_hash = hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).digest()

    def _entry_name(self, argument_types: tuple[Any, ...], codegen: Any) -> str:
        compiler = (numba.__version__, np.__version__, _OPTIONS)
        processor = codegen.magic_tuple()
        type_names = [argument_type.name for argument_type in argument_types]
        return kernel_cache.entry_name(self._name, self._module, self._source_hash, type_names, compiler, processor)

    def load_overload(self, argument_types: tuple[Any, ...], context: Any) -> Any:
        """None makes numba compile the kernel, and then save it."""
        context.refresh()
        content = kernel_cache.read_entry(self._entry_name(argument_types, context.codegen()))
        return None if content is None else CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, argument_types: tuple[Any, ...], compiled: Any) -> None:
        # Code that holds an address of this process would crash another.
        if not compiled.library.has_dynamic_globals:
            kernel_cache.write_entry(self._entry_name(argument_types, compiled.codegen), dumps(compiled._reduce()))


def kernel(function: Function) -> Function:
    """Compiles the function when it is first called, unless an earlier run has left it in the cache."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _DiskCache(function)
    return cast(Function, dispatcher)
