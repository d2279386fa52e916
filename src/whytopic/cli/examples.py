"""The answers that a user has filled in, in the input itself or in a file from `--review`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.groups import Group
from whytopic.errors import InputError
from whytopic.io.options import ReadOptions

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicClassifier
    from whytopic.io.table import Table


class Answers:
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

    def of(self, batch: "pl.DataFrame", texts: list[str | None]) -> Iterator[tuple[int, str]]:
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

        names, cells = list(self._classifier.classes_), table.strings(batch, column)
        known = known_labels(cells, names, batch.height, first_row=start + 1)
        return ((row, names[number]) for row, number in enumerate(known.tolist()) if number >= 0)


@dataclass(frozen=True)
class Examples(Group):
    examples: Annotated[
        str | None,
        Option(help="A column of known labels, blank elsewhere: learn from it and keep it."),
    ] = None
    examples_from: Annotated[
        Path | None,
        Option(help="The file with that column, if it is not the input: one from --review."),
    ] = None

    def read(self, table: "Table", classifier: "TopicClassifier") -> Answers:
        from whytopic.io.reading import open_table

        answers = Answers(table, None if self.examples_from else self.examples, classifier)
        if self.examples_from:
            table = open_table(self.examples_from, ReadOptions(tuple(table.text_columns)))
        if column := self.examples or (self.examples_from and "answer"):
            answers.collect(table, column)
            if not answers.by_text:
                raise InputError(
                    f"The column {column!r} of {table.name} is empty. Fill in some labels."
                )
        return answers
