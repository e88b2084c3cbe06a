"""Compiles the few loops that numpy cannot express."""

import pickle
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from cghdesk import disk_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# Serial and without the GIL, so that samples run side by side and the window stays alive.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _DiskCache(NullCache):
    """Keeps one kernel's machine code in `disk_cache`.

    numba's own cache (`cache=True`) fails on a damaged file and without a writable folder, and lets two programs
    overwrite each other's entries.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__name__
        self._module = function.__module__
        self._source_hash = disk_cache.source_hash(function)

    def _entry_name(self, argument_types: tuple[Any, ...], codegen: Any) -> str:
        compiler = (numba.__version__, np.__version__, _OPTIONS)
        processor = codegen.magic_tuple()
        type_names = [argument_type.name for argument_type in argument_types]
        return disk_cache.kernel_entry_name(
            self._name, self._module, self._source_hash, type_names, compiler, processor
        )

    def load_overload(self, argument_types: tuple[Any, ...], context: Any) -> Any:
        """None makes numba compile the kernel, and then save it."""
        # Loaded code needs only numba's allocator. numba's own cache loads its whole compiler here, which is slow.
        rtsys.initialize(context)
        content = disk_cache.read_entry(self._entry_name(argument_types, context.codegen()))
        return None if content is None else CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, argument_types: tuple[Any, ...], compiled: Any) -> None:
        # Code that holds an address of this process would crash another.
        if not compiled.library.has_dynamic_globals:
            disk_cache.write_entry(self._entry_name(argument_types, compiled.codegen), dumps(compiled._reduce()))


def kernel(function: Function) -> Function:
    """Compiles the function when it is first called, unless an earlier run has left it in the cache.

    Arrays are best made by the caller: making one in a kernel adds more to its compiling than a whole loop.
    """
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _DiskCache(function)
    return cast(Function, dispatcher)
