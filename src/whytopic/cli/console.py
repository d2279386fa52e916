"""Terminal handling: notes and progress on standard error, tables, and stop signals."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Annotated, TextIO

from typer import Option

from whytopic import errors, progress
from whytopic.errors import Message, worded

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
_FLAGS = {"n_topics": "--topics", "random_state": "--seed"}  # those not named as in Python
_RETRY_SECONDS = 0.01
# Native code calls back into these modules and cannot take an exception from them. LLVM ignores
# it while compiling, and Numba crashes on it while a kernel hands back its arrays.
_CALLBACKS = ("llvmlite.", "numba.core.serialize")


def note(*parts: object) -> None:
    """Write a message to standard error, with its options as flags."""
    try:
        print(printable(worded(Message(*parts), _as_flag)), file=sys.stderr)
    except OSError:  # nobody reads it, which is no reason to stop
        discard(sys.stderr)


def _as_flag(option: errors.Option) -> str:
    if option == ("day_first", False):
        return "--month-first"
    flag = _FLAGS.get(option.name) or "--" + option.name.replace("_", "-")
    if option.value is None or option.value is True:
        return flag
    if isinstance(option.value, tuple):
        return " ".join([flag, *map(str, option.value)])
    if isinstance(option.value, dict):
        return f'{flag} "' + ",".join(f"{key}={item}" for key, item in option.value.items()) + '"'
    return f'{flag} "{option.value}"' if " " in str(option.value) else f"{flag} {option.value}"


def discard(stream: TextIO) -> None:
    """Send what is still written to a broken stream nowhere, also when Python exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    stage_now, task = "", bars.add_task("Starting (the first run also compiles)", total=None)

    def show(stage: str, done: float, total: float | None) -> None:
        nonlocal stage_now, task
        if stage != stage_now:
            bars.remove_task(task)
            stage_now, task = stage, bars.add_task(escape(stage), total=total)
        bars.update(task, completed=done)

    with bars, progress.listening(show):
        yield


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], *, stderr: bool = False
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(stderr=stderr).print(table)


def _cell(value: object) -> str:
    if value is None or value != value:  # NaN is not itself
        return ""
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Turn Ctrl-C, `kill` and a closed terminal into exceptions, so that no partial file stays."""
    stops = (n for n in signal.Signals if n.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"))
    handled = [number for number in stops if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, _stop) for number in handled}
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
