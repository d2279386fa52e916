"""The true labels of a random sample of rows, by which the counts are corrected."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.examples import CHECKED, DRAWN, added_column, answer_column
from whytopic.cli.settings import OptionGroup
from whytopic.errors import InputError
from whytopic.io.options import ReadOptions

if TYPE_CHECKING:
    from whytopic.io.table import Table
    from whytopic.results.cells import Ids
    from whytopic.results.codebook import Codebook


@dataclass(frozen=True)
class Checks(OptionGroup, panel="Your own answers"):
    checked: Annotated[
        str | None,
        Option(
            help="A column with the true labels of a random sample of rows: correct the shares."
        ),
    ] = None
    checked_from: Annotated[
        Path | None, Option(help="The same, from a file that --spot-check wrote.")
    ] = None

    def read(self, table: "Table", codebook: "Codebook") -> "dict[int, Ids] | None":
        """The true labels, by row of the table."""
        from whytopic.io.reading import open_table
        from whytopic.results.known import answers_in

        if not (self.checked or self.checked_from):
            return None
        column, source = self.checked or added_column(CHECKED, table), table
        if self.checked_from:
            source = open_table(self.checked_from, ReadOptions(tuple(table.text_columns)))
            if not (self.checked or {column, added_column(DRAWN, table)} & set(source.columns)):
                raise InputError(
                    f"{source.name} has no column {column!r}. Draw the rows with --spot-check: "
                    "those of --review are the doubtful ones, and would skew the shares."
                )
            column = self.checked or answer_column(source, table)
        answers = answers_in(source, column, codebook)
        found = {row: labels for row, _, labels in answers}
        if not found:
            raise InputError(f"The column {column!r} of {source.name} is empty. Fill it in.")
        if source is table:
            return found
        if not self.checked:
            _refuse_gaps(found, source)
        return dict(_matched(found, source, table))

    def read_sides(
        self, table: "Table", codebook: "Codebook"
    ) -> "dict[str, dict[int, Ids]] | None":
        """The labels that the checked rows praise and complain of, if the sample says so.

        They are in two more columns, in which a blank is "none". A file from --spot-check may
        have them for only its first rows.
        """
        from whytopic.io.reading import open_table
        from whytopic.results.known import answers_in
        from whytopic.results.sides import SIDES

        if not (self.checked or self.checked_from):
            return None
        column, source = self.checked or added_column(CHECKED, table), table
        if self.checked_from:
            source = open_table(self.checked_from, ReadOptions(tuple(table.text_columns)))
            column = self.checked or answer_column(source, table)
        names = {side: f"{self.checked or CHECKED}_{side}" for side in SIDES}
        if not set(names.values()) & set(source.columns):
            return None
        checked, *sides = (
            {row: ids for row, _, ids in answers_in(source, name, codebook)}
            for name in (column, *names.values())
        )
        if not (filled := set().union(*sides)):
            return None
        rows = [row for row in checked.keys() | filled if source is table or row <= max(filled)]
        found = ({row: cells.get(row, ()) for row in rows} for cells in sides)
        return {
            side: cells if source is table else dict(_matched(cells, source, table))
            for side, cells in zip(SIDES, found, strict=True)
        }


def _refuse_gaps(found: dict[int, "Ids"], source: "Table") -> None:
    """Rows that were passed over, as right or as having no label, leave a skewed sample."""
    if skipped := set(range(max(found))) - set(found):
        raise InputError(
            f"Row {min(skipped) + 1} below the header of {source.name} is blank, but later ones "
            'are checked. Write its labels, or "none", also where the model is right.'
        )


def _matched(
    found: dict[int, "Ids"], source: "Table", table: "Table"
) -> Iterator[tuple[int, "Ids"]]:
    """Give each checked row to one row of the table that has its text."""
    waiting = defaultdict(list)
    for row, text in enumerate(_plain_texts(source)):
        if row in found:
            waiting[text].append(row)
    for row, text in enumerate(_plain_texts(table)):
        if rows := waiting.get(text):
            yield row, found[rows.pop()]
    if left := [row for rows in waiting.values() for row in rows]:
        raise InputError(
            f"The text in row {min(left) + 1} below the header of {source.name} is not in "
            f"{table.name}. Draw the rows from the file that is counted, and keep their texts."
        )


def _plain_texts(table: "Table") -> Iterator[str]:
    """A spreadsheet may change a text's line ends and outer spaces."""
    texts = (text for batch in table.batches() for text in table.texts(batch))
    return (" ".join((text or "").split()) for text in texts)
