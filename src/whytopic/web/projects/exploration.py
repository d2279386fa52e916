"""The jobs on one project. They run in a worker process, inside the project's scratch folder."""

import os
import re
import secrets
import shutil
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from whytopic import Knowledge, TopicModel, load, progress
from whytopic.errors import InputError
from whytopic.estimator import fit_quietly
from whytopic.io.models import read_about
from whytopic.io.reading import ReadOptions, Table, open_table
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.loading import Estimator
from whytopic.report.contents import ReportOptions
from whytopic.report.outline import as_json
from whytopic.results.axes import Axes
from whytopic.results.columns import Columns
from whytopic.web import limits
from whytopic.web.answers import explained
from whytopic.web.models import classifier
from whytopic.web.projects import fitting
from whytopic.web.projects.continuity import Found, successors_by_name
from whytopic.web.projects.fitting import NamedModel
from whytopic.web.projects.result import Result, by_text
from whytopic.web.projects.schemas import ColumnFields, Download, Preview, Settings
from whytopic.web.projects.state import State
from whytopic.web.projects.store import UPLOAD, Store
from whytopic.web.schemas import Why

Pack = Knowledge | str
Packs = Mapping[str | None, Pack]  # those that the server has, by name

_ROWS_SHOWN, _CHARACTERS_SHOWN = 4, 200
_EXTENSION = re.compile(r"(\.[a-z0-9]{1,10})?(\.gz)?\Z")
_MODEL_FILE = Path("model.whytopic")


