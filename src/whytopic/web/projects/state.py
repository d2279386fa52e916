"""A project's state, which is its log replayed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from functools import cached_property
from hashlib import sha256
from operator import ne
from typing import NamedTuple

from pydantic_core import to_json

from whytopic.classify.labels import Label
from whytopic.errors import InputError
from whytopic.web.projects import edits
from whytopic.web.projects.edits import Describe, Edit, Entry, Listing, Part, Start
from whytopic.web.projects.schemas import AXIS_FIELDS

Answer = tuple[tuple[int, ...], ...]
"""The labels that the user gave a text, each as the parts that it then had."""
Answers = dict[int, Answer | None]
"""By row, the latest last. None leaves it to the model."""

NO_RESULT = "There is no result yet. Classify or discover first."

_NEVER_CHANGED = (
    "start",
    "learned",
    "lessons",
    "examples",
    "learned_sentiments",
    "hearing",
)  # only replaced


class ProjectLabel(NamedTuple):
    """A label as the user sees it."""

    id: int
    name: str
    parts: list[int]  # several after a merge


@dataclass
class State:
    """It keeps the edits of every label and text, and shows those of the ones in use.

    It does not change once it is made.
    """

    default_columns: tuple[str, ...]  # for settings that name no columns of texts
    start: Start | None = None
    parts: dict[int, Part] = field(default_factory=dict)  # all that there have been
    in_use: list[int] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)  # from renames, the latest last
    described: dict[int, Describe] = field(default_factory=dict)  # the latest last
    merged_into: dict[int, int] = field(default_factory=dict)
    added: set[int] = field(default_factory=set)
    answers_by_columns: dict[tuple[str, ...], Answers] = field(default_factory=dict)
    given: set[int] = field(default_factory=set)  # the labels that any correction has named
    learned: Answers = field(default_factory=dict)  # the answers at the last refit
    lessons: tuple[Answers, ...] = ()  # the same, by the refit that first had each
    examples: Answers = field(default_factory=dict)  # those of them that the base was fitted to
    is_fitted: bool = False
    is_anew: bool = False  # a fit to the examples takes the place of a stored model
    sentiments: dict[object, edits.CorrectSentiment] = field(default_factory=dict)  # latest last
    learned_sentiments: dict[object, edits.CorrectSentiment] = field(default_factory=dict)
    checks_by_columns: dict[tuple[str, ...], Answers] = field(default_factory=dict)
    hearing: edits.Hear | None = None

    @classmethod
    def replayed(cls, entries: Sequence[Entry], default_columns: Iterable[str]) -> "State":
        skipped = undone(entries)
        counted = [entry.edit for entry in entries if entry.id not in skipped]
        # An edit holds for a label even if the entry that lists it comes later.
        listed = (part for edit in counted if isinstance(edit, Listing) for part in edit.listed)
        state = cls(tuple(default_columns), parts={part.id: part for part in listed})
        for edit in counted:
            state._apply(edit)
        return state

    def then(self, edit: Edit) -> "State":
        """The state after one more edit. A `Listing` or an `Undo` needs a replay instead."""
        own = {x.name: getattr(self, x.name) for x in fields(self)}
        state = State(**{key: x if key in _NEVER_CHANGED else copy(x) for key, x in own.items()})
        state.answers_by_columns = {key: x.copy() for key, x in self.answers_by_columns.items()}
        state._apply(edit)
        return state

    @property
    def started(self) -> Start:
        if self.start is None:
            raise InputError(NO_RESULT)
        return self.start

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that the texts are read from, sorted."""
        return tuple(sorted(self.joined_columns))

    @property
    def joined_columns(self) -> tuple[str, ...]:
        """The same, in the order in which they make up a text."""
        return tuple(self.started.settings.text_columns or self.default_columns)

    def holds(self, edit: edits.CorrectSentiment) -> bool:
        """Whether sentiment is on show, and this correction's texts and label are in use."""
        if self.start is None:
            return False
        has_label = edit.label < 0 or self.root(edit.label) in self.labels
        return self.started.settings.sentiment and edit.columns == self.joined_columns and has_label

    def root(self, part: int) -> int:
        """The id of the label that a part now belongs to."""
        while part in self.merged_into:
            part = self.merged_into[part]
        return part

    def group(self, label: int) -> tuple[int, ...]:
        """A part, and all that have been merged into it."""
        parts = [label]
        for part in parts:
            parts += [child for child, parent in self.merged_into.items() if parent == part]
        return tuple(parts)

    @cached_property
    def labels(self) -> dict[int, ProjectLabel]:
        """Those in use. Where two names clash, the one that the user gave last stays as it is."""
        groups: dict[int, list[int]] = {}
        for part in self.in_use:
            root = self.root(part)
            groups.setdefault(root, []).insert(0 if part == root else len(self.in_use), part)
        taken: set[str] = set()
        order = dict.fromkeys([*filter(groups.__contains__, reversed(self.names)), *groups])
        names = {root: free_name(self.name_of(root), taken) for root in order}
        return {root: ProjectLabel(root, names[root], parts) for root, parts in groups.items()}

    def label(self, part: int) -> ProjectLabel:
        if label := self.labels.get(self.root(part)):
            return label
        raise InputError(f"There is no topic with the id {part} now. Load the view again.")

    def name_of(self, part: int) -> str:
        return self.names.get(part) or self.parts[part].name

    @cached_property
    def read_parts(self) -> dict[int, Part]:
        """The parts in use, in the words that a fit reads."""
        parts = {id_: self.parts[id_] for id_ in self.in_use}
        for id_, edit in reversed(self.described.items()):
            if part := parts.get(id_):
                words = {"name": edit.name or part.name, "description": edit.description}
                parts[id_] = part.model_copy(update=words)
                for covered in edit.covers:
                    if self.root(covered) == self.root(id_):
                        parts.pop(covered, None)
        names = {self.parts[id_].name: part.name for id_, part in parts.items()}
        for id_, part in parts.items():
            if part.parent in names:
                parts[id_] = part.model_copy(update={"parent": names[part.parent]})
        return parts

    def wording(self, label: ProjectLabel) -> str:
        """All that a fit reads for a label, but for its present name."""
        parts, items = self._worded_parts(label), list[str]()
        for part in parts:
            is_only_name = len(parts) > 1 and not part.description
            items += [part.name] * (is_only_name or part.name != label.name) + [*part.description]
        return "; ".join(dict.fromkeys(items))

    def describing(self, label: ProjectLabel, description: tuple[str, ...]) -> Describe | None:
        """The edit that puts these words in place of a label's `wording`, if they differ."""
        if "; ".join(description) == self.wording(label):
            return None
        own = next((part.id for part in self._worded_parts(label)), label.parts[0])
        others = (x for x in label.parts if x != own and not _is_catch_all(self.parts[x]))
        return Describe(label=own, description=description, name=label.name, covers=tuple(others))

    @cached_property
    def answers(self) -> Answers:
        """The corrections of the texts that are being read."""
        return self.answers_for(self.columns) if self.start else {}

    @property
    def checks(self) -> Answers:
        """The true labels of the random sample of the texts that are being read."""
        return self.checks_by_columns.get(self.columns, {}) if self.start else {}

    @property
    def heard(self) -> Answers:
        """A fallible labeller's answers for the texts that are being read."""
        if not (self.start and self.hearing and self.hearing.columns == self.columns):
            return {}
        return {row: tuple((id_,) for id_ in ids) for row, ids in self.hearing.rows.items()}

    def answers_for(self, columns: Iterable[str]) -> Answers:
        """A correction holds while all of its text is read, unless the longer text has its own."""
        found: Answers = {}
        for key in sorted(filter(set(columns).issuperset, self.answers_by_columns), key=len):
            found |= self.answers_by_columns[key]
        return found

    def roots(self, answer: Answer) -> list[int]:
        return list(dict.fromkeys(self.root(parts[0]) for parts in answer))

    def in_force(self, answer: Answer) -> list[int] | None:
        """An answer's labels that are in use; None if it had some, and none is."""
        labels = [root for root in self.roots(answer) if root in self.labels]
        return labels if labels or not answer else None

    def count_in_force(self, answers: Answers) -> int:
        counts = Counter(answers.values()).items()
        return sum(size for x, size in counts if x is not None and self.in_force(x) is not None)

    def unlearned(self) -> int:
        """How many corrections have been made, changed or taken back since the last refit."""
        labels = sum(map(ne, self.answers.values(), map(self.learned.get, self.answers)))
        waiting = (x for key, x in self.sentiments.items() if self.learned_sentiments.get(key) != x)
        return labels + sum(map(self.holds, waiting))

    def count_learned(self) -> int:
        """How many corrections in force the last refit had."""
        sentiments = sum(map(self.holds, self.learned_sentiments.values()))
        return self.count_in_force(self.learned) + sentiments

    def set_aside(self) -> int:
        """How many corrections wait for their label, or for their columns."""
        read, every = set(self.columns if self.start else ()), self.answers_by_columns.items()
        unread = sum(len(_given(answers)) for key, answers in every if not read.issuperset(key))
        if all(self.root(label) in self.labels for label in self.given):
            return unread
        return unread + len(_given(self.answers)) - self.count_in_force(self.answers)

    @property
    def recipe(self) -> object:
        """All that the model follows from. An edit that changes it needs a job."""
        taught = self.learned, self.examples, self.learned_sentiments, self.hearing
        return self.start, self.read_parts, *taught, self.is_fitted

    @property
    def has_stored_base(self) -> bool:
        """Whether the model that was discovered or given serves as it is."""
        start = self.started
        if self.is_anew and _given(self.examples):
            return False
        return bool(start.model) and tuple(self.read_parts.values()) == start.parts

    @property
    def base_key(self) -> str:
        """What the model of the labels is stored under. A refit changes it as little as it can."""
        return str(self.started.model) if self.has_stored_base else self._fit_key()

    @property
    def base_examples(self) -> Answers:
        return {} if self.has_stored_base else self.examples

    @cached_property
    def refits(self) -> dict[str, Answers]:
        """What the base goes on to learn, step by step, by the key of the model after each step.

        Each step starts from the model that the user saw, so to confirm its answer moves nothing.
        """
        key, known, steps = self.base_key, self.base_examples, {}
        for lesson in self.heard, *(_given(_without(x, known)) for x in self.lessons):
            if lesson:
                steps[key := _key("refit", key, lesson)] = lesson
        return steps

    @property
    def model_key(self) -> str:
        """What the base is stored under once it has learned from the corrections."""
        return next(reversed(self.refits), self.base_key)

    def _fit_key(self) -> str:
        start, parts = self.started, tuple(self.read_parts.values())
        settings = start.settings.model_dump(exclude=AXIS_FIELDS, exclude_defaults=True)
        return _key("fit", settings, start.model, parts, self.examples, self.is_fitted)

    def _worded_parts(self, label: ProjectLabel) -> list[Part]:
        read = (self.read_parts[part] for part in label.parts if part in self.read_parts)
        return [part for part in read if not _is_catch_all(part)]

    def _apply(self, edit: Edit) -> None:
        match edit:
            case Start(settings=settings):
                earlier = self.columns if self.start else None
                self.start, self.in_use, self.is_fitted = edit, [], settings.fit
                self.is_anew = edit.learns == "all"
                if edit.learns != "refitted" or self.columns != earlier:
                    self.learned = self.answers_for(self.columns) if edit.learns == "all" else {}
                    self.lessons = (self.learned,)
                if edit.learns != "refitted":
                    self.learned_sentiments = dict(self.sentiments) if self.is_anew else {}
                self._list(edit)
            case edits.Add(part=part):
                self.added.add(part.id)
                self._list(edit)
            case Describe(label=label):
                self.described.pop(label, None)
                self.described[label], self.examples = edit, self.learned
            case edits.Rename(label=label, name=name):
                self.names.pop(label, None)
                self.names[label] = name
            case edits.Merge(labels=labels):
                if roots := list(dict.fromkeys(self.root(x) for x in labels if x in self.parts)):
                    self.merged_into |= dict.fromkeys(roots[1:], roots[0])
            case edits.Correct(columns=columns):
                answers = self.answers_by_columns.setdefault(columns, {})
                for row, chosen in edit.rows.items():
                    self.given.update(chosen or ())
                    answers.pop(row, None)
                    answers[row] = None if chosen is None else tuple(map(self.group, chosen))
            case edits.Check(columns=columns):
                rows = {
                    r: None if x is None else tuple(map(self.group, x))
                    for r, x in edit.rows.items()
                }
                self.checks_by_columns[columns] = _given(
                    self.checks_by_columns.get(columns, {}) | rows
                )
            case edits.Hear():
                self.hearing = edit
            case edits.CorrectSentiment():
                self.sentiments.pop(edit.mention, None)
                self.sentiments[edit.mention] = edit
            case edits.Refit() if self.start:
                answers = self.answers_for(self.columns)
                kept = (_shared(lesson, answers) for lesson in self.lessons)
                self.lessons = (*filter(None, kept), _without(answers, self.learned))
                self.learned, self.is_fitted = answers, True
                self.examples = answers if edit.is_anew else _shared(self.examples, answers)
                self.is_anew |= edit.is_anew
                self.learned_sentiments = dict(self.sentiments)

    def _list(self, listing: Listing) -> None:
        self.parts |= {part.id: part for part in listing.listed}
        self.in_use = list(dict.fromkeys([*self.in_use, *(part.id for part in listing.listed)]))
        self.examples = self.learned
        for part, name in listing.restored.items():
            self._apply(edits.Rename(label=part, name=name))
            self.merged_into.pop(part, None)
        for part in listing.undescribed:
            self.described.pop(part, None)
        for edit in listing.described:
            self._apply(edit)


def undone(entries: Sequence[Entry]) -> set[int]:
    """The ids of the entries that do not count."""
    undos = (entry.edit for entry in entries)
    latest = {edit.entry: edit.is_undone for edit in undos if isinstance(edit, edits.Undo)}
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


def _is_catch_all(part: Part) -> bool:
    return Label(part.name, part.description).is_catch_all


def _given(answers: Answers) -> Answers:
    return {row: answer for row, answer in answers.items() if answer is not None}


def _shared(answers: Answers, others: Answers) -> Answers:
    return {row: answer for row, answer in answers.items() if others.get(row) == answer}


def _without(answers: Answers, others: Answers) -> Answers:
    return {row: answer for row, answer in answers.items() if others.get(row) != answer}


def _key(kind: str, *recipe: object) -> str:
    return f"{kind}-{sha256(to_json(recipe)).hexdigest()}"
