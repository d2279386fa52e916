"""Labelled examples, from the input itself or from a file that `--review` wrote."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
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


@dataclass
class KnownLabels:
    """A user's answers by text, and the input's own column of them, if that is where they are."""

    table: "Table"
    names: list[str]
    column: str | None = None
    by_text: dict[str | None, list[str]] = field(default_factory=dict)

    def of(
        self, batch: "pl.DataFrame", texts: Iterable[str | None]
    ) -> Iterator[tuple[int, list[str]]]:
        """The rows that have an answer. A row's own cell wins over another row with its text."""
        from whytopic.classify.examples import known_labels

        cells = self.table.strings(batch, self.column) if self.column else None
        rows, answers = known_labels(cells, self.names, len(batch))
        own = dict(zip(rows.tolist(), answers, strict=True))
        if own or self.by_text:
            for row, text in enumerate(texts):
                if row in own:
                    yield row, list(compress(self.names, own[row]))
                elif text in self.by_text:
                    yield row, self.by_text[text]


@dataclass(frozen=True)
class ExampleOptions(OptionGroup):
    examples: Annotated[
        str | None,
        Option(
            help='A column of known labels ("a", "a; b" or "none"), blank elsewhere: learn from '
            "it and keep it."
        ),
    ] = None
    examples_from: Annotated[
        list[Path] | None,
        Option(help="A file from --review, or another with that column. May be repeated."),
    ] = None

    def read(
        self, table: "Table", classifier: "TopicClassifier", rows: "Table | None" = None
    ) -> KnownLabels:
        """The answers for the table's own rows, or for `rows` that are made of its passages.

        Where two files answer the same text, the later one wins.
        """
        from whytopic.classify.examples import answers_in
        from whytopic.io.reading import open_table

        rows = rows or table
        own_column = self.examples if rows is table and not self.examples_from else None
        answers = KnownLabels(rows, list(classifier.classes_), own_column)
        if not (self.examples or self.examples_from):
            return answers
        column = self.examples or added_column(ANSWER, table)
        options = ReadOptions(tuple(rows.text_columns))
        for source in [open_table(path, options) for path in self.examples_from or ()] or [table]:
            if not _has_answers(source, column):
                raise InputError(
                    f"The column {column!r} of {source.name} is empty. Fill in some labels."
                )
            for row, text, labels in answers_in(source, column, answers.names):
                if len(labels) > 1 and not classifier.multi_label:
                    raise InputError(
                        f"Row {row + 1} below the header of {source.name} has several labels. "
                        "Give it one, or add --multi-label."
                    )
                answers.by_text[text] = labels
        answers.by_text.pop(None, None)
        return answers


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
