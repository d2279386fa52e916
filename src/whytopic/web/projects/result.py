"""A project's result: its model's answers with the user's over them, as a view and as files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from whytopic import Report, TopicModel, progress
from whytopic.coding import Coding
from whytopic.drawing import Draw
from whytopic.errors import warn
from whytopic.io.sampling import draw
from whytopic.io.table import Table
from whytopic.io.writing import open_output
from whytopic.report.contents import ReportOptions, contents
from whytopic.report.gathered import Gathered
from whytopic.report.outline import Json
from whytopic.report.sentiment_sheets import SentimentSheets
from whytopic.results.axes import Axes
from whytopic.results.cells import Ids
from whytopic.results.codebook import Codebook
from whytopic.results.columns import Columns
from whytopic.results.known import USER, Given, KnownAnswers, answers_in
from whytopic.results.summary import Summary
from whytopic.results.table import Results
from whytopic.web.projects.exporting import exported
from whytopic.web.projects.fitting import NamedModel
from whytopic.web.projects.sentiment import opinions_of
from whytopic.web.projects.state import State

T = TypeVar("T")


@dataclass(frozen=True)
class Result:
    state: State
    table: Table
    axes: Axes
    named: NamedModel

    def view(self, title: str) -> Json:
        options = ReportOptions(title, mask=False, explain=False, fixed_colours=True)
        view = contents(self._gathered, self.axes, options)
        if isinstance(model := self.named.model, TopicModel):
            sizes = {topic["id"]: topic["size"] for topic in view["topics"]}
            model._recount({own: sizes[id_] for own, id_ in self.named.project_ids().items()})
        return view

    def text(self, row: int) -> tuple[str, list[int]]:
        """A row's text, and the ids of its labels."""
        text = self._gathered.texts.get(row) or texts_at(self.table, [row])[row] or ""
        return text, self._gathered.results.take([row]).lists()[0].to_list()

    @property
    def results(self) -> Results:
        return self._gathered.results

    def write_model(self, path: Path) -> None:
        known = self._coding.known.by_text.items()
        answers = {text: given.topics for text, given in known if given.by == USER}
        texts = list(self._gathered.texts.values())
        exported(self.named, self.state, answers, texts).save(path)

    def write_report(self, path: Path, options: ReportOptions) -> None:
        Report.of(self._gathered, self.axes, replace(options, fixed_colours=True)).save(path)

    def write_rows(self, path: Path, columns: Columns) -> None:
        """It always has `decided_by`, so that no correction changes a download's columns."""
        coding = replace(self._coding, columns=replace(columns, decided_by=True), axes=None)
        with open_output(path, self.table) as output:
            for batch, results in coding.batches():
                progress.report("Assigning the texts")
                output.write(batch, coding.added(batch, results))
            if path.suffix == ".xlsx":
                summary = Summary(self._gathered.results, self.axes)
                output.sheets.update(summary.tables())
                if coding.opinions:
                    output.sheets.update(SentimentSheets.of(self._gathered, summary).sheets())

    @cached_property
    def _coding(self) -> Coding:
        """The model's results under the project's ids, and its word for topics."""
        state, model, ids = self.state, self.named.model, self.named.project_ids()
        names = {ids[own]: name for own, name in model.topic_names.items()}
        codebook = replace(model.codebook, names=names, noun=state.started.noun, codes=None)
        # A fit's examples are corrections, which the log may since have taken back.
        taken_back = any(state.answers.get(row) is None for row in state.examples)
        remembers = state.has_stored_base or (state.started.job == "apply" and not taken_back)
        known = self._corrections()
        coding = Coding(
            model, self.table, Columns(), known, remembers, self.axes, codebook=codebook
        )
        texts = texts_at(self.table, sorted({edit.row for edit in state.sentiments.values()}))
        return replace(coding, opinions=opinions_of(state, self.table, texts))

    @cached_property
    def _gathered(self) -> Gathered:
        if (checked := self._checked()) is not None:
            gathered = Gathered.of(replace(self._coding, checked=checked))
            sample = gathered.results.variables.filter(pl.col("checked").is_not_null())
            if not sample["certain"].all():
                return gathered
            warn("The shares are not corrected, since no checked row was answered by the model.")
        return Gathered.of(self._coding)

    def _corrections(self) -> KnownAnswers:
        known = KnownAnswers(self._hearsay())
        for key, answer in by_text(self.table, self.state.answers).items():
            if (labels := self.state.in_force(answer)) is None:
                continue
            given = Given(tuple(labels))
            if isinstance(key, str):
                known.by_text[key] = given
            else:
                known.by_row[key] = given
        return known

    def _hearsay(self) -> dict[str, Given]:
        """A fallible labeller's answers, where the model has not overruled them."""
        state, ids = self.state, self.named.project_ids()
        heard = {x: y for x, y in by_text(self.table, state.heard).items() if isinstance(x, str)}
        if not (heard and state.hearing):
            return {}
        decisions, by = self.named.model.decide(list(heard)), state.hearing.by
        return {
            text: Given(tuple(ids[id_] for id_ in own), by, proba[len(own) - 1])
            for text, own, proba in zip(heard, decisions.selected(), decisions.proba, strict=True)
            if own and {ids[id_] for id_ in own} == set(state.roots(heard[text]))
        }

    def _checked(self) -> dict[int, Ids] | None:
        """The random sample: from the file's own column, and from the coding view."""
        coded = {row: self.state.in_force(x or ()) for row, x in self.state.checks.items()}
        own = {row: tuple(labels) for row, labels in coded.items() if labels is not None}
        in_file = self._checked_in_file()
        return (in_file or {}) | own if own else in_file

    def _checked_in_file(self) -> dict[int, Ids] | None:
        """The checked rows' labels. The file may call one by its name from before an edit."""
        if not (column := self.state.started.settings.checked_column):
            return None
        state = self.state
        first = {state.parts[part].name: state.root(part) for part in state.in_use}
        by_name = first | {name: id_ for id_, name in self.named.names.items()}
        ids, any_name = list(by_name.values()), Codebook(dict(enumerate(by_name)))
        return {
            row: tuple(dict.fromkeys(ids[at] for at in found))
            for row, _, found in answers_in(self.table, column, any_name)
        }


def by_text(table: Table, by_row: Mapping[int, T | None]) -> dict[str | int, T]:
    """Answers by their text, which its copies share; the latest wins. An empty row has its own."""
    texts = texts_at(table, sorted(by_row))
    latest = {texts[row] or row: answer for row, answer in by_row.items()}
    return {key: answer for key, answer in latest.items() if answer is not None}


def copies(table: Table) -> Iterator[tuple[int, int]]:
    """Each row that repeats a text, with the first row that has it."""
    texts = (table.text_series(batch) for batch in table.batches())
    frame = pl.concat(pl.DataFrame({"key": x.hash(), "has_text": x != ""}) for x in texts)
    rows = frame.with_row_index("row").filter("has_text")
    rows = rows.select("row", first=pl.min("row").over("key"))
    yield 0, 0  # so that a table with no copies is known to have been searched
    yield from rows.filter(pl.col("row") != pl.col("first")).iter_rows()


def texts_at(table: Table, rows: list[int]) -> dict[int, str | None]:
    """The texts of some ascending rows."""
    parts = draw(table.batches(), Draw(np.array(rows), np.zeros(len(rows)))) if rows else ()
    return dict(
        zip(rows, (text for part in parts for text in table.texts(part.frame)), strict=True)
    )
