"""The jobs on one project. They run in a worker process, inside the project's scratch folder."""

import os
import re
import secrets
import shutil
import tempfile
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from whytopic import Knowledge, LanguageModel, progress
from whytopic.errors import InputError
from whytopic.io.models import read_about
from whytopic.io.reading import ReadOptions, Table, open_table
from whytopic.loading import Estimator
from whytopic.report.contents import ReportOptions
from whytopic.report.outline import as_json
from whytopic.results.axes import Axes
from whytopic.results.columns import Columns
from whytopic.web import limits
from whytopic.web.answers import explained
from whytopic.web.projects.continuity import Found, inherited_ids
from whytopic.web.projects.edits import Request, Start
from whytopic.web.projects.fitting import NamedModel, arranged
from whytopic.web.projects.history import Change
from whytopic.web.projects.moves import count_moved, moves
from whytopic.web.projects.questions import Questioner
from whytopic.web.projects.result import Result, copies
from whytopic.web.projects.schemas import ColumnFields, Download, Moves, Preview, Questions
from whytopic.web.projects.shelf import Packs, Shelf, sample_of
from whytopic.web.projects.state import State
from whytopic.web.projects.store import UPLOAD, Store
from whytopic.web.schemas import Why

_ROWS_SHOWN, _CHARACTERS_SHOWN = 4, 200
_EXTENSION = re.compile(r"(\.[a-z0-9]{1,10})?(\.gz)?\Z")
_MODEL_FILE = Path("model.whytopic")


