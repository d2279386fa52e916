"""One uploaded file and what is made of it. This runs in a worker, inside the file's folder."""

from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl
from sklearn.base import clone

from whytopic import Knowledge, Report, TopicClassifier, TopicModel, progress
from whytopic.classify.examples import beside
from whytopic.classify.results import label_columns
from whytopic.discover.results import topic_columns
from whytopic.errors import InputError
from whytopic.estimator import fit_quietly
from whytopic.io.reading import ReadOptions, Table, open_table
from whytopic.io.writing import open_output
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.learning.sample import SAMPLE_SIZE
from whytopic.loading import Estimator
from whytopic.report.axes import Axes
from whytopic.report.census import Census
from whytopic.report.contents import Style, contents
from whytopic.report.entries import explained
from whytopic.report.outline import Json
from whytopic.report.page import as_json
from whytopic.web import edits, limits
from whytopic.web.answers import as_why
from whytopic.web.file_schemas import Columns, Download, Parsing, Preview, ToClassify, ToDiscover
from whytopic.web.models import classifier
from whytopic.web.schemas import Why

_ROWS_SHOWN, _CHARACTERS_SHOWN = 4, 200


@dataclass(frozen=True)
class _Work:
    table: Table
    axes: Axes
    model: Estimator
    corrections: dict[str | None, str] = field(default_factory=dict)  # by text

    def known(self, batch: pl.DataFrame, texts: list[str | None]) -> list[tuple[int, str]]:
        return [(row, name) for row, t in enumerate(texts) if (name := self.corrections.get(t))]

    def sample(self) -> list[str | None]:
        return self.table.texts(self.table.sample(SAMPLE_SIZE))


class Exploration:
    """Each job gives the new view as JSON. One that fails or is stopped changes nothing."""

    _work: _Work
    _census: Census
    _view: Json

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
            suggested=Columns.model_construct(
                text_columns=texts, time_column=axes.time_column, group_column=axes.group_column
            ),
        )

    def classify(self, asked: ToClassify, pack: KnowledgeLike) -> str:
        work = self._begun(asked, classifier(asked, Knowledge.load(pack)))
        return self._kept(_fitted(work) if asked.fit else work)

    def apply(self, columns: Columns, saved: Estimator) -> str:
        return self._kept(self._begun(columns, saved))

    def discover(self, asked: ToDiscover, pack: KnowledgeLike) -> str:
        settings = {"knowledge": pack, "ignore": asked.ignore, "email": asked.email}
        work = self._begun(asked, TopicModel(asked.topics or "auto").set_params(**settings))
        fit_quietly(work.model, work.sample())
        return self._kept(work)

    def rename(self, topic: int, name: str) -> str:
        model = self._work.model
        if isinstance(model, TopicClassifier):
            return self._relabelled(model, [topic], name.strip())
        name = model.rename(topic, name).topic(topic).name
        for shown in self._view["topics"]:  # nothing else in the view has the name
            shown["name"] = name if shown["id"] == topic else shown["name"]
        return as_json(self._view)

    def merge(self, topics: list[int]) -> str:
        model = self._work.model
        if isinstance(model, TopicModel):
            return self._kept(replace(self._work, model=copy(model).merge(topics)))
        if len(set(topics)) < 2:
            raise InputError("Give at least two different topics to merge.")
        return self._relabelled(model, topics, edits.label_at(model, topics[0]).name)

    def refit(self, by_row: dict[int, str]) -> str:
        """Discovered topics become a classifier's labels, since only a classifier can be taught."""
        work = self._work
        model = work.model.to_classifier() if isinstance(work.model, TopicModel) else work.model
        if unknown := set(by_row.values()) - set(model.classes_):
            raise InputError(f"There is no topic {min(unknown)!r}. Use a name from the view.")
        corrections = work.corrections | {self._text(row): name for row, name in by_row.items()}
        if "" in corrections:
            raise InputError("An empty row has nothing to learn from. Leave it out.")
        if len(corrections) > limits.CORRECTIONS:
            raise InputError("That is too many corrections. Use `whytopic classify --examples`.")
        return self._kept(_fitted(replace(work, model=clone(model), corrections=corrections)))

    def explain(self, row: int) -> Why:
        text, sample = self._text(row)[: limits.TEXT_CHARACTERS], self._census.sample
        topics = sample.filter(pl.col("row") == row)["topics"][0].to_list()
        return as_why(explained(self._work.model, text, topics))

    def write(self, name: Download) -> None:
        work, path = self._work, Path(name)
        if path.suffix == ".whytopic":
            work.model.save(path)
        elif path.suffix == ".html":
            style = Style(f"Topics in {self._name}", show_texts=name == "report.html")
            Report.of(self._census, work.axes, style).save(path)
        else:
            with open_output(path, work.table) as output:
                for batch in work.table.batches():
                    texts = work.table.texts(batch)
                    if isinstance(work.model, TopicModel):
                        output.write(batch, topic_columns(work.model, texts))
                    else:
                        known = work.known(batch, texts)
                        output.write(batch, label_columns(work.model, texts, known=known))

    def _begun(self, columns: Columns, model: Estimator) -> _Work:
        progress.report("Reading the file")
        options = replace(self._options, text_columns=tuple(columns.text_columns))
        table = open_table(self._path, options)
        axes = Axes(columns.time_column, columns.group_column, day_first=columns.day_first)
        model.email |= table.is_email
        return _Work(table, axes.checked(table), model)

    def _relabelled(self, model: TopicClassifier, topics: list[int], name: str) -> str:
        old = [edits.label_at(model, topic) for topic in topics]
        renamed = {label.name: name for label in old}
        work = replace(
            self._work,
            model=clone(model).set_params(labels=edits.joined(model, old, name)),
            corrections={t: renamed.get(n, n) for t, n in self._work.corrections.items()},
        )
        return self._kept(_fitted(work) if model.model.learned else work)

    def _kept(self, work: _Work) -> str:
        census = Census.of(work.model, work.table, work.axes, work.known)
        view = contents(census, work.axes, Style(self._name, mask=False, explain=False))
        if isinstance(model := work.model, TopicModel):  # its fit counted only a sample
            sizes = {topic["id"]: topic["size"] for topic in view["topics"]}
            model.topics_ = [replace(topic, size=sizes[topic.id]) for topic in model.topics_]
        self._work, self._census, self._view = work, census, view
        return as_json(view)

    def _text(self, row: int) -> str:
        if row not in self._census.texts:
            raise InputError(f"Row {row} is not among the texts of the view.")
        return self._census.texts[row]


def _fitted(work: _Work) -> _Work:
    work.model.fit(*beside(work.corrections, work.sample()))
    return work
