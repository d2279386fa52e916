"""A project's result: its model's answers with the user's over them, as a view and as files."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from whytopic import Report, progress
from whytopic.analysis.counting import with_indicators
from whytopic.analysis.summary import Summary
from whytopic.classify.examples import answers_in
from whytopic.io.sampling import draw
from whytopic.io.table import Table
from whytopic.io.writing import open_output
from whytopic.report.axes import Axes
from whytopic.report.contents import ReportOptions, contents
from whytopic.report.outline import Json
from whytopic.report.predictions import Predictions
from whytopic.web.projects.fitting import NamedModel
from whytopic.web.projects.state import State
from whytopic.web.projects.view import with_project_ids

T = TypeVar("T")


@dataclass(frozen=True)
class Result:
    state: State
    table: Table
    axes: Axes
    named: NamedModel

    def view(self, title: str) -> Json:
        options = ReportOptions(title, mask=False, explain=False)
        view = contents(self._predictions, self.axes, options)
        self.named.model.recount({topic["id"]: topic["size"] for topic in view["topics"]})
        return self._as_the_projects(view) | {"skipped": self._skipped()}

    def text(self, row: int) -> tuple[str, list[int]]:
        """A row's text, and the ids of its labels."""
        text = self._predictions.texts.get(row) or texts_at(self.table, [row])[row] or ""
        given = self._corrections.get(text or row)
        return text, self.named.answers([text])[0] if given is None else given

    def moved_from(self, earlier: "Result") -> int:
        """How many texts have other labels than they had."""
        return sum(
            {self.state.root(label) for label in before} != set(after)
            for before, after in zip(earlier._labels(), self._labels(), strict=True)
        )

    def write_report(self, path: Path, options: ReportOptions) -> None:
        report = Report.of(self._predictions, self.axes, options)
        report.contents = self._as_the_projects(report.contents)
        report.save(path)

    def write_rows(self, path: Path, *, with_label_columns: bool) -> None:
        with open_output(path, self.table) as output:
            for batch, texts, known in self._batches():
                columns = self._columns(texts, known)
                if with_label_columns:
                    answers = columns.get("topic_name", columns["topic"])
                    columns = with_indicators(self.named.model, columns, answers)
                output.write(batch, columns)
            if path.suffix == ".xlsx":
                output.sheets.update(self._tables())

    def _tables(self) -> dict[str, pl.DataFrame]:
        """The codebook and the counts. A topic model's own ids may not be the project's."""
        rows, axes = self._predictions.rows(), self.axes
        tables = Summary.of(self.named.model, rows, axes.every, axes.day_first).tables()
        if "id" in (codebook := tables["Codebook"]).columns:
            ids = pl.col("id").replace_strict(self.named.project_ids())
            tables["Codebook"] = codebook.with_columns(ids)
        return tables

    def _columns(
        self, texts: list[str | None], known: dict[int, list[int]]
    ) -> dict[str, pl.Series]:
        """The columns follow from how the project was started, so no refit changes them."""
        decisions, ids = self.named.model.decide(texts), self.named.project_ids()
        labels = [[ids[own] for own in topics] for topics in decisions.selected()]
        scores = np.where(decisions.n_selected, decisions.proba[:, 0].round(4), np.nan)
        for row, answer in known.items():
            labels[row], scores[row] = answer, 1
        names = ["; ".join(map(self.named.names.__getitem__, row)) or None for row in labels]
        columns = {"topic": pl.Series(names, dtype=pl.String)}
        if self.state.started.noun == "topic":  # as `whytopic discover` writes them
            firsts = pl.Series([row[0] if row else -1 for row in labels], dtype=pl.Int64)
            columns = {"topic": firsts, "topic_name": columns["topic"]}
        sources = ["user" if row in known else "model" for row in range(len(texts))]
        score = pl.Series(scores, nan_to_null=True)
        return columns | {"score": score, "decided_by": pl.Series(sources, dtype=pl.String)}

    def _labels(self) -> Iterator[list[int]]:
        for _, texts, known in self._batches():
            yield from (known.get(row, own) for row, own in enumerate(self.named.answers(texts)))

    def _batches(self) -> Iterator[tuple[pl.DataFrame, list[str | None], dict[int, list[int]]]]:
        rows = count()
        for batch in self.table.batches():
            progress.report("Assigning the texts")
            texts = self.table.texts(batch)
            yield batch, texts, self._known(texts, rows)

    def _known(self, texts: list[str | None], rows: Iterator[int]) -> dict[int, list[int]]:
        """The user's answers for the next batch, by index in it."""
        given = self._corrections
        keys = [text or row for text, row in zip(texts, rows, strict=False)] if given else []
        return {at: given[key] for at, key in enumerate(keys) if key in given}

    def _skipped(self) -> dict[str, int]:
        """How many of the texts with no label were not read, by reason."""
        lacking = self._predictions.rows()["topics"].list.len() == 0
        reasons: Counter[str | None] = Counter()
        start = 0
        for batch in self.table.batches() if lacking.any() else ():
            texts = self.table.texts(batch.filter(lacking.slice(start, len(batch))))
            reasons.update(self.named.model.skip_reasons(texts))
            start += len(batch)
        return {reason: size for reason, size in reasons.most_common() if reason}

    @cached_property
    def _corrections(self) -> dict[str | int, list[int]]:
        answers = by_text(self.table, self.state.answers)
        roots = {key: self.state.roots(answer) for key, answer in answers.items()}
        return {key: ids for key, ids in roots.items() if self.named.names.keys() >= set(ids)}

    @cached_property
    def _predictions(self) -> Predictions:
        rows, names = count(), self.named.names

        def known(_: pl.DataFrame, texts: list[str | None]) -> list[tuple[int, list[str]]]:
            answers = self._known(texts, rows).items()
            return [(at, [names[label] for label in labels]) for at, labels in answers]

        return Predictions.of(self.named.model, self.table, self.axes, known, self._checked())

    def _checked(self) -> dict[int, list[str]] | None:
        """The checked rows' labels. The file may call one by its name from before an edit."""
        if not (column := self.state.started.settings.checked_column):
            return None
        state, now = self.state, self.named.names
        first = {state.parts[part].name: state.root(part) for part in state.in_use}
        ids = first | {name: id_ for id_, name in now.items()}
        return {
            row: [now[ids[name]] for name in names]
            for row, _, names in answers_in(self.table, column, list(ids))
        }

    def _as_the_projects(self, view: Json) -> Json:
        return with_project_ids(view, self.named.project_ids()) | {"noun": self.state.started.noun}


def by_text(table: Table, by_row: Mapping[int, T | None]) -> dict[str | int, T]:
    """Answers by their text, which its copies share; the latest wins. An empty row has its own."""
    texts = texts_at(table, sorted(by_row))
    latest = {texts[row] or row: answer for row, answer in by_row.items()}
    return {key: answer for key, answer in latest.items() if answer is not None}


def texts_at(table: Table, rows: list[int]) -> dict[int, str | None]:
    """The texts of some ascending rows."""
    parts = draw(table.batches(), np.array(rows)) if rows else ()
    return dict(
        zip(rows, (text for part in parts for text in table.texts(part.frame)), strict=True)
    )
