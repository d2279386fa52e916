"""The one way in which hot loops are compiled."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a loop that releases the GIL, and keep its machine code on disk.

    Kernels run on our own threads, because Numba's `parallel=True` does not survive a fork.
    """
    options: dict[str, Any] = {"nogil": True, "fastmath": {"reassoc", "contract", "nsz"}}
    try:
        compiled = numba.njit(cache=True, error_model="numpy", **options)(function)
    except RuntimeError:  # neither the install folder nor the user's cache folder is writable
        compiled = numba.njit(error_model="numpy", **options)(function)
    return cast(Callable[P, R], compiled)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a small step of a kernel into its callers."""
    return cast(Callable[P, R], numba.njit(inline="always")(function))
