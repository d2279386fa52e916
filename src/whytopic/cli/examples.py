"""Labelled examples, from the input itself or from a file that `--review` wrote."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.settings import OptionGroup
from whytopic.errors import InputError
from whytopic.io.options import ReadOptions

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicClassifier
    from whytopic.io.table import Table


ANSWER = "answer"  # the column that --review leaves empty
CHECKED = "checked"  # and the one that --spot-check does


class KnownLabels:
    def __init__(self, table: "Table", column: str | None, classifier: "TopicClassifier") -> None:
        self.by_text: dict[str | None, str] = {}
        self._table, self._column, self._classifier = table, column, classifier

    def collect(self, table: "Table", column: str) -> None:
        start = 0
        for batch in table.batches():
            texts = table.texts(batch)
            for row, name in self._filled(table, batch, column, start):
                self.by_text[texts[row]] = name
            start += batch.height
        self.by_text.pop(None, None)

    def of(self, batch: "pl.DataFrame", texts: Iterable[str | None]) -> Iterator[tuple[int, str]]:
        """The rows that have an answer. A row's own cell wins over another row with its text."""
        own = dict(self._filled(self._table, batch, self._column)) if self._column else {}
        if own or self.by_text:
            for row, text in enumerate(texts):
                if answer := own.get(row) or self.by_text.get(text):
                    yield row, answer

    def _filled(
        self, table: "Table", batch: "pl.DataFrame", column: str, start: int = 0
    ) -> Iterator[tuple[int, str]]:
        from whytopic.classify.examples import known_labels

        def name_row(row: int) -> str:
            return f"Row {start + row + 1} below the header of {table.name}"

        names, cells = list(self._classifier.classes_), table.strings(batch, column)
        known = known_labels(cells, names, batch.height, name_row=name_row)
        answers = ("; ".join(compress(names, applies)) or "none" for applies in known.answers)
        return zip(known.rows.tolist(), answers, strict=True)


@dataclass(frozen=True)
class Examples(OptionGroup):
    examples: Annotated[
        str | None,
        Option(help="A column of known labels, blank elsewhere: learn from it and keep it."),
    ] = None
    examples_from: Annotated[
        list[Path] | None,
        Option(help="A file from --review, or another with that column. May be repeated."),
    ] = None

    def read(self, table: "Table", classifier: "TopicClassifier") -> KnownLabels:
        """Where two files answer the same text, the later one wins."""
        from whytopic.io.reading import open_table

        answers = KnownLabels(table, None if self.examples_from else self.examples, classifier)
        if not (self.examples or self.examples_from):
            return answers
        column = self.examples or added_column(ANSWER, table)
        options = ReadOptions(tuple(table.text_columns))
        for source in [open_table(path, options) for path in self.examples_from or ()] or [table]:
            if not _has_answers(source, column):
                raise InputError(
                    f"The column {column!r} of {source.name} is empty. Fill in some labels."
                )
            answers.collect(source, column)
        return answers


def answers_in(
    table: "Table", column: str, classifier: "TopicClassifier"
) -> Iterator[tuple[int, str | None, list[str]]]:
    """Each row whose cell is filled in: its index, its text and its labels."""
    from whytopic.analysis.counting import id_lists

    start, names = 0, classifier.topic_names
    for batch in table.batches():
        cells = zip(table.texts(batch), table.strings(batch, column), strict=True)
        for row, (text, cell) in enumerate(cells, start):
            if cell and cell.strip():
                try:
                    [ids] = id_lists(classifier, [cell]).to_list()
                except InputError as error:
                    where = f"Row {row + 1} below the header of {table.name}"
                    raise InputError(f"{where}: {error}") from None
                yield row, text, [names[id_] for id_ in ids]
        start += batch.height


def refuse_to_replace_answers(path: Path, table: "Table") -> None:
    """Refuse to overwrite a file from --review or --spot-check that has been filled in."""
    from whytopic.io.reading import may_have_column, open_table

    for name, flag in (ANSWER, "--examples-from"), (CHECKED, "--checked-from"):
        column = added_column(name, table)
        try:
            with warnings.catch_warnings(action="ignore"):
                is_filled_in = may_have_column(path, column) and _has_answers(
                    open_table(path), column
                )
        except InputError:  # it is no such file
            continue
        if is_filled_in:
            raise InputError(
                f"{path} holds your answers. Choose a new name, and use them with {flag} {path}."
            )


def added_column(name: str, table: "Table") -> str:
    """What our column is called beside this table's own: a survey may have an `answer`."""
    from whytopic.io.columns import free_names

    return free_names([name], table.columns)[0]


def _has_answers(table: "Table", column: str) -> bool:
    cells = (cell for batch in table.batches() for cell in table.strings(batch, column))
    return any(cell and cell.strip() for cell in cells)