class Exploration:
    """Works out what a state comes to. It keeps tables and models only to save time."""

    _shown: Result

    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)
        self._table = lru_cache(2)(self._open_table)
        self._stored_model = lru_cache(3)(self._load)
        shutil.rmtree(self._store.scratch, ignore_errors=True)
        self._store.scratch.mkdir()
        os.chdir(self._store.scratch)
        tempfile.tempdir = str(self._store.scratch)  # the readers' copies go with the project

    def close(self) -> None:
        os.chdir(self._store.folder.parent)
        shutil.rmtree(self._store.scratch, ignore_errors=True)

    def preview(self) -> Preview:
        table = self._table(())
        axes, first = Axes().completed(table), next(table.batches()).head(_ROWS_SHOWN)
        try:
            with warnings.catch_warnings(action="ignore"):  # the form shows what is left
                texts = table.text_columns
        except InputError:
            texts = []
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

    def discover(self, settings: Settings, state: State, packs: Packs) -> Found:
        """Find and store the topics, and tell which of the state's parts they continue."""
        table = self._table(tuple(settings.text_columns))
        _axes(settings, table)  # a wrong column shows before the long work
        model = TopicModel(
            settings.topics or "auto",
            knowledge=_pack(packs, settings.knowledge),
            ignore=settings.ignore,
            email=settings.email or table.is_email,
        )
        sample = _sample(table)
        fit_quietly(model, sample)
        return self._discovered(model, sample, state, packs)

    def change_level(self, is_finer: bool, state: State, packs: Packs) -> Found:
        """As `discover`, for the next level of the topics that were discovered."""
        start = state.started
        model = self._stored_model(str(start.model), _pack(packs, start.settings.knowledge))
        assert isinstance(model, TopicModel)
        sample = _sample(self._table(tuple(start.settings.text_columns)))
        model = model.finer(sample) if is_finer else model.broader(sample)
        return self._discovered(model, sample, state, packs)

    def pack_of(self, key: str) -> str:
        """The name of the pack that an uploaded model was made with."""
        self._store.extract(key, _MODEL_FILE)
        return str(read_about(_MODEL_FILE).get("pack", {}).get("name"))

    def adopt(self, key: str, pack: Pack, state: State) -> Found:
        """The topics of an uploaded model. They continue the state's parts of the same names."""
        model = self._stored_model(key, pack)
        return _found(key, model, successors_by_name(state, list(model.topic_names.values())))

    def show(self, state: State, earlier: State, packs: Packs) -> tuple[str, int | None]:
        """The view as JSON and, if the model is another than the earlier one, how many moved."""
        before = None
        if earlier.model_key() != state.model_key():
            with suppress(InputError):
                before = self._result(earlier, packs)
        result = self._result(state, packs)
        view = as_json(result.view(self._store.parsing().name))
        moved = result.moved_from(before) if before else None
        self._shown = result
        return view, moved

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

    def write(self, name: Download, skip_reasons: bool) -> Path:
        """Write a file from the result that was shown last. The caller removes it."""
        path = self._store.folder / f"{secrets.token_hex(8)}-{name}"
        if path.suffix == ".whytopic":
            self._shown.named.model.save(path)
        elif path.suffix == ".html":
            title = f"Topics in {self._store.parsing().name}"
            self._shown.write_report(path, ReportOptions(title, show_texts=name == "report.html"))
        else:
            columns = Columns(skip_reasons=skip_reasons, label_columns=name == "label-columns.xlsx")
            self._shown.write_rows(path, columns)
        return path

    def _discovered(
        self, model: TopicModel, sample: list[str | None], state: State, packs: Packs
    ) -> Found:
        key = f"topics-{secrets.token_hex(8)}"
        self._keep(key, model)
        successors = {}
        with suppress(InputError):  # with no earlier result, there is nothing to continue
            earlier = self._parts_model(state, packs).answers(sample)
            successors = fitting.successors(earlier, model.labels_.tolist())
        levels = tuple(level.n_topics for level in model.levels_)
        return _found(key, model, successors)._replace(levels=levels, level=model.level_)

    def _result(self, state: State, packs: Packs) -> Result:
        settings = state.started.settings
        table = self._table(tuple(settings.text_columns))
        axes = _axes(settings, table)
        return Result(state, table, axes, fitting.arranged(self._parts_model(state, packs), state))

    def _parts_model(self, state: State, packs: Packs) -> NamedModel:
        """The stored model of a state's parts, which is fitted first if there is none."""
        start, key = state.started, str(state.model_key())
        pack = _pack(packs, start.settings.knowledge)
        if not self._store.has_file(key):
            self._keep(key, self._fit(state, pack))
        model = self._stored_model(key, pack)
        if key == start.model:
            names = list(model.topic_names.values())
        else:
            names = [label.name for label in fitting.labels_of(state).values()]
        return NamedModel(model, dict(zip(state.in_use, names, strict=True)))

    def _fit(self, state: State, pack: Pack) -> Estimator:
        start = state.started
        table = self._table(tuple(start.settings.text_columns))
        if start.model:
            template = self._stored_model(start.model, pack).to_classifier()
        else:
            template = classifier(start.settings, Knowledge.load(pack))
        template.email |= table.is_email
        answers = by_text(table, state.learned)
        examples = {text: answer for text, answer in answers.items() if isinstance(text, str)}
        return fitting.fitted(state, template, _sample(table), examples)

    def _keep(self, key: str, model: Estimator) -> None:
        model.save(_MODEL_FILE)
        self._store.add_file(key, _MODEL_FILE)

    def _load(self, key: str, pack: Pack) -> Estimator:
        self._store.extract(key, _MODEL_FILE)
        return load(_MODEL_FILE, knowledge=pack)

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


def _pack(packs: Packs, name: str | None) -> Pack:
    if name not in packs:
        raise InputError(f"This needs the pack {name!r}. Install it, or change the settings.")
    return packs[name]


def _axes(columns: ColumnFields, table: Table) -> Axes:
    axes = Axes(columns.time_column, columns.group_column, day_first=columns.day_first)
    return axes.checked(table)


def _sample(table: Table) -> list[str | None]:
    return table.texts(table.sample(SAMPLE_SIZE))


def _found(key: str, model: Estimator, successors: dict[int, int]) -> Found:
    labels = {label.name: label for label in model.to_classifier().taxonomy}
    return Found(key, model.noun, [labels[name] for name in model.topic_names.values()], successors)