class Exploration:
    """Works out what a state comes to. It keeps tables and models only to save time."""

    _shown: Result
    _questioner: tuple[object, Questioner] | None = None  # with what it was made for

    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)
        self._table = lru_cache(2)(self._open_table)
        self._models = Shelf(self._store)
        shutil.rmtree(self._store.scratch, ignore_errors=True)
        self._store.scratch.mkdir()
        os.chdir(self._store.scratch)
        tempfile.tempdir = str(self._store.scratch)  # the readers' copies go with the project

    def close(self) -> None:
        os.chdir(self._store.folder.parent)
        shutil.rmtree(self._store.scratch, ignore_errors=True)

    def preview(self) -> Preview:
        table = self._table(())
        first = next(table.batches()).head(_ROWS_SHOWN)
        try:
            with warnings.catch_warnings(action="ignore"):  # the form shows what is left
                texts = table.text_columns
        except InputError:  # the user will choose; until then, a sample is drawn by all columns
            texts, table = [], Table(table.name, table.source, table.columns)
        axes = Axes().completed(table)
        cells = zip(*(table.strings(first, name) for name in table.columns), strict=True)
        return Preview(
            name=self._store.parsing().name,
            rows=table.count(),
            columns=table.columns,
            first_rows=[[(cell or "")[:_CHARACTERS_SHOWN] for cell in row] for row in cells],
            suggested=ColumnFields(
                text_columns=texts, time_column=axes.time_column, group_column=axes.group_column
            ),
        )

    def pack_of(self, key: str) -> str:
        """The name of the pack that an uploaded model was made with."""
        self._store.extract(key, _MODEL_FILE)
        return str(read_about(_MODEL_FILE).get("pack", {}).get("name"))

    def adopt(self, request: Request, pack: Knowledge | str, name: str) -> Found:
        """The topics of an uploaded model."""
        return _found(str(request.model), self._models.stored(str(request.model), pack), name)

    def discover(self, request: Request, state: State, starts: list[Start], packs: Packs) -> Found:
        """Find and store the topics, and tell which parts of any earlier result they continue."""
        settings, table = request.settings, self._table(tuple(request.settings.text_columns))
        _axes(settings, table)  # a wrong column shows before the long work
        sample = sample_of(table)
        key, model = self._models.discovered(request, table, sample, packs)
        earlier = []
        # There may be no earlier result, and its warnings are past.
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            earlier.append(self._parts_model(state, packs).first_answers(sample))
        for start in {it.model: it for it in starts if it.job == "discover"}.values():
            with suppress(InputError):  # its pack may have gone
                earlier.append(self._models.started(start, packs).first_answers(sample))
        return _found(key, model, str(settings.knowledge))._replace(
            ids=inherited_ids(earlier, model.predict(sample).tolist()),
            levels=tuple(level.n_topics for level in model.levels_),
            level=model.level_,
        )

    def show(self, state: State, earlier: State, packs: Packs) -> tuple[str, int | None]:
        """The view as JSON and, if the model is another than the earlier one, how many moved."""
        result, moved = self._result(state, packs), None
        view = as_json(result.view(self._store.preview().name))
        if earlier.start and earlier.model_key != state.model_key:
            with suppress(InputError), warnings.catch_warnings(action="ignore"):  # they are past
                moved = count_moved(self._result(earlier, packs), result)
        if not self._store.has_copies(state.columns):
            self._store.add_copies(state.columns, copies(result.table))
        self._shown = result
        return view, moved

    def compare(self, change: Change, packs: Packs) -> Moves:
        if not (change.before.start and change.after.start):
            return Moves(edit=change.id, summary=change.summary)
        return moves(change, self._result(change.before, packs), self._result(change.after, packs))

    def explain(self, row: int, topic: int | None, against: int | None) -> Why:
        """Explain a row of the result that was shown last. This may run beside a job."""
        result = self._shown
        text, labels = result.text(row)
        ids = next(iter(labels), None) if topic is None else topic, against
        names = (None if id_ is None else result.state.label(id_).name for id_ in ids)
        why = explained(result.named.model, text[: limits.TEXT_CHARACTERS], *names)
        if why.topic is not None:
            why.topic = result.named.project_ids()[why.topic]
        return why

    def questions(self, state: State, purpose: str, passed: list[int]) -> Questions:
        """For the labels that were shown last, with the state's answers, beside any job."""
        shown = self._shown
        key = shown.state.model_key, shown.named.names, shown.state.columns
        if not self._questioner or self._questioner[0] != key:
            self._questioner = key, Questioner(shown.named, state, shown.table)
        questioner = self._questioner[1]
        return (questioner.to_teach if purpose == "teach" else questioner.to_check)(state, passed)

    def ask(
        self, state: State, llm: LanguageModel, budget: int, packs: Packs
    ) -> tuple[str, dict[int, tuple[int, ...]]]:
        """Earlier hearsay is left out, so that a larger budget starts with the same questions."""
        result = self._result(replace(state, hearing=None), packs)
        return Questioner(result.named, result.state, result.table).ask(result.state, llm, budget)

    def write(self, name: Download, skip_reasons: bool) -> Path:
        """Write a file from the result that was shown last. The caller removes it."""
        path = self._store.folder / f"{secrets.token_hex(8)}-{name}"
        if path.suffix == ".whytopic":
            self._shown.write_model(path)
        elif path.suffix == ".html":
            title = f"Topics in {self._store.preview().name}"
            self._shown.write_report(path, ReportOptions(title, show_texts=name == "report.html"))
        else:
            columns = Columns(skip_reasons=skip_reasons, label_columns=name == "label-columns.xlsx")
            self._shown.write_rows(path, columns)
        return path

    def _result(self, state: State, packs: Packs) -> Result:
        if hasattr(self, "_shown") and self._shown.state == state:
            return self._shown
        settings = state.started.settings
        table = self._table(tuple(settings.text_columns))
        axes = _axes(settings, table)
        return Result(state, table, axes, arranged(self._parts_model(state, packs), state))

    def _parts_model(self, state: State, packs: Packs) -> NamedModel:
        return self._models.of(
            state, self._table(tuple(state.started.settings.text_columns)), packs
        )

    def _open_table(self, text_columns: tuple[str, ...]) -> Table:
        progress.report("Reading the file")
        options = ReadOptions(**self._store.parsing().model_dump(exclude={"name"}))
        try:
            first = self._store.preview()
        except InputError:  # this is the first reading
            return open_table(self._upload, options)
        table = None
        with suppress(InputError):
            table = open_table(self._upload, options)
        # Edits refer to the rows of the first reading, which may have been an earlier release's.
        if not table or (table.columns, table.count()) != (first.columns, first.rows):
            as_then = replace(options, text_columns=tuple(first.columns), is_literal=True)
            table = open_table(self._upload, as_then)
        return Table(table.name, table.source, text_columns or first.suggested.text_columns)

    @cached_property
    def _upload(self) -> Path:
        """A copy of the user's file. Of the name that it came with, it has only the extension."""
        extension = next(_EXTENSION.finditer(self._store.parsing().name.lower()))[0]
        path = Path(self._store.folder.name + extension)
        self._store.extract(UPLOAD, path)
        return path


def _axes(columns: ColumnFields, table: Table) -> Axes:
    axes = Axes(columns.time_column, columns.group_column, day_first=columns.day_first)
    return axes.checked(table)


def _found(key: str, model: Estimator, pack: str) -> Found:
    labels = {label.name: label for label in model.to_classifier().taxonomy}
    return Found(key, model.noun, pack, [labels[name] for name in model.topic_names.values()], {})
