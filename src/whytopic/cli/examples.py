"""Labelled examples, from the input itself or from a file that `--review` wrote."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.settings import OptionGroup
from whytopic.errors import InputError
from whytopic.io.options import ReadOptions

if TYPE_CHECKING:
    from whytopic.classify.classifier import Classifier
    from whytopic.io.table import Table
    from whytopic.results.codebook import Codebook
    from whytopic.results.known import KnownAnswers


ANSWER = "answer"  # the column that --review leaves empty
CHECKED = "checked"  # and the one that --spot-check does; either name serves in either file
DRAWN = "drawn"  # marks the rows of --spot-check as a random sample


@dataclass(frozen=True)
class ExampleOptions(OptionGroup, panel="Your own answers"):
    examples: Annotated[
        str | None,
        Option(
            help='A column of known labels ("a", "a; b" or "none"), blank elsewhere: learn from '
            "it and keep it."
        ),
    ] = None
    examples_from: Annotated[
        list[Path] | None,
        Option(help="The same, from a file that --review or --spot-check wrote. May be repeated."),
    ] = None

    def read(
        self, table: "Table", codebook: "Codebook", rows: "Table | None" = None
    ) -> "KnownAnswers":
        """The answers for the table's own rows, or for `rows` that are made of its passages.

        Where two files answer the same text, the later one wins.
        """
        from whytopic.io.reading import open_table
        from whytopic.results.known import KnownAnswers, answers_in

        rows, answers = rows or table, KnownAnswers()
        if not (self.examples or self.examples_from):
            return answers
        options = ReadOptions(tuple(rows.text_columns))
        for source in [open_table(path, options) for path in self.examples_from or ()] or [table]:
            column = self.examples or answer_column(source, table)
            if not _has_answers(source, column):
                raise InputError(
                    f"The column {column!r} of {source.name} is empty. Fill in some labels."
                )
            answered = list(answers_in(source, column, codebook))
            for row, _, labels in answered:
                if len(labels) > 1 and not codebook.multi_label:
                    raise InputError(
                        f"Row {row + 1} below the header of {source.name} has several labels. "
                        "Give it one, or add --multi-label."
                    )
            answers.learn(answered, codebook)
            if source is rows:
                answers.keep_rows(answered)
        return answers


def fit_with(known: "KnownAnswers", classifier: "Classifier", texts: list[str | None]) -> None:
    classifier.fit(*with_known(known, classifier.codebook, texts))


def with_known(
    known: "KnownAnswers", codebook: "Codebook", texts: list[str | None]
) -> tuple[list[str | None], list[list[str] | None]]:
    """`X` and `y` for a fit: the answered texts, and then the others of these."""
    from whytopic.classify.examples import with_examples

    names = codebook.names
    answers = {text: [names[id_] for id_ in x.topics] for text, x in known.by_text.items()}
    return with_examples(answers, texts)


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


def answer_column(source: "Table", table: "Table") -> str:
    """The column of a filled-in file that has the answers for a table."""
    names = [added_column(name, table) for name in (ANSWER, CHECKED)]
    found = [name for name in names if name in source.columns]
    filled = [name for name in found if _has_answers(source, name)]
    if len(filled) > 1:
        raise InputError(f"{source.name} has answers in both {' and '.join(filled)}. Keep one.")
    return [*filled, *found, *names][0]


def added_column(name: str, table: "Table") -> str:
    """What our column is called beside this table's own: a survey may have an `answer`."""
    from whytopic.io.columns import free_names

    return free_names([name], table.columns)[0]


def _has_answers(table: "Table", column: str) -> bool:
    cells = (cell for batch in table.batches() for cell in table.strings(batch, column))
    return any(cell and cell.strip() for cell in cells)
