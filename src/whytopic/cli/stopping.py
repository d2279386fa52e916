"""Ctrl-C and `kill` end a command by unwinding it, which removes its unfinished files."""

import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.01
# Native code calls back into these modules and cannot take an exception from them. LLVM ignores
# it while compiling, and Numba crashes on it while a kernel hands back its arrays.
_CALLBACKS = ("llvmlite.", "numba.core.serialize")


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    heeded = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, _stop) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _stop(number: int, frame: FrameType | None) -> None:
    if _is_in_callback(frame):
        threading.Timer(_RETRY_SECONDS, signal.raise_signal, [number]).start()
    elif number == signal.SIGINT:
        raise KeyboardInterrupt
    else:
        sys.exit(128 + number)


def _is_in_callback(frame: FrameType | None) -> bool:
    modules = (caller.f_globals.get("__name__", "") for caller, _ in traceback.walk_stack(frame))
    return any(module.startswith(_CALLBACKS) for module in modules)
