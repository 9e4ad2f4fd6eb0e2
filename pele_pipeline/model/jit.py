"""Compiles kernels with numba, and makes the formulas callable inside them."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from pele_pipeline.model import formulas

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}
_HELPER_MODULES: set[ModuleType] = set()


def helper(function: F) -> F:
    """Let kernels call a plain function. It stays plain Python for everyone else."""
    _HELPER_MODULES.add(sys.modules[function.__module__])
    return register_jitable(forceinline=True, **_OPTIONS)(function)


@cache
def _source(module: ModuleType) -> bytes:
    return inspect.getsource(module).encode()


def kernel(function: F) -> F:
    """Compile a function, cache it on disk and let it run beside other threads.

    Numba notices edits to a kernel's own file only. Naming the kernel after the source of the
    modules whose helpers it can see makes an edit there compile afresh too.
    """
    seen = {inspect.getmodule(value) for value in function.__globals__.values()}
    sources = sorted(_source(module) for module in _HELPER_MODULES & seen | {formulas})
    function.__qualname__ += "_" + hashlib.sha256(b"".join(sources)).hexdigest()[:10]
    return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)


for _, _formula in inspect.getmembers(formulas, inspect.isfunction):
    helper(_formula)
