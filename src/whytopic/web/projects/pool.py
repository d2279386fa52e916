"""The workers, which are lent to projects. A project that is only open in a tab holds none."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from whytopic.errors import WhytopicError
from whytopic.web import limits
from whytopic.web.projects.store import Store
from whytopic.web.projects.worker import Worker


@dataclass(eq=False)
class Loan:
    """A worker, and what it holds of the project that had it last."""

    worker: Worker = field(default_factory=Worker)
    store: Store | None = None
    view: str | None = None
    revision: int | None = None  # of the log that the view shows
    users: int = 0

    def turn_to(self, store: Store | None) -> None:
        self.store, self.view, self.revision = store, None, None


class Pool:
    def __init__(self) -> None:
        self._loans: list[Loan] = []  # the one that was used last comes last
        self._returned = asyncio.Condition()

    @asynccontextmanager
    async def lent(self, store: Store) -> AsyncIterator[Loan]:
        """The project's own worker, or else a spare one. It waits only while all are at work."""
        async with self._returned:
            while (loan := self._choose(store)) is None:
                await self._returned.wait()
            if loan.store is not store:
                loan.turn_to(store)
            loan.users += 1
            self._loans.sort(key=lambda other: other is loan)
        try:
            yield loan
        finally:
            loan.users -= 1
            async with self._returned:
                self._returned.notify_all()

    async def release(self, store: Store) -> None:
        """Make the project's worker let go of its files and its texts."""
        if loan := self._loan_of(store):
            loan.turn_to(None)
            if loan.users:
                loan.worker.kill()
            with suppress(WhytopicError):
                await loan.worker.jobs.call(None, "")

    def close(self) -> None:
        for loan in self._loans:
            loan.worker.kill()
            if loan.store:
                shutil.rmtree(loan.store.scratch, ignore_errors=True)

    def _loan_of(self, store: Store | None) -> Loan | None:
        self._loans = [loan for loan in self._loans if loan.worker.is_alive]
        return next((loan for loan in self._loans if loan.store is store), None)

    def _choose(self, store: Store) -> Loan | None:
        if loan := self._loan_of(store) or self._loan_of(None):
            return loan
        if len(self._loans) < limits.WORKERS:
            self._loans.append(Loan())
            return self._loans[-1]
        return next((loan for loan in self._loans if not loan.users), None)
