"""`--passages`: a table with a row for each passage of each text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.files import OutputOptions
from whytopic.cli.settings import OptionGroup
from whytopic.errors import InputError

if TYPE_CHECKING:
    from whytopic.io.table import Table
    from whytopic.results.axes import Axes

_POSITION = "row", "passage", "start", "end"


@dataclass(frozen=True)
class Unit(OptionGroup, panel="Output"):
    passages: Annotated[
        bool,
        Option("--passages", help="Write, count and report each passage of a text, not the text."),
    ] = False

    def rows(self, table: "Table", destination: OutputOptions, *, email: bool) -> "Table":
        """The rows to answer. A model still learns from the table's own."""
        if not self.passages:
            return table
        if destination.output and table.is_read_from(destination.output):
            raise InputError("--passages writes other rows than the input's. Give a new --output.")
        return _passage_table(table, email)

    def axes(self, rows: "Table", axes: "Axes | None") -> "Axes | None":
        """The same, told which passages are from one text."""
        if axes and self.passages:
            return replace(axes, source_column=rows.columns[-len(_POSITION)])
        return axes


def _unbroken(passages: Sequence[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Join the passages that would cut an address or a number into halves that no mask knows."""
    from whytopic.report.masking import private_spans

    spans, joined = private_spans(text) if len(passages) > 1 else [], [passages[0]]
    for start, end in passages[1:]:
        if any(first < start < last for first, last in spans):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _passage_table(table: "Table", email: bool) -> "Table":
    """Each passage stands in its text's column, with the row's other cells and its position."""
    import numpy as np
    import polars as pl

    from whytopic.io.columns import free_names
    from whytopic.text.mail import clean_email
    from whytopic.text.passages import passages_of

    def cut(text: str | None) -> list[tuple[int, int]]:
        text = text or ""
        return _unbroken(passages_of(clean_email(text) if email else text), text)

    text_column, *joined = table.text_columns
    kept = [name for name in table.columns if name not in joined]
    added = free_names(_POSITION, kept)
    sizes = [len(cut(text)) for batch in table.batches() for text in table.texts(batch)]
    file_rows = np.repeat(table.file_rows(), sizes)

    def batches() -> Iterator[pl.DataFrame]:
        done = 0
        for batch in table.batches():
            texts = table.texts(batch)
            found = [
                (row, number, start, end)
                for row, text in enumerate(texts)
                for number, (start, end) in enumerate(cut(text), 1)
            ]
            rows, *position = np.array(found, np.int64).reshape(-1, 4).T
            passages = [(texts[row] or "")[start:end] or None for row, _, start, end in found]
            columns = zip(added, [file_rows[done : done + len(rows)], *position], strict=True)
            yield batch.select(kept)[rows].with_columns(
                pl.Series(text_column, passages, pl.String), *(pl.Series(*c) for c in columns)
            )
            done += len(rows)

    rows = {"count": len(file_rows), "batches": batches, "file_rows": file_rows.tolist}
    source = replace(table.source, columns=kept + added, **rows)  # type: ignore[arg-type]
    return type(table)(table.name, source, [text_column])
