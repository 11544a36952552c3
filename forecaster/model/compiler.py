"""How this package's functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from forecaster.model.cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: it lets freshly compiled code round otherwise than the same code from the cache,
# and a fit magnifies the last digit into another optimum.
_OPTIONS = {"nogil": True, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """For a function that Python calls. It is cached on disk and releases the GIL."""
    # numba reads the folder when it decorates; a host program's own setting is put back.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        return cast(Function, numba.njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = previous


def inner(function: Function) -> Function:
    """For a function that only compiled code calls. Without wrappers it compiles sooner."""
    decorate = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, decorate(function))


def leaf(function: Function) -> Function:
    """For an inner function that makes no array. It then counts no references, which is slow."""
    decorate = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **_OPTIONS)
    return cast(Function, decorate(function))
