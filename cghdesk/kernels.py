"""Compiles the few loops that numpy cannot express."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from cghdesk.locations import user_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# The install folder may be read-only.
numba.config.CACHE_DIR = numba.config.CACHE_DIR or str(user_folder("kernels"))


def kernel(function: Function) -> Function:
    """Serial and without the GIL, so that samples run side by side and the window stays alive."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
