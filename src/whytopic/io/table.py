"""`Table`, a table of texts on disk that is read in batches, and the `Source` behind it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import polars as pl

from whytopic.drawing import Draw
from whytopic.io import limits
from whytopic.io.atomic import real_path
from whytopic.io.columns import choose_text_column, find_column, text_series
from whytopic.io.sampling import Drawn, draw, hashed, rows_by_text, within_budget

Row = TypeVar("Row")
_ROWS_TO_JUDGE = 2000


@dataclass(frozen=True)
class FileStyle:
    """A file's delimiter, line ends and so on, so that results are written to match."""

    delimiter: str = ","
    byte_order_mark: bool = False
    decimal_comma: bool = False
    line_end: str = "\n"
    number_formats: Mapping[str, str] = field(default_factory=dict)  # of a workbook's columns


@dataclass(frozen=True)
class Source:
    """A file reader's result: rows that can be read repeatedly, in batches."""

    columns: list[str]
    count: int
    batches: Callable[[], Iterator[pl.DataFrame]]
    style: FileStyle = field(default_factory=FileStyle)
    is_email: bool = False
    encoding_doubt: str | None = None  # a message, if the encoding was a guess
    file_rows: Callable[[], Sequence[int]] | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)  # other names of columns, such as Q1
    text_column: str | None = None  # where the reader itself made one
    question_column: str | None = None  # where each row is the answer to one of several questions


def in_batches(rows: Iterable[Row], size_of: Callable[[Row], int]) -> Iterator[list[Row]]:
    """Group rows so that neither many short rows nor a few long ones take much memory."""
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += size_of(row)
        if size >= limits.BATCH_BYTES or len(batch) >= limits.BATCH_ROWS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Table:
    """The rows of a file or folder. Every batch has the same columns and types.

    Cells of CSV and text files are strings, so that 007 stays 007. A JSON or workbook column of
    nested or mixed values is a `pl.Object` column; `strings` reads any column as text.
    """

    def __init__(
        self,
        name: str,
        source: Source,
        text_columns: Sequence[str] = (),
        files: Sequence[os.stat_result] = (),
    ) -> None:
        self.name = name
        self.columns = source.columns
        self.is_email = source.is_email
        self.style = source.style
        self.source = source
        self.files = files
        self._named_text_columns = [self.column(name) for name in text_columns]

    @cached_property
    def text_columns(self) -> list[str]:
        """The columns that the user named, or else the one that plainly holds the texts."""
        return self._named_text_columns or [
            self.source.text_column
            or choose_text_column(next(self.batches()).head(_ROWS_TO_JUDGE), self.name)
        ]

    def column(self, name: str) -> str:
        """A column's real name, from its name in any case."""
        return find_column(name, self.columns, self.name, self.source.aliases)

    def count(self) -> int:
        return self.source.count

    def batches(self) -> Iterator[pl.DataFrame]:
        """Every row, in order, in bounded memory. Each call starts again."""
        return self.source.batches()

    def file_rows(self) -> Sequence[int]:
        """Each row's number as a spreadsheet counts it, with the header and any blank rows."""
        return self.source.file_rows() if self.source.file_rows else range(1, self.count() + 1)

    def read(self) -> pl.DataFrame:
        return pl.concat(self.batches())

    def sample(self, n: int, seed: int = 0) -> pl.DataFrame:
        """`n` random rows in file order, which have the same texts in any order of the rows.

        It has fewer where that many would hold over `limits.SAMPLE_BYTES` of text.
        """
        return within_budget(self._draw(rows_by_text(self._hashed(), n, seed))).frame

    def strings(self, batch: pl.DataFrame, column: str) -> list[str | None]:
        """One column's cells as text, whatever their type."""
        return text_series(batch.get_column(self.column(column))).to_list()

    def texts(self, batch: pl.DataFrame) -> list[str | None]:
        """Each row's text, or None where it is empty. Several columns give a line each."""
        return self.text_series(batch).to_list()

    def text_series(self, batch: pl.DataFrame) -> pl.Series:
        """`texts` as a column, which a model reads without making a Python string of each."""
        cells = [pl.lit(text_series(batch.get_column(name))) for name in self.text_columns]
        parts = [pl.when(part != "").then(part) for part in cells]
        text = pl.concat_str(parts, separator="\n", ignore_nulls=True) if parts[1:] else cells[0]
        return pl.select(pl.when(text != "").then(text)).to_series()

    def would_read(self, path: Path) -> bool:
        """Whether `path` is inside this table's folder, and so would be input next time."""
        folder = real_path(self.name)
        return folder.is_dir() and real_path(path).is_relative_to(folder)

    def is_read_from(self, path: Path) -> bool:
        """Whether `path` is one of this table's files, under any name."""
        try:
            file = path.expanduser().stat()
        except OSError:
            return False
        return any(os.path.samestat(file, own) for own in self.files)

    def _hashed(self) -> pl.DataFrame:
        return hashed(map(self.text_series, self.batches()), self.count())

    def _draw(self, wanted: Draw) -> Iterable[Drawn]:
        return draw(self.batches(), wanted)
