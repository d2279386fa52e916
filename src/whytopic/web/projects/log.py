"""A project's log in memory, with the states that it comes to. Each change is stored first."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from itertools import count

from whytopic.web.projects.edits import Edit, Entry, Listing, Part, Request, Start, Status, Undo
from whytopic.web.projects.state import State
from whytopic.web.projects.store import Store


class Log:
    """An edit that changes nothing is not logged, so a client may safely send one again."""

    entries: list[Entry]  # all but the withdrawn ones
    pending: list[Entry]  # those that wait for a job
    state: State
    confirmed: State  # without the pending entries
    revision: int  # it grows whenever `state` may change

    def __init__(self, store: Store) -> None:
        self.store, self.preview = store, store.preview()
        self.every_entry = store.log()
        self._replay()

    def append(self, edit: Edit, summary: str = "") -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        number = self.every_entry[-1].id + 1 if self.every_entry else 1
        entry = Entry(id=number, time=time, edit=edit, summary=summary, status="done", moved=None)
        needs_replay = isinstance(edit, Listing | Undo)
        state = self.state_of([*self.entries, entry]) if needs_replay else self.state.then(edit)
        if isinstance(edit, Request) or state.recipe != self.state.recipe:
            entry = entry.model_copy(update={"status": "pending"})
        elif state == self.state and not isinstance(edit, Undo):
            return
        self.store.append(entry)
        self.every_entry.append(entry)
        self.entries.append(entry)
        self.state, self.revision = state, self.revision + 1
        if entry.status == "pending":
            self.pending.append(entry)
        elif not self.pending:
            self.confirmed = state
        else:
            self.confirmed = self.state_with(()) if needs_replay else self.confirmed.then(edit)

    def settle(self, entries: list[Entry], status: Status, moved: int | None = None) -> None:
        """End the wait of some pending entries. The last gets the count of moved texts."""
        if not entries:
            return
        settled = {
            x.id: x.model_copy(
                update={"status": status, "moved": moved if x is entries[-1] else None}
            )
            for x in entries
        }
        self.store.update(settled.values())
        self.every_entry = [settled.get(entry.id, entry) for entry in self.every_entry]
        self._replay()

    def state_of(self, entries: list[Entry]) -> State:
        return State.replayed(entries, self.preview.suggested.text_columns)

    def state_with(self, pending: Collection[Entry]) -> State:
        """The state with only these of the pending entries."""
        left_out = {entry.id for entry in self.pending} - {entry.id for entry in pending}
        if not left_out:
            return self.state
        return self.state_of([entry for entry in self.entries if entry.id not in left_out])

    def starts(self) -> list[Start]:
        """All that there have been, undone or not, the latest first."""
        return [x.edit for x in reversed(self.entries) if isinstance(x.edit, Start)]

    def parts(self) -> list[Part]:
        """All that have been listed, even by an undone or withdrawn entry; the latest first."""
        every = (entry.edit for entry in reversed(self.every_entry))
        return [part for edit in every if isinstance(edit, Listing) for part in edit.listed]

    def new_ids(self) -> Iterator[int]:
        return count(max((part.id for part in self.parts()), default=-1) + 1)

    def _replay(self) -> None:
        self.entries = [entry for entry in self.every_entry if entry.status != "withdrawn"]
        self.pending = [entry for entry in self.entries if entry.status == "pending"]
        self.state = self.state_of(self.entries)
        self.confirmed = self.state_with(())
        self.revision = 2 * len(self.every_entry) - len(self.entries)
