"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a loop that releases the GIL, and keep its machine code on disk.

    Kernels run on our own threads, because Numba's `parallel=True` does not survive a fork.
    One that Python calls fills arrays that it is given: Numba crashes on a Ctrl-C that comes while
    it hands back an array of its own.
    """
    return _compiled(function)


def no_refcount(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that makes no arrays, and so need not count references to those that it is given.

    Counting is atomic: it would cost more than the work on a word, and more again on two threads.
    """
    return _compiled(function, _nrt=False)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a small step of a kernel into its callers."""
    return cast(Callable[P, R], numba.njit(inline="always")(function))


def _compiled(function: Callable[P, R], **options: Any) -> Callable[P, R]:
    options |= {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the install folder nor the user's cache folder is writable
        compiled = numba.njit(**options)(function)
    return cast(Callable[P, R], compiled)
