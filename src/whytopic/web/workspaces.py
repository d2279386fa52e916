"""The files that are open, each with a private folder and a worker, and the bounds on them."""

import asyncio
import logging
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import anyio
from starlette.exceptions import HTTPException

from whytopic.errors import InputError
from whytopic.web import limits
from whytopic.web.file_schemas import FileState, Job, Parsing, Preview
from whytopic.web.worker import WorkerProcess

_EXTENSION = re.compile(r"(\.[a-z0-9]{1,10})?(\.gz)?\Z")


class Workspace:
    """One uploaded file with its folder and worker. It is used from the event loop only."""

    def __init__(self, parsing: Parsing) -> None:
        self.id = secrets.token_urlsafe(16)
        self.folder = Path(tempfile.mkdtemp(prefix="whytopic-"))
        self.last_used = time.monotonic()
        self.preview: Preview | None = None
        self.job: Job | None = None
        self.view: str | None = None
        self.calls = 0  # that run or wait
        self._parsing = parsing
        # Of the name that the client sent, only a plain extension reaches the disk.
        self._stored_as = f"{self.id.strip('-')}{_extension(parsing.name)}"
        self._worker = WorkerProcess("whytopic.web.exploration:Exploration", self.folder)
        self._thread = ThreadPoolExecutor(1)
        self._task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.state == "running"

    @property
    def is_busy(self) -> bool:
        return self.is_running or self.calls > 0 or self.preview is None

    @property
    def state(self) -> FileState:
        has_result = self.view is not None
        return FileState(**vars(self.preview), id=self.id, job=self.job, has_result=has_result)

    async def receive(self, chunks: AsyncIterator[bytes]) -> None:
        with anyio.move_on_after(limits.JOB_SECONDS):
            async with await anyio.open_file(self.folder / self._stored_as, "wb") as file:
                async for chunk in chunks:
                    await file.write(chunk)
            self.preview = await self.call("open", self._stored_as, self._parsing)
        if self.preview is None:
            raise HTTPException(408, "The upload took too long. Send a smaller file.")

    async def call(self, method: str, *arguments: Any, job: Job | None = None) -> Any:
        """Call the `Exploration` in the worker. A job hears of the progress and the warnings."""
        job = job or Job()

        def listen(stage: str, done: float, total: float | None) -> None:
            job.stage, job.share = stage, done / total if total else None

        call = self._worker.call, method, arguments, listen, limits.JOB_SECONDS
        self.calls += 1
        try:
            result, job.warnings = await asyncio.wrap_future(self._thread.submit(*call))
        except InputError as error:
            raise InputError(str(error).replace(self._stored_as, self._parsing.name)) from None
        finally:
            self.calls -= 1
        return result

    def start(self, method: str, *arguments: Any) -> None:
        async def run(job: Job) -> None:
            try:
                self.view, job.state = await self.call(method, *arguments, job=job), "done"
            except InputError as error:
                job.state, job.error = "failed", str(error)
            except Exception:
                logging.getLogger(__name__).exception("A job failed.")
                job.state = "failed"
                job.error = "This is a fault in whytopic. See the server's log."
            self._worker.cancelled.clear()

        self.job = Job()
        self._task = asyncio.create_task(run(self.job))

    def cancel(self) -> None:
        if self.is_running:
            self._worker.cancelled.set()

    def close(self) -> None:
        self._worker.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Workspaces:
    def __init__(self) -> None:
        self._open: dict[str, Workspace] = {}

    async def add(self, parsing: Parsing, chunks: AsyncIterator[bytes]) -> Workspace:
        self.check_room_for_a_job()
        self._make_room()
        workspace = Workspace(parsing)
        self._open[workspace.id] = workspace
        try:
            await workspace.receive(chunks)
        except BaseException:
            self.close(workspace)
            raise
        return workspace

    def find(self, file: str) -> Workspace:
        workspace = self._open.get(file)
        if workspace is None:
            raise HTTPException(404, "That file is no longer open. Upload it again.")
        workspace.last_used = time.monotonic()
        return workspace

    def check_room_for_a_job(self) -> None:
        if sum(workspace.is_busy for workspace in self._open.values()) >= limits.RUNNING_JOBS:
            raise HTTPException(429, "The server is busy with other files. Try again in a moment.")

    def close(self, workspace: Workspace) -> None:
        self._open.pop(workspace.id, None)
        workspace.close()

    def close_all(self) -> None:
        for workspace in list(self._open.values()):
            self.close(workspace)

    def _make_room(self) -> None:
        """Close an unused file if too many are open, but never a result that may be in view."""
        if len(self._open) < limits.OPEN_FILES:
            return None
        abandoned = time.monotonic() - limits.ABANDONED_SECONDS
        for workspace in sorted(self._open.values(), key=lambda workspace: workspace.last_used):
            is_unwanted = workspace.view is None or workspace.last_used < abandoned
            if is_unwanted and not workspace.is_busy:
                return self.close(workspace)
        raise HTTPException(429, f"{limits.OPEN_FILES} files are open. Close one of them first.")


def _extension(name: str) -> str:
    found = _EXTENSION.search(name.lower())
    return found[0] if found else ""
