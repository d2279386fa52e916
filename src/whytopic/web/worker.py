"""An object that lives in a process of its own, so that its work never holds up the server."""

import multiprocessing
import os
import shutil
import signal
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any

from whytopic import progress
from whytopic.errors import InputError, WhytopicError, WhytopicWarning
from whytopic.parallel import thread_count

_PROGRESS_SECONDS = 0.1
_NICENESS = 10


class Cancelled(BaseException):
    """Raised to stop a job. It is not an `Exception`, so that nothing catches it early."""


class WorkerProcess:
    """A proxy for an instance of `kind` ("module:Class") in a process that works in `folder`."""

    def __init__(self, kind: str, folder: Path) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit the server's threads
        self._pipe, theirs = context.Pipe()
        self.cancelled = context.Event()
        arguments = kind, folder, theirs, self.cancelled
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        theirs.close()

    def call(
        self, method: str, arguments: tuple[Any, ...], listener: progress.Listener, seconds: float
    ) -> tuple[Any, list[str]]:
        """The method's result and its warnings. Only one call may run at a time."""
        deadline = time.monotonic() + seconds
        with suppress(EOFError, OSError):
            self._pipe.send((method, arguments))
            while self._pipe.poll(max(0, deadline - time.monotonic())):
                match self._pipe.recv():
                    case "progress", news:
                        listener(*news)
                    case "result", result, notes:
                        return result, notes
                    case "refused", message:
                        raise InputError(message)
                    case "failed", trace:
                        raise RuntimeError(trace)
        self.stop()
        raise InputError(
            "The work on this file took too long or ran out of memory. "
            "Upload a part of it, or use the command line."
        )

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(kind: str, folder: Path, pipe: Connection, cancelled: Event) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    os.environ["WHYTOPIC_THREADS"] = str(max(1, thread_count() - 1))
    module, _, name = kind.partition(":")
    subject = getattr(import_module(module), name)()
    os.chdir(folder)
    try:
        while True:
            method, arguments = pipe.recv()
            with progress.listening(_progress_sender(pipe, cancelled)):
                pipe.send(_outcome(getattr(subject, method), arguments))
    except (EOFError, OSError):  # the server died, and nobody else would remove the user's file
        shutil.rmtree(folder, ignore_errors=True)


def _outcome(method: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            result = method(*arguments)
    except Cancelled:
        return "refused", "The work was stopped, and nothing has changed."
    except WhytopicError as error:
        return "refused", str(error)
    except Exception:
        return "failed", traceback.format_exc()
    notes = (str(note.message) for note in caught if note.category is WhytopicWarning)
    return "result", result, list(dict.fromkeys(notes))


def _progress_sender(pipe: Connection, cancelled: Event) -> progress.Listener:
    latest = "", 0.0

    def tell(stage: str, done: float, total: float | None) -> None:
        nonlocal latest
        if cancelled.is_set():
            raise Cancelled
        if stage != latest[0] or time.monotonic() > latest[1] + _PROGRESS_SECONDS:
            latest = stage, time.monotonic()
            pipe.send(("progress", (stage, done, total)))

    return tell
