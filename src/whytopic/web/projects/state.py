"""A project's state, which is its log replayed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from pydantic_core import to_json

from whytopic.errors import InputError
from whytopic.web.projects import edits
from whytopic.web.projects.edits import Edit, Part, Start
from whytopic.web.projects.schemas import AXIS_FIELDS

Answer = tuple[tuple[int, ...], ...]
"""The labels that the user gave a text, each as the parts that it then had."""


class ProjectLabel(NamedTuple):
    """A label as the user sees it."""

    id: int
    name: str
    parts: list[int]  # several after a merge


@dataclass
class State:
    start: Start | None = None
    parts: dict[int, Part] = field(default_factory=dict)  # all that there have been
    in_use: list[int] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)  # from renames
    merged_into: dict[int, int] = field(default_factory=dict)
    added: set[int] = field(default_factory=set)
    answers: dict[int, Answer | None] = field(default_factory=dict)  # by row, the latest last
    learned: dict[int, Answer | None] = field(default_factory=dict)  # those at the last refit
    is_fitted: bool = False

    @classmethod
    def replayed(cls, log: Sequence[tuple[int, Edit]]) -> "State":
        """The state after some edits, each with its id."""
        state, skipped = cls(), undone(log)
        for number, edit in log:
            if number not in skipped:
                state._apply(edit)
        return state

    @property
    def started(self) -> Start:
        if self.start is None:
            raise InputError("There is no result yet. Classify or discover first.")
        return self.start

    def root(self, part: int) -> int:
        """The id of the label that a part now belongs to."""
        while part in self.merged_into:
            part = self.merged_into[part]
        return part

    def labels(self) -> dict[int, ProjectLabel]:
        labels: dict[int, ProjectLabel] = {}
        taken: set[str] = set()
        for part in self.in_use:
            root = self.root(part)
            if root not in labels:
                name = free_name(self.names.get(root, self.parts[root].name), taken)
                labels[root] = ProjectLabel(root, name, [])
            labels[root].parts.insert(0 if part == root else len(self.in_use), part)
        return labels

    def label(self, part: int) -> ProjectLabel:
        if label := self.labels().get(self.root(part)):
            return label
        raise InputError(f"There is no topic with the id {part} now. Load the view again.")

    def roots(self, answer: Answer) -> list[int]:
        return list(dict.fromkeys(self.root(parts[0]) for parts in answer))

    def unlearned(self) -> int:
        """How many corrections have been made, changed or taken back since the last refit."""
        return sum(answer != self.learned.get(row) for row, answer in self.answers.items())

    def set_aside(self) -> int:
        """How many corrections name a label that is not in use."""
        labels = self.labels().keys()
        answers = filter(None, self.answers.values())
        return sum(not labels >= set(self.roots(answer)) for answer in answers)

    def model_key(self) -> str | None:
        """What the model is stored under. It follows from all that a fit reads."""
        if self.start is None:
            return None
        parts = tuple(self.parts[part] for part in self.in_use)
        has_examples = any(answer is not None for answer in self.learned.values())
        if self.start.model and parts == self.start.parts and not has_examples:
            return self.start.model
        settings = self.start.settings.model_dump(exclude=AXIS_FIELDS, exclude_defaults=True)
        recipe = settings, self.start.model, parts, self.learned, self.is_fitted
        return f"fit-{sha256(to_json(recipe)).hexdigest()}"

    def _apply(self, edit: Edit) -> None:
        """An edit may name a label that an undone entry made. It then does nothing."""
        match edit:
            case edits.Start():
                self._restart(edit)
            case edits.Add(part=part):
                self.parts[part.id] = part
                self.in_use.append(part.id)
                self.added.add(part.id)
            case edits.Describe(label=label, description=words) if label in self.parts:
                self.parts[label] = self.parts[label].model_copy(update={"description": words})
            case edits.Rename(label=label, name=name):
                self.names[label] = name
            case edits.Merge(labels=labels):
                roots = list(dict.fromkeys(self.root(x) for x in labels if x in self.parts))
                self.merged_into |= dict.fromkeys(roots[1:], roots[0])
            case edits.Correct(rows=rows):
                for row, chosen in rows.items():
                    self.answers.pop(row, None)
                    groups = tuple(map(self._with_its_parts, chosen or ()))
                    self.answers[row] = None if chosen is None else groups
            case edits.Refit():
                self.learned, self.is_fitted = dict(self.answers), True

    def _restart(self, start: Start) -> None:
        """Labels learn from the corrections at once. A stored model is first shown as it is."""
        parts = *start.parts, *start.kept
        learns = not start.model or start.kept or (self.learned and start.job == "discover")
        self.start, self.is_fitted = start, start.settings.fit
        self.parts |= {part.id: part for part in parts}
        self.in_use = [part.id for part in parts]
        for part, name in start.restored.items():
            self.names[part] = name
            self.merged_into.pop(part, None)
        self.learned = dict(self.answers) if learns else {}

    def _with_its_parts(self, label: int) -> tuple[int, ...]:
        parts = [label]
        for part in parts:
            parts += [child for child, parent in self.merged_into.items() if parent == part]
        return tuple(parts)


def undone(log: Sequence[tuple[int, Edit]]) -> set[int]:
    """The ids of the entries that do not count."""
    latest = {edit.entry: edit.is_undone for _, edit in log if isinstance(edit, edits.Undo)}
    return {entry for entry, is_undone in latest.items() if is_undone}


def name_key(name: str) -> str:
    return name.strip().casefold()


def free_name(name: str, taken: set[str]) -> str:
    """The name, numbered if its key is taken. The result's key is added to `taken`."""
    free, number = name, 1
    while name_key(free) in taken:
        number += 1
        free = f"{name} ({number})"
    taken.add(name_key(free))
    return free
