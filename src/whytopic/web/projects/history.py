"""A project's history: the checks on each edit, and its place in the log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from whytopic.errors import InputError
from whytopic.web import limits
from whytopic.web.projects import edits
from whytopic.web.projects.edits import Edit, Part, Start
from whytopic.web.projects.state import State, name_key, undone
from whytopic.web.projects.store import Store


class History:
    """The log as it is now, and the state after it. Make one for each edit.

    An edit that changes nothing is not logged, so a client may safely send one again.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._all_entries = store.log()
        self.entries = [entry for entry in self._all_entries if entry.status != "withdrawn"]
        self._log = [(entry.id, entry.edit) for entry in self.entries]
        self.state = State.replayed(self._log)
        self.undone = undone(self._log)
        self.revision = self.entries[-1].id if self.entries else 0
        self.pending = [entry.id for entry in self.entries if entry.status == "pending"]

    def confirmed_state(self) -> State:
        """The state without the edits that wait for their fit."""
        return State.replayed([item for item in self._log if item[0] not in self.pending])

    def saved_model(self) -> str | None:
        """The key of the model that the user gave, if the project was last started with one."""
        start = self.state.start
        return start.model if start and start.job == "apply" else None

    def new_ids(self) -> Iterator[int]:
        """Ids that no label has had, not even in an edit that was undone or withdrawn."""
        used = [-1]
        for edit in (entry.edit for entry in self._all_entries):
            match edit:
                case Start():
                    used += [part.id for part in edit.parts]
                case edits.Add():
                    used.append(edit.part.id)
        return count(max(used) + 1)

    def start(self, start: Start) -> None:
        size = len(start.parts)
        summary = {
            "classify": f"Classified under {_counted(size, 'label')}",
            "discover": f"Discovered {_counted(size, 'topic')}",
            "apply": f"Applied a saved model with {_counted(size, start.noun)}",
        }
        self._record(start, summary[start.job])

    def add(self, name: str, description: tuple[str, ...]) -> None:
        part = Part(id=next(self.new_ids()), name=_checked_name(name), description=description)
        for label in self.state.labels().values():
            if (label.name, self.state.parts[label.id].description) == (part.name, description):
                return
            for merged in label.parts[1:]:
                former = self.state.names.get(merged, self.state.parts[merged].name)
                if name_key(former) == name_key(name):
                    raise InputError(
                        f"“{former}” was merged into “{label.name}”. Undo that to have it back."
                    )
        if len(self.state.in_use) >= limits.LABELS:
            raise InputError(f"A project takes {limits.LABELS} labels. Use the command line.")
        self._check_free(name, part.id)
        self._record(edits.Add(part=part), f"Added “{part.name}”")

    def describe(self, topic: int, description: tuple[str, ...]) -> None:
        label = self.state.label(topic)
        edit = edits.Describe(label=label.parts[0], description=description)
        self._record(edit, f"Described “{label.name}” as “{'; '.join(description) or label.name}”")

    def rename(self, topic: int, name: str) -> None:
        label, name = self.state.label(topic), _checked_name(name)
        if label.id != topic:
            raise InputError(f"That topic has been merged into “{label.name}”. Rename that one.")
        self._check_free(name, label.id)
        self._record(edits.Rename(label=label.id, name=name), f"Renamed “{label.name}” to “{name}”")

    def merge(self, topics: Sequence[int]) -> None:
        if len(set(topics)) < 2:
            raise InputError("Give at least two different topics to merge.")
        target, *others = map(self.state.label, topics)
        edit = edits.Merge(labels=(target.id, *(label.id for label in others)))
        self._record(edit, f"Merged {_listed(x.name for x in others)} into “{target.name}”")

    def correct(self, given: Mapping[int, Sequence[int] | None]) -> None:
        size = self.store.preview().rows
        if max(given, default=0) >= size:
            raise InputError(f"There is no row {max(given)}. They count from 0 to {size - 1}.")
        if len(given.keys() | self.state.answers.keys()) > limits.CORRECTIONS:
            raise InputError("That is too many corrections. Use `whytopic classify --examples`.")
        topics = {topic for chosen in given.values() for topic in chosen or ()}
        names = {topic: self.state.label(topic).name for topic in topics}
        match list(given.values()):
            case [None]:
                summary = "Left a text to the model"
            case [[*chosen]]:
                summary = f"Gave a text {_listed(map(names.__getitem__, chosen)) or 'no label'}"
            case several:
                summary = f"Corrected {_counted(len(several), 'text')}"
        self._record(edits.Correct.model_validate({"rows": given}), summary)

    def id_of(self, name: str) -> int:
        for label in self.state.labels().values():
            if name_key(label.name) == name_key(name):
                return label.id
        raise InputError(f"There is no topic {name!r}. Use a name from the view.")

    def refit(self) -> None:
        corrections = sum(answer is not None for answer in self.state.answers.values())
        self._record(edits.Refit(), f"Refitted with {_counted(corrections, 'correction')}")

    def undo(self, entry: int | None, *, is_undone: bool) -> None:
        """Undo any entry, or bring it back. By default, the latest that can be."""
        known = [number for number, edit in self._log if not isinstance(edit, edits.Undo)]
        candidates = [number for number in known if (number in self.undone) != is_undone]
        if entry is None:
            if not candidates:
                raise InputError(f"There is nothing to {'undo' if is_undone else 'redo'}.")
            entry = max(candidates) if is_undone else self._undone_last()
        if entry not in known:
            raise InputError(f"There is no edit {entry}. Use an id from the project's `edits`.")
        if entry in candidates:
            self._record(edits.Undo(entry=entry, is_undone=is_undone), "")

    def _undone_last(self) -> int:
        undos = (edit.entry for _, edit in reversed(self._log) if isinstance(edit, edits.Undo))
        return next(entry for entry in undos if entry in self.undone)

    def _check_free(self, name: str, own: int) -> None:
        for label in self.state.labels().values():
            if label.id != own and name_key(label.name) == name_key(name):
                raise InputError(f"There is a “{label.name}” already. Choose another name.")

    def _record(self, edit: Edit, summary: str) -> None:
        after = State.replayed([*self._log, (self.revision + 1, edit)])
        needs_fit = after.model_key() != self.state.model_key() or after.start != self.state.start
        if after != self.state or isinstance(edit, edits.Undo):
            self.store.append(edit, summary, is_pending=needs_fit)


def _checked_name(name: str) -> str:
    if not name.strip():
        raise InputError("A name cannot be empty.")
    return name.strip()


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
