"""Kernels run as plain Python, which for a small input is quicker than to compile them."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np

is_interpreting: ContextVar[bool] = ContextVar("is_interpreting", default=False)

_WIDENED = frozenset({np.uint8, np.int8, np.uint16, np.int16, np.uint32, np.int32, np.int64})


@dataclass
class Interpreter:
    """It serves a process until the first large input, or until its time is used up."""

    largest_input: int = 20_000  # bytes or words
    seconds_left: float = 2

    def accepts(self, size: int) -> bool:
        if size > self.largest_input:
            self.stop()
        return self.seconds_left > 0

    def stop(self) -> None:
        self.seconds_left = 0

    def run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Call a kernel's Python function. The kernels that it calls are interpreted too."""
        outer, start = is_interpreting.set(True), time.thread_time()
        try:
            with np.errstate(over="ignore"):  # hashes wrap around
                return function(*map(_widening, arguments))
        finally:
            is_interpreting.reset(outer)
            self.seconds_left -= time.thread_time() - start


INTERPRETER = Interpreter()


class _Widening(np.ndarray):
    """An array whose integers come out wide, as they do in compiled arithmetic."""

    def __getitem__(self, index: Any) -> Any:
        value = super().__getitem__(index)
        return int(value) if type(value) in _WIDENED else value


def _widening(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_widening, value))
    return value.view(_Widening) if isinstance(value, np.ndarray) else value
