"""A process that holds one project's `Exploration`, so that its work never holds up the server."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from whytopic import progress
from whytopic.errors import InputError, WhytopicError, WhytopicWarning
from whytopic.parallel import thread_count
from whytopic.web import limits
from whytopic.web.projects.exploration import Exploration
from whytopic.web.schemas import for_clients

Listener = Callable[[str, float, float | None], bool]
"""Hears of a call's progress, and says whether to go on."""

_PROGRESS_SECONDS = 0.1
_NICENESS = 10


class Stopped(BaseException):
    """Raised to stop a job. It is not an `Exception`, so that nothing catches it early."""


class Interrupted(WhytopicError):
    """The worker was told to end, as at a shutdown. That says nothing against its job."""


class Worker:
    """The server's end. Jobs run one at a time, and lookups beside them, so that none waits."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit the server's threads
        ours, theirs = zip(context.Pipe(), context.Pipe(), strict=True)
        self.jobs, self.lookups = (Lane(pipe, self.kill) for pipe in ours)
        self._process = context.Process(target=_serve, args=theirs, daemon=True)
        self._process.start()
        for pipe in theirs:
            pipe.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def kill(self) -> int | None:
        """End it, and give its exit code."""
        self._process.kill()
        self._process.join()
        return self._process.exitcode


class Lane:
    """A queue of calls to the methods of a worker's `Exploration`."""

    def __init__(self, pipe: Connection, on_silence: Callable[[], int | None]) -> None:
        self._pipe, self._on_silence, self._thread = pipe, on_silence, ThreadPoolExecutor(1)

    async def call(
        self, folder: Path | None, method: str, *arguments: Any, listener: Listener | None = None
    ) -> tuple[Any, list[str]]:
        """The method's result and warnings. The worker first turns to the project in `folder`."""
        request = folder, method, arguments
        return await asyncio.wrap_future(self._thread.submit(self._exchange, request, listener))

    def _exchange(self, request: object, listener: Listener | None) -> tuple[Any, list[str]]:
        deadline = time.monotonic() + limits.JOB_SECONDS
        with suppress(EOFError, OSError):
            self._pipe.send(request)
            while self._pipe.poll(max(0, deadline - time.monotonic())):
                match self._pipe.recv():
                    case "progress", news:
                        self._pipe.send(listener is None or listener(*news))
                    case "result", result, notes:
                        return result, notes
                    case "refused", message:
                        raise InputError(message)
                    case "failed", trace:
                        raise RuntimeError(trace)
        if self._on_silence() == -signal.SIGTERM:
            raise Interrupted("The work was interrupted. It goes on when the project is opened.")
        raise InputError(
            "The work on this file took too long or ran out of memory. "
            "Upload a part of it, or use the command line."
        )


class _Desk:
    """The worker's end, which has one project open at a time."""

    _folder: Path | None = None
    _exploration: Exploration | None = None

    def call(self, folder: Path | None, method: str, arguments: tuple[Any, ...]) -> Any:
        if folder != self._folder:
            if self._exploration:
                self._exploration.close()
            self._folder = self._exploration = None
            self._folder, self._exploration = folder, Exploration(folder) if folder else None
        return self._exploration and getattr(self._exploration, method)(*arguments)


def _serve(jobs: Connection, lookups: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    os.environ["WHYTOPIC_THREADS"] = str(max(1, thread_count() - 1))
    warnings.simplefilter("ignore", WhytopicWarning)
    desk = _Desk()
    threading.Thread(target=_look_up, args=(desk, lookups), daemon=True).start()
    with suppress(EOFError, OSError):  # the server has gone
        while True:
            request = jobs.recv()
            with (
                progress.listening(_progress_sender(jobs)),
                warnings.catch_warnings(record=True, action="always") as caught,
            ):
                jobs.send(_outcome(desk, request, caught))
    desk.call(None, "", ())


def _look_up(desk: _Desk, pipe: Connection) -> None:
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_outcome(desk, pipe.recv(), []))


def _outcome(desk: _Desk, request: Any, caught: list[warnings.WarningMessage]) -> tuple[Any, ...]:
    try:
        result = desk.call(*request)
    except Stopped:
        return "refused", "The work was stopped."
    except WhytopicError as error:
        return "refused", for_clients(error)
    except Exception:
        return "failed", traceback.format_exc()
    notes = [for_clients(w.message) for w in caught if w.category is WhytopicWarning]
    return "result", result, notes


def _progress_sender(pipe: Connection) -> progress.Listener:
    latest = "", 0.0

    def tell(stage: str, done: float, total: float | None) -> None:
        nonlocal latest
        if stage != latest[0] or time.monotonic() > latest[1] + _PROGRESS_SECONDS:
            latest = stage, time.monotonic()
            pipe.send(("progress", (stage, done, total)))
            if not pipe.recv():
                raise Stopped

    return tell
