"""A project in the server: it logs each edit at once, and a job brings the result up to date."""

import asyncio
import logging
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Literal

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from whytopic.errors import InputError
from whytopic.web import limits
from whytopic.web.models import Models
from whytopic.web.projects.continuity import Found, found_parts
from whytopic.web.projects.edits import Start
from whytopic.web.projects.history import History
from whytopic.web.projects.pool import Loan, Pool
from whytopic.web.projects.schemas import Download, Job, Settings
from whytopic.web.projects.store import PIECE_BYTES, UPLOAD, Store
from whytopic.web.schemas import Why, for_clients

Step = Callable[[Loan], Awaitable[None]]


class Project:
    """It is used from the event loop only, so no two edits interleave."""

    def __init__(self, store: Store, pool: Pool, models: Models) -> None:
        self.id, self.store = store.folder.name, store
        self.job: Job | None = None
        self._pool, self._models = pool, models
        self._task: asyncio.Task[None] | None = None
        self._attempted: int | None = None  # the latest revision that a job has worked on
        self._is_stopping = False

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.state == "running"

    def history(self) -> History:
        return History(self.store)

    async def receive_file(self, chunks: AsyncIterator[bytes]) -> None:
        await self._receive(UPLOAD, chunks)
        reading = Job()
        async with self._pool.lent(self.store) as loan:
            preview = await self._call(loan, "preview", job=reading)
        self.store.set_preview(preview.model_copy(update={"warnings": reading.warnings}))

    async def receive_model(self, chunks: AsyncIterator[bytes]) -> str:
        """Store a model's file, and give its key. An empty one stands for the model in use."""
        key = f"saved-{secrets.token_hex(8)}"
        await self._receive(key, chunks)
        return key if self.store.has_file(key) else self.history().saved_model() or key

    def catch_up(self) -> None:
        """Start a job if the log has entries that none has seen. A running one will see them."""
        history = self.history()
        if not self.is_running and history.entries and history.revision != self._attempted:
            self._launch()

    def check_idle(self) -> None:
        if self.is_running:
            raise HTTPException(409, "This file is being worked on. Wait for that, or stop it.")

    def discover(self, settings: Settings) -> None:
        async def step(loan: Loan) -> None:
            state, packs = self.history().state, self._models.to_send()
            found = await self._call(loan, "discover", settings, state, packs, job=self.job)
            self._start("discover", settings, found)

        self._launch(step)

    def change_level(self, *, is_finer: bool) -> None:
        state = self.history().state
        if not state.started.levels:
            raise InputError("Only topics that were discovered with no set number have levels.")

        async def step(loan: Loan) -> None:
            packs = self._models.to_send()
            found = await self._call(loan, "change_level", is_finer, state, packs, job=self.job)
            self._start("discover", state.started.settings, found)

        self._launch(step)

    def apply(self, key: str, settings: Settings) -> None:
        """Use the stored model of this key as it is."""

        async def step(loan: Loan) -> None:
            try:
                name = self._models.pack(await self._call(loan, "pack_of", key)).info.name
                pack, state = self._models.to_send()[name], self.history().state
                found = await self._call(loan, "adopt", key, pack, state, job=self.job)
            except InputError:
                if key != self.history().saved_model():
                    self.store.remove_file(key)
                raise
            self._start("apply", settings.model_copy(update={"knowledge": name}), found)

        self._launch(step)

    def stop(self) -> None:
        self._is_stopping = self.is_running

    async def view(self) -> str:
        async with self._up_to_date() as loan:
            return str(loan.view)

    async def write(self, name: Download, skip_reasons: bool) -> Path:
        async with self._up_to_date() as loan:
            path: Path = await self._call(loan, "write", name, skip_reasons)
        return path

    async def explain(self, row: int, topic: int | None, against: int | None) -> Why:
        """It does not wait for a job, if there is an earlier result to go by."""
        async with self._pool.lent(self.store) as loan:
            while loan.view is None:
                await self._wait_for_view(loan)
            lookups, folder = loan.worker.lookups, self.store.folder
            why: Why = (await lookups.call(folder, "explain", row, topic, against))[0]
        return why

    def abandon_job(self) -> None:
        """End the job as a crash would: its edits stay pending, and the next one takes them up."""
        if self._task:
            self._task.cancel()

    @asynccontextmanager
    async def _up_to_date(self) -> AsyncIterator[Loan]:
        """The worker, once its result has every edit."""
        async with self._pool.lent(self.store) as loan:
            if self.is_running or loan.revision != self.history().revision:
                await self._wait_for_view(loan)
            yield loan

    async def _wait_for_view(self, loan: Loan) -> None:
        task = self._task if self._task and self.is_running else self._launch()
        await asyncio.wait([task])
        if loan.view is None or loan.revision != self._attempted:
            cause = self.job and self.job.error
            raise HTTPException(409, cause or "There is no result yet. Classify or discover first.")

    def _launch(self, first: Step | None = None) -> asyncio.Task[None]:
        self.check_idle()
        self.job, self._is_stopping = Job(), False
        self._task = asyncio.create_task(self._run(self.job, first))
        return self._task

    async def _run(self, job: Job, first: Step | None) -> None:
        """Work until the view has caught up, also with edits that come meanwhile."""
        try:
            await self._attempt(job, first or self._show)
            while self.history().revision != self._attempted:
                await self._attempt(job, self._show)
        finally:
            job.state = "failed" if job.error else "done"

    async def _attempt(self, job: Job, step: Step) -> None:
        async with self._pool.lent(self.store) as loan:
            try:
                await step(loan)
            except InputError as error:
                job.error = job.error or for_clients(error)
            except Exception:
                logging.getLogger(__name__).exception("A job failed.")
                job.error = "This is a fault in whytopic. See the server's log."
        self._is_stopping = False

    async def _show(self, loan: Loan) -> None:
        """Bring the view up to the log. If that fails, the entries that needed a fit go."""
        history = self.history()
        self._attempted, view, moved = history.revision, None, None
        if history.state.start:
            states, packs = (history.state, history.confirmed_state()), self._models.to_send()
            try:
                view, moved = await self._call(loan, "show", *states, packs, job=self.job)
            except Exception:
                if history.pending:
                    self.store.withdraw(history.pending)
                    self._attempted = None
                raise
        self.store.confirm(history.pending, moved)
        loan.view, loan.revision = view, history.revision
        if self.job and moved is not None:
            self.job.moved = moved

    def _start(self, job: Literal["discover", "apply"], settings: Settings, found: Found) -> None:
        history = self.history()
        parts, kept = found_parts(history.state, found, history.new_ids())
        start = Start(
            job=job,
            noun=found.noun,
            settings=settings,
            model=found.key,
            parts=parts,
            kept=kept,
            levels=found.levels,
            level=found.level,
        )
        history.start(start)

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
                    if len(piece) >= PIECE_BYTES:
                        await asyncio.to_thread(self.store.add_piece, name, bytes(piece))
                        piece.clear()
        except BaseException as error:
            self.store.remove_file(name)
            if isinstance(error, TimeoutError | ClientDisconnect):
                raise InputError("The upload broke off or took too long. Send it again.") from None
            raise
        if piece:
            await asyncio.to_thread(self.store.add_piece, name, bytes(piece))
