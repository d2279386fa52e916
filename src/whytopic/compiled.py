"""Numba decorators for the hot loops (kernels)."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from whytopic import __version__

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
    """Compile a kernel that allocates no arrays, without reference counting.

    Counting is atomic: it would cost more than the work on a word, and more again on two threads.
    `_nrt` is a private option of Numba, which is why pyproject.toml caps its version.
    """
    return _compiled(function, _nrt=False)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a small function that is inlined into the kernels that call it."""
    return cast(Callable[P, R], numba.njit(inline="always")(function))


def _compiled(function: Callable[P, R], **options: Any) -> Callable[P, R]:
    options |= {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    # Numba names its cache files by this, and fails on an older release's if a class was renamed.
    function.__qualname__ += "_" + __version__.replace(".", "_")
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError):  # neither the install folder nor the user's cache is writable
        compiled._cache = _Cache(function)
    return cast(Callable[P, R], compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, except that a damaged file or a full disk costs only the time to compile."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)
