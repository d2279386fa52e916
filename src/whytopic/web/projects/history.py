"""The log as the user reads it. What it says of an edit follows from the present state."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from whytopic.errors import InputError
from whytopic.web.projects import edits
from whytopic.web.projects.edits import Edit, Entry, Start
from whytopic.web.projects.log import Log
from whytopic.web.projects.schemas import Draft, ListedEdit, ListedLabel, Standing
from whytopic.web.projects.state import State, undone


def listed_edits(log: Log) -> list[ListedEdit]:
    """The latest first."""
    skipped, overwritten, listed = undone(log.entries), set[Hashable](), []
    for entry in filter(can_undo, reversed(log.entries)):
        edit, summary, moved = entry.edit, entry.summary, entry.moved
        targets = _targets(edit)
        if entry.id in skipped:
            standing: Standing = "undone"
        elif entry.status == "pending":
            standing = "waiting"
        elif targets and targets <= overwritten:
            standing = "replaced"
        else:
            standing = _standing(edit, log.state, overwritten)
        if standing != "undone":
            overwritten |= targets
        if standing == "in force":
            summary = _present_summary(entry, log.state)
            moved = None if isinstance(edit, edits.Refit) and summary != entry.summary else moved
        listed.append(
            ListedEdit(
                **entry.model_dump(include={"id", "time"}),
                kind=edit.kind,
                summary=summary,
                rows=list(edit.rows) if isinstance(edit, edits.Correct) else [],
                columns=list(edit.columns) if isinstance(edit, edits.Correct) else [],
                moved=moved,
                is_undone=standing == "undone",
                standing=standing,
            )
        )
    return listed


class Change(NamedTuple):
    """An entry, with the states just before and after it was made."""

    id: int
    summary: str
    before: State
    after: State


def change(log: Log, number: int | None) -> Change:
    """By default, the latest that was more than a correction."""
    by_id = {x.id: x for x in log.entries if not isinstance(x.edit, edits.Request)}

    def subject(entry: Entry) -> Entry:
        return by_id.get(entry.edit.entry, entry) if isinstance(entry.edit, edits.Undo) else entry

    if number is None:
        corrections = edits.Correct, edits.Check, edits.CorrectSentiment
        number = max(x.id for x in by_id.values() if not isinstance(subject(x).edit, corrections))
    if not (entry := by_id.get(number)):
        raise InputError(f"There is no edit {number}. Use an id from the project's `edits`.")
    summary = subject(entry).summary
    if isinstance(entry.edit, edits.Undo):
        summary = f"{'Undone' if entry.edit.is_undone else 'Redone'}: {summary}"
    earlier = [x for x in log.entries if x.id < number]
    return Change(number, summary, log.state_of(earlier), log.state_of([*earlier, entry]))


def listed_labels(state: State) -> list[ListedLabel]:
    labels = state.labels.values()
    return [ListedLabel(id=x.id, name=x.name, description=state.wording(x)) for x in labels]


def draft(log: Log) -> Draft | None:
    """The latest start, if it has given no result, and the user has not gone on without it."""
    for entry in reversed(log.every_entry):
        if isinstance(edit := entry.edit, Start | edits.Request):
            if entry.status == "done" and log.state.start:
                break
            state = log.state_of([*log.entries, entry.model_copy(update={"id": 0})])
            return Draft(job=edit.job, settings=edit.settings, labels=listed_labels(state))
        if log.confirmed.start:
            break
    return None


def can_undo(entry: Entry) -> bool:
    return not isinstance(entry.edit, edits.Undo | edits.Request)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _targets(edit: Edit) -> set[Hashable]:
    """What an edit sets, in place of any earlier edit of the same."""
    match edit:
        case Start(learns=learns):
            return {"start"} if learns == "refitted" else {"start", "refit"}
        case edits.Refit():
            return {"refit"}
        case edits.Rename(label=label) | edits.Describe(label=label):
            return {(edit.kind, label)}
        case edits.Correct(rows=rows):
            return set(map(edit.text_of, rows))
        case edits.Check(rows=rows):
            return {(edit.kind, edit.columns, row) for row in rows}
        case edits.Hear():
            return {edit.kind}
        case edits.CorrectSentiment():
            return {edit.mention}
    return set()


def _standing(edit: Edit, state: State, overwritten: set[Hashable]) -> Standing:
    if state.start is None:
        return "set aside"
    match edit:
        case edits.Refit() if not (state.learned or state.learned_sentiments):
            return "replaced" if state.answers_by_columns else "in force"
        case edits.Add(part=part) if part.id not in state.in_use:
            return "set aside"
        case edits.CorrectSentiment() if not state.holds(edit):
            return "set aside"
        case edits.Check() | edits.Hear():
            if edit.columns != state.columns:
                return "set aside"
            return _of_all(x for labels in edit.rows.values() for x in _are_in_use(labels, state))
        case edits.Describe(label=part):
            if part not in state.in_use:
                return "set aside"
            if part not in state.read_parts or state.described.get(part) != edit:
                return "replaced"
        case edits.Rename(label=label, name=name):
            if state.root(label) not in state.labels:
                return "set aside"
            if label not in state.labels or state.labels[label].name != name:
                return "replaced"
        case edits.Merge(labels=labels):
            known = [label for label in labels if label in state.parts]
            if len(set(map(state.root, known))) > 1:
                return "replaced"
            if len(known) < 2 or len(set(state.group(state.root(known[0]))) & {*state.in_use}) < 2:
                return "set aside"
            return _of_all(label in known for label in labels)
        case edits.Correct(columns=columns):
            if not set(columns) <= set(state.columns):
                return "set aside"
            own, shown = state.answers_by_columns[columns], state.answers
            latest = (row for row in edit.rows if edit.text_of(row) not in overwritten)
            held = {row for row in latest if own[row] == shown[row]}
            if not held:
                return "replaced"
            return _of_all(
                row in held and is_in_use
                for row, labels in edit.rows.items()
                for is_in_use in _are_in_use(labels, state)
            )
    return "in force"


def _are_in_use(labels: Iterable[int] | None, state: State) -> list[bool]:
    """An answer with no label needs none."""
    return [state.root(label) in state.labels for label in labels or ()] or [True]


def _of_all(pieces: Iterable[bool]) -> Standing:
    """The standing of an edit, from whether each of its pieces is in force."""
    found = set(pieces)
    return "partly in force" if len(found) > 1 else "set aside" if False in found else "in force"


def _present_summary(entry: Entry, state: State) -> str:
    match entry.edit:
        case edits.Refit():
            return f"Refitted with {counted(state.count_learned(), 'correction')}"
        case Start(parts=parts) if len(parts) != len(state.labels):
            return f"{entry.summary}; with your edits, {len(state.labels):,}"
    return entry.summary
