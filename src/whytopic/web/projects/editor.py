"""The checks on each edit, and its way into the log."""

from collections.abc import Iterable, Mapping, Sequence

from whytopic.errors import InputError
from whytopic.results.codebook import NO_TOPIC
from whytopic.web import limits
from whytopic.web.projects import continuity, edits
from whytopic.web.projects.continuity import Description, Found, as_description
from whytopic.web.projects.edits import Request, Start
from whytopic.web.projects.history import can_undo, counted
from whytopic.web.projects.log import Log
from whytopic.web.projects.schemas import AXIS_FIELDS, Settings, ToCorrectSentiment
from whytopic.web.projects.state import State, name_key, undone


class Editor:
    def __init__(self, log: Log) -> None:
        self._log = log

    @property
    def _state(self) -> State:
        return self._log.state

    def classify(
        self, settings: Settings, labels: Mapping[str, Description], *, as_listed: bool
    ) -> None:
        parts, restored, described = continuity.listed(self._log, labels, as_shown=as_listed)
        start = Start(
            job="classify",
            settings=settings,
            parts=parts,
            restored=restored if as_listed else {},
            described=described,
        )
        self._log.append(start, f"Classified under {counted(len(parts), 'label')}")

    def discover(self, settings: Settings) -> None:
        self._log.append(Request(job="discover", settings=settings))

    def change_level(self, step: int) -> None:
        """A level that has been seen comes back with the very topics that it had."""
        start = self._state.started
        if start.level not in start.levels:
            raise InputError("Only topics that were discovered with no set number have levels.")
        index = start.levels.index(start.level) + step
        if index not in range(len(start.levels)):
            raise InputError(f"The texts have no {'finer' if step > 0 else 'broader'} level.")

        def origin(it: Start) -> object:
            return it.job, it.levels, it.settings.model_dump(exclude=AXIS_FIELDS)

        level = start.levels[index]
        seen = (it for it in self._log.starts() if (origin(it), it.level) == (origin(start), level))
        model = next(seen, start).model
        self._log.append(Request(job="discover", settings=start.settings, model=model, level=level))

    def apply(self, model: str, settings: Settings) -> None:
        self._log.append(Request(job="apply", settings=settings, model=model))

    def start_with(self, request: Request, found: Found) -> None:
        start = continuity.continued(self._log, request, found)
        size = counted(len(start.parts), start.noun)
        summary = {"discover": f"Discovered {size}", "apply": f"Applied a saved model with {size}"}
        self._log.append(start, summary[request.job])

    def add(self, name: str, given: Description) -> None:
        state, name, description = self._state, _checked_name(name), as_description(given)
        for label in state.labels.values():
            if label.name == name and state.wording(label) == "; ".join(description):
                return
            for former in map(state.name_of, label.parts[1:]):
                if name_key(former) == name_key(name):
                    raise InputError(
                        f"“{former}” was merged into “{label.name}”. Undo that to have it back."
                    )
        if len(state.in_use) >= limits.LABELS:
            raise InputError(f"A project takes {limits.LABELS} labels. Use the command line.")
        self._check_free(name)
        self._log.append(continuity.added(self._log, name, description), f"Added “{name}”")

    def describe(self, topic: int, given: Description) -> None:
        label, description = self._state.label(topic), as_description(given)
        if edit := self._state.describing(label, description):
            words = "; ".join(description) or label.name
            self._log.append(edit, f"Described “{label.name}” as “{words}”")

    def rename(self, topic: int, name: str) -> None:
        label, name = self._state.label(topic), _checked_name(name)
        if label.id != topic:
            raise InputError(f"That topic has been merged into “{label.name}”. Rename that one.")
        self._check_free(name, label.id)
        if name != label.name:
            edit = edits.Rename(label=label.id, name=name)
            self._log.append(edit, f"Renamed “{label.name}” to “{name}”")

    def merge(self, topics: Sequence[int]) -> None:
        if len(set(topics)) < 2:
            raise InputError("Give at least two different topics to merge.")
        target, *others = map(self._state.label, topics)
        edit = edits.Merge(labels=(target.id, *(label.id for label in others)))
        self._log.append(edit, f"Merged {_listed(x.name for x in others)} into “{target.name}”")

    def correct(
        self, given: Mapping[int, Sequence[int] | None], columns: Sequence[str] = ()
    ) -> None:
        """By default, the texts are those on show: new settings may still wait for their fit."""
        if not given:
            return
        state, size = self._state, self._log.preview.rows
        if max(given) >= size:
            raise InputError(f"There is no row {max(given)}. They count from 0 to {size - 1}.")
        shown = self._log.confirmed if self._log.confirmed.start else state
        columns = tuple(sorted(columns)) or shown.columns
        answers = state.answers_by_columns.get(columns, {})
        if len(answers) + sum(row not in answers for row in given) > limits.CORRECTIONS:
            raise InputError(
                f"A project takes {limits.CORRECTIONS:,} corrections. Use the command line."
            )
        topics = {topic for chosen in given.values() for topic in chosen or ()}
        names = {topic: state.label(topic).name for topic in topics}
        match list(given.values()):
            case [None]:
                summary = "Left a text to the model"
            case [[*chosen]]:
                summary = f"Gave a text {_listed(map(names.__getitem__, chosen)) or 'no label'}"
            case several:
                summary = f"Corrected {counted(len(several), 'text')}"
        copy_of = self._log.store.copies(columns, given)
        edit = {"rows": given, "columns": columns, "copy_of": copy_of}
        self._log.append(edits.Correct.model_validate(edit), summary)

    def check(self, given: Mapping[int, Sequence[int] | None], columns: Sequence[str]) -> None:
        if max(given, default=0) >= (size := self._log.preview.rows):
            raise InputError(f"There is no row {max(given)}. They count from 0 to {size - 1}.")
        if len(self._state.checks.keys() | given) > limits.CORRECTIONS:
            raise InputError(f"A project takes {limits.CORRECTIONS:,} checked rows.")
        for topic in {topic for chosen in given.values() for topic in chosen or ()}:
            self._state.label(topic)
        edit = {"rows": given, "columns": sorted(columns) or self._state.columns}
        is_back = all(chosen is None for chosen in given.values())
        summary = f"{'Took back' if is_back else 'Checked'} {counted(len(given), 'random row')}"
        if given:
            self._log.append(edits.Check.model_validate(edit), summary)

    def hear(self, by: str, rows: dict[int, tuple[int, ...]], columns: tuple[str, ...]) -> None:
        if rows:
            summary = f"Learned {counted(len(rows), 'answer')} from {by}"
            self._log.append(edits.Hear(by=by, rows=rows, columns=columns), summary)

    def correct_sentiment(self, given: ToCorrectSentiment) -> None:
        shown = self._log.confirmed if self._log.confirmed.start else self._state
        if not shown.started.settings.sentiment:
            raise InputError("This result has no sentiment. Start it again with sentiment.")
        if given.row >= (size := self._log.preview.rows):
            raise InputError(f"There is no row {given.row}. They count from 0 to {size - 1}.")
        if given.start >= given.end:
            raise InputError("A mention ends after its start. Use a span from the view.")
        if len(self._state.sentiments) >= limits.CORRECTIONS:
            raise InputError(f"A project takes {limits.CORRECTIONS:,} corrections of sentiment.")
        of = "" if given.topic == NO_TOPIC else f" of “{self._state.label(given.topic).name}”"
        edit = edits.CorrectSentiment(
            row=given.row,
            columns=shown.joined_columns,
            label=given.topic,
            span=(given.start, given.end),
            sentiment=given.sentiment,
        )
        self._log.append(edit, f"Marked a mention{of} as {given.sentiment}")

    def id_of(self, name: str) -> int:
        for label in self._state.labels.values():
            if name_key(label.name) == name_key(name):
                return label.id
        raise InputError(f"There is no topic {name!r}. Use a name from the view.")

    def refit(self, *, anew: bool = False) -> None:
        # A model that was discovered or given knows more than its labels, and must keep that.
        edit = edits.Refit(is_anew=anew and not self._state.started.model)
        size = self._state.then(edit).count_learned()
        self._log.append(edit, f"Refitted with {counted(size, 'correction')}")

    def undo(self, entry: int | None, *, is_undone: bool) -> None:
        """Undo any entry, or bring it back. By default, the latest that can be."""
        entries = self._log.entries
        known, skipped = [x.id for x in entries if can_undo(x)], undone(entries)
        candidates = [number for number in known if (number in skipped) != is_undone]
        if entry is None:
            if not candidates:
                raise InputError(f"There is nothing to {'undo' if is_undone else 'redo'}.")
            undos = (x.edit.entry for x in reversed(entries) if isinstance(x.edit, edits.Undo))
            entry = max(candidates) if is_undone else next(x for x in undos if x in candidates)
        if entry not in known:
            raise InputError(f"There is no edit {entry}. Use an id from the project's `edits`.")
        if entry in candidates:
            self._log.append(edits.Undo(entry=entry, is_undone=is_undone))

    def _check_free(self, name: str, own: int | None = None) -> None:
        for label in self._state.labels.values():
            if label.id != own and name_key(label.name) == name_key(name):
                raise InputError(f"There is a “{label.name}” already. Choose another name.")


def _checked_name(name: str) -> str:
    if not name.strip():
        raise InputError("A name cannot be empty.")
    return name.strip()


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
