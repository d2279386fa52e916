"""The jobs on one uploaded file. They run in a worker process, inside the file's folder."""

from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl
from sklearn.base import clone

from whytopic import Knowledge, Report, TopicModel, progress
from whytopic.classify.examples import with_examples
from whytopic.errors import InputError
from whytopic.estimator import fit_quietly
from whytopic.io.reading import ReadOptions, Table, open_table
from whytopic.io.writing import open_output
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.loading import Estimator
from whytopic.report.axes import Axes
from whytopic.report.contents import ReportOptions, contents, explained
from whytopic.report.outline import as_json
from whytopic.report.predictions import Predictions
from whytopic.web import limits
from whytopic.web.answers import as_why
from whytopic.web.file_schemas import (
    ColumnFields,
    Download,
    Parsing,
    Preview,
    ToClassify,
    ToDiscover,
)
from whytopic.web.models import classifier
from whytopic.web.schemas import Why

_ROWS_SHOWN, _CHARACTERS_SHOWN = 4, 200


@dataclass(frozen=True)
class _Session:
    table: Table
    axes: Axes
    model: Estimator
    corrections: dict[str | None, str] = field(default_factory=dict)  # by text

    def known(self, batch: pl.DataFrame, texts: list[str | None]) -> list[tuple[int, str]]:
        return [(row, name) for row, t in enumerate(texts) if (name := self.corrections.get(t))]

    def sample(self) -> list[str | None]:
        return self.table.texts(self.table.sample(SAMPLE_SIZE))


class Exploration:
    """One file's state. Each job returns the new view as JSON; a failed one changes nothing."""

    _session: _Session
    _predictions: Predictions

    def open(self, stored_as: str, parsing: Parsing) -> Preview:
        self._path, self._name = stored_as, parsing.name
        self._options = ReadOptions(**parsing.model_dump(exclude={"name"}))
        table = open_table(self._path, self._options)
        axes, first = Axes().completed(table), next(table.batches()).head(_ROWS_SHOWN)
        try:
            texts = table.text_columns
        except InputError:
            texts = []
        cells = zip(*(table.strings(first, name) for name in table.columns), strict=True)
        return Preview(
            name=self._name,
            rows=table.count(),
            columns=table.columns,
            first_rows=[[(cell or "")[:_CHARACTERS_SHOWN] for cell in row] for row in cells],
            suggested=ColumnFields.model_construct(
                text_columns=texts, time_column=axes.time_column, group_column=axes.group_column
            ),
        )

    def classify(self, body: ToClassify, pack: KnowledgeLike) -> str:
        session = self._new_session(body, classifier(body, Knowledge.load(pack)))
        return self._commit(_fitted(session) if body.fit else session)

    def apply(self, columns: ColumnFields, saved: Estimator) -> str:
        return self._commit(self._new_session(columns, saved))

    def discover(self, body: ToDiscover, pack: KnowledgeLike) -> str:
        settings = {"knowledge": pack, "ignore": body.ignore, "email": body.email}
        session = self._new_session(body, TopicModel(body.topics or "auto").set_params(**settings))
        fit_quietly(session.model, session.sample())
        return self._commit(session)

    def rename(self, topic: int, name: str) -> str:
        return self._edited(copy(self._session.model).rename(topic, name), [topic], name.strip())

    def merge(self, topics: list[int]) -> str:
        model = copy(self._session.model).merge(topics)
        return self._edited(model, topics, self._session.model.topic_names[topics[0]])

    def refit(self, by_row: dict[int, str]) -> str:
        """Refit with corrected labels. Discovered topics first become a classifier's labels."""
        session = self._session
        model = session.model.to_classifier()
        if unknown := set(by_row.values()) - set(model.classes_):
            raise InputError(f"There is no topic {min(unknown)!r}. Use a name from the view.")
        corrections = session.corrections | {self._text(row): name for row, name in by_row.items()}
        if "" in corrections:
            raise InputError("An empty row has nothing to learn from. Leave it out.")
        if len(corrections) > limits.CORRECTIONS:
            raise InputError("That is too many corrections. Use `whytopic classify --examples`.")
        return self._commit(_fitted(replace(session, model=clone(model), corrections=corrections)))

    def explain(self, row: int) -> Why:
        text, sample = self._text(row)[: limits.TEXT_CHARACTERS], self._predictions.sample
        topics = sample.filter(pl.col("row") == row)["topics"][0].to_list()
        return as_why(explained(self._session.model, text, topics))

    def write(self, name: Download) -> None:
        session, path = self._session, Path(name)
        if path.suffix == ".whytopic":
            session.model.save(path)
        elif path.suffix == ".html":
            options = ReportOptions(f"Topics in {self._name}", show_texts=name == "report.html")
            Report.of(self._predictions, session.axes, options).save(path)
        else:
            with open_output(path, session.table) as output:
                for batch in session.table.batches():
                    texts = session.table.texts(batch)
                    known = session.known(batch, texts)
                    output.write(batch, session.model.result_columns(texts, known=known))

    def _new_session(self, columns: ColumnFields, model: Estimator) -> _Session:
        progress.report("Reading the file")
        options = replace(self._options, text_columns=tuple(columns.text_columns))
        table = open_table(self._path, options)
        axes = Axes(columns.time_column, columns.group_column, day_first=columns.day_first)
        model.email |= table.is_email
        return _Session(table, axes.checked(table), model)

    def _edited(self, model: Estimator, topics: list[int], name: str) -> str:
        """Keep a model in which some topics have become the one of this name."""
        old = {self._session.model.topic_names[topic] for topic in topics}
        corrections = {t: name if n in old else n for t, n in self._session.corrections.items()}
        return self._commit(replace(self._session, model=model, corrections=corrections))

    def _commit(self, session: _Session) -> str:
        predictions = Predictions.of(session.model, session.table, session.axes, session.known)
        view = contents(
            predictions, session.axes, ReportOptions(self._name, mask=False, explain=False)
        )
        session.model.recount({topic["id"]: topic["size"] for topic in view["topics"]})
        self._session, self._predictions = session, predictions
        return as_json(view)

    def _text(self, row: int) -> str:
        if row not in self._predictions.texts:
            raise InputError(f"Row {row} is not among the texts of the view.")
        return self._predictions.texts[row]


def _fitted(session: _Session) -> _Session:
    session.model.fit(*with_examples(session.corrections, session.sample()))
    return session
