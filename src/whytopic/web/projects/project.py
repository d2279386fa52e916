"""A project in the server: it logs each edit at once, and a job brings the result up to date."""

import asyncio
import logging
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from whytopic.classify.llm import LanguageModel
from whytopic.errors import InputError, WhytopicError
from whytopic.web import limits
from whytopic.web.models import Models
from whytopic.web.projects import history
from whytopic.web.projects.editor import Editor
from whytopic.web.projects.edits import Entry, Request
from whytopic.web.projects.log import Log
from whytopic.web.projects.migration import upgrade
from whytopic.web.projects.pool import Loan, Pool
from whytopic.web.projects.schemas import Download, Job, Moves, Questions
from whytopic.web.projects.state import NO_RESULT
from whytopic.web.projects.store import UPLOAD, Store
from whytopic.web.projects.worker import Interrupted
from whytopic.web.schemas import Why, for_clients

DELETED = "There is no such project. It may have been deleted."

_PIECE_BYTES = 4_000_000

_Step = Callable[[Job], Awaitable[None]]


class Project:
    """It is used from the event loop only, so no two edits interleave."""

    def __init__(self, store: Store, pool: Pool, models: Models) -> None:
        self.id, self.store = store.folder.name, store
        self.job: Job | None = None
        self.is_closed = False
        self._pool, self._models = pool, models
        self._task: asyncio.Task[None] | None = None
        self._attempted: int | None = None  # the latest revision that a job has worked on
        self._is_stopping = False
        self._moves: Moves | None = None  # the latest that were asked for, which never change

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.state == "running"

    @cached_property
    def log(self) -> Log:
        upgrade(self.store)
        return Log(self.store)

    @property
    def editor(self) -> Editor:
        return Editor(self.log)

    @property
    def llm(self) -> LanguageModel | None:
        return self._models.llm

    def rename(self, name: str) -> None:
        if not name.strip():
            raise InputError("A name cannot be empty.")
        preview = self.log.preview.model_copy(update={"name": name.strip()})
        self.store.set_preview(preview)
        self.log.preview, self._attempted = preview, None  # the view has it as its title
        self.catch_up()

    async def receive_file(self, chunks: AsyncIterator[bytes]) -> None:
        await self._receive(UPLOAD, chunks)
        reading = Job()
        async with self._pool.lent(self.store) as loan:
            preview = await self._call(loan, "preview", job=reading)
        self.store.set_preview(preview.model_copy(update={"warnings": reading.warnings}))

    async def receive_model(self, chunks: AsyncIterator[bytes]) -> str:
        """Store a model's file, and give its key. An empty one stands for the model in use."""
        key, start = f"saved-{secrets.token_hex(8)}", self.log.state.start
        await self._receive(key, chunks)
        in_use = start.model if start and start.job == "apply" else None
        return in_use if in_use and not self.store.has_file(key) else key

    def catch_up(self) -> None:
        """Start a job if the log has entries that none has seen. A running one will see them."""
        if not self.is_running and self.log.entries and self.log.revision != self._attempted:
            self._launch()

    def check_idle(self) -> None:
        if self.is_running:
            raise HTTPException(409, "This file is being worked on. Wait for that, or stop it.")

    def stop(self) -> None:
        self._is_stopping = self.is_running

    async def view(self) -> str:
        async with self._up_to_date() as loan:
            return str(loan.view)

    async def write(self, name: Download, skip_reasons: bool) -> Path:
        async with self._up_to_date() as loan:
            path: Path = await self._call(loan, "write", name, skip_reasons)
        return path

    async def moves(self, edit: int | None) -> Moves:
        async with self._up_to_date() as loan:
            change = history.change(self.log, edit)
            if self._moves is None or self._moves.edit != change.id:
                self._moves = await self._call(loan, "compare", change, self._models.to_send())
            return self._moves

    async def explain(self, row: int, topic: int | None, against: int | None) -> Why:
        """It does not wait for a job, if there is an earlier result to go by."""
        async with self._lent() as loan:
            while loan.view is None:
                await self._wait_for_view(loan)
            lookups, folder = loan.worker.lookups, self.store.folder
            why: Why = (await lookups.call(folder, "explain", row, topic, against))[0]
        return why

    async def questions(self, purpose: str, passed: list[int]) -> Questions:
        """It learns from every answer so far, beside any job."""
        async with self._lent() as loan:
            while loan.view is None:
                await self._wait_for_view(loan)
            request = self.store.folder, "questions", self.log.state, purpose, passed
            found: Questions = (await loan.worker.lookups.call(*request))[0]
        return found

    def ask(self, llm: LanguageModel, budget: int) -> None:
        """Its replies are stored as they come, so to ask again after a stop goes on from there."""
        self._launch(partial(self._hear, llm, budget))

    async def _hear(self, llm: LanguageModel, budget: int, job: Job) -> None:
        async with self._pool.lent(self.store) as loan:
            state, packs = self.log.confirmed, self._models.to_send()
            by, rows = await self._call(loan, "ask", state, llm, budget, packs, job=job)
        self.editor.hear(by, rows, state.columns)

    def close(self) -> None:
        """End the job as a crash would: its edits stay pending, and the next one takes them up."""
        self.is_closed = True
        if self._task:
            self._task.cancel()

    @asynccontextmanager
    async def _lent(self) -> AsyncIterator[Loan]:
        self._check_open()
        async with self._pool.lent(self.store) as loan:
            self._check_open()
            yield loan

    def _check_open(self) -> None:
        if self.is_closed:
            raise HTTPException(404, DELETED)

    @asynccontextmanager
    async def _up_to_date(self) -> AsyncIterator[Loan]:
        """The worker, once its result has every edit."""
        async with self._lent() as loan:
            if self.is_running or loan.view is None or loan.revision != self.log.revision:
                await self._wait_for_view(loan)
            yield loan

    async def _wait_for_view(self, loan: Loan) -> None:
        if self.is_running or self.log.state.start or self.log.pending:
            await asyncio.wait([self._task if self._task and self.is_running else self._launch()])
            self._check_open()
            if loan.view is not None and loan.revision == self._attempted:
                return
        raise HTTPException(409, (self.job and self.job.error) or NO_RESULT)

    def _launch(self, first: _Step | None = None) -> asyncio.Task[None]:
        self._check_open()
        self.job, self._attempted, self._is_stopping = Job(), None, False
        self._task = asyncio.create_task(self._run(self.job, first))
        return self._task

    async def _run(self, job: Job, first: _Step | None) -> None:
        """Work until the view has caught up, also with edits that come meanwhile."""
        try:
            if first:
                await first(job)
            while self.log.revision != self._attempted:
                async with self._pool.lent(self.store) as loan:
                    self._attempted, pending = self.log.revision, self.log.pending
                    requests = [entry for entry in pending if isinstance(entry.edit, Request)]
                    await self._attempt(loan, job, requests[:1] or list(pending))
                self._is_stopping = False
        except WhytopicError as error:  # there is no outcome to save, or no room for it
            job.error = for_clients(error)
        finally:
            job.state = "failed" if job.error else "done"

    async def _attempt(self, loan: Loan, job: Job, entries: list[Entry]) -> None:
        """Carry out some pending entries. Only one that fails on its own is withdrawn."""
        try:
            match entries:
                case [Entry(edit=Request() as request)]:
                    await self._fulfil(loan, job, request)
                    self.log.settle(entries, "done")
                    self._attempted = None
                case _:
                    await self._show(loan, job, entries)
            return
        except Interrupted:
            self._attempted = None
            raise
        except InputError as error:
            cause = for_clients(error)
        except Exception:
            logging.getLogger(__name__).exception("A job failed.")
            cause = "This is a fault in whytopic. See the server's log."
        if len(entries) > 1 and not self._is_stopping:
            for entry in entries:
                async with self._pool.lent(self.store) as loan:  # the failure may have ended it
                    await self._attempt(loan, job, [entry])
            self._attempted = None
        else:
            job.refused |= dict.fromkeys((entry.id for entry in entries), cause)
            job.error = " ".join(dict.fromkeys([*job.refused.values(), cause]))
            self.log.settle(entries, "withdrawn")

    async def _show(self, loan: Loan, job: Job, entries: list[Entry]) -> None:
        """Bring the view up to the confirmed entries, and these."""
        log, view, moved = self.log, None, None
        state, revision = log.state_with(entries), log.revision if entries == log.pending else None
        if state.start:
            packs = self._models.to_send()
            view, moved = await self._call(loan, "show", state, log.confirmed, packs, job=job)
        loan.view, loan.revision = view, None
        log.settle(entries, "done", moved)
        loan.revision = revision
        if moved is not None:
            job.moved = moved

    async def _fulfil(self, loan: Loan, job: Job, request: Request) -> None:
        """Find the topics of a request, and start with them."""
        log, packs = self.log, self._models.to_send()
        if request.job == "discover":
            earlier = log.confirmed, log.starts()
            found = await self._call(loan, "discover", request, *earlier, packs, job=job)
        else:
            try:
                name = self._models.pack(await self._call(loan, "pack_of", request.model)).info.name
                found = await self._call(loan, "adopt", request, packs[name], name, job=job)
            except InputError:
                if all(start.model != request.model for start in log.starts()):
                    self.store.remove_file(str(request.model))
                raise
        # The start keeps the user's labels, and must not fail for one that was added meanwhile.
        while others := [entry for entry in log.pending if not isinstance(entry.edit, Request)]:
            await self._attempt(loan, job, others)
        self.editor.start_with(request, found)

    async def _call(self, loan: Loan, method: str, *arguments: Any, job: Job | None = None) -> Any:
        """Call the worker's `Exploration`. A job hears of the progress and the warnings."""

        def listen(stage: str, done: float, total: float | None) -> bool:
            if job:
                job.stage, job.share = stage, done / total if total else None
            return not (job and self._is_stopping)

        try:
            result, notes = await loan.worker.jobs.call(
                self.store.folder, method, *arguments, listener=listen
            )
        except InputError as error:
            self._check_open()
            raise InputError(self._reworded(str(error))) from None
        if job:
            job.warnings = list(dict.fromkeys([*job.warnings, *map(self._reworded, notes)]))
        return result

    def _reworded(self, message: str) -> str:
        """The worker's copy of the file is named after the project."""
        name = self.store.parsing().name
        return re.sub(rf"{self.id}(\.\w+)*", lambda _: name, message)

    async def _receive(self, name: str, chunks: AsyncIterator[bytes]) -> None:
        piece = bytearray()
        try:
            with anyio.fail_after(limits.JOB_SECONDS):
                async for chunk in chunks:
                    piece += chunk
                    if len(piece) >= _PIECE_BYTES:
                        await asyncio.to_thread(self.store.add_piece, name, bytes(piece))
                        piece.clear()
        except BaseException as error:
            self.store.remove_file(name)
            if isinstance(error, TimeoutError | ClientDisconnect):
                raise InputError("The upload broke off or took too long. Send it again.") from None
            raise
        if piece:
            await asyncio.to_thread(self.store.add_piece, name, bytes(piece))
