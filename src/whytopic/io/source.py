"""What a reader hands over: rows that can be read again and again, and how they were saved."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

import polars as pl

from whytopic.io import limits

if TYPE_CHECKING:
    from whytopic.io.readers.parquet import Stretch

Row = TypeVar("Row")


@dataclass(frozen=True)
class Style:
    """The habits of the program that saved a file, so that results open in it as well."""

    delimiter: str = ","
    byte_order_mark: bool = False
    decimal_comma: bool = False
    line_end: str = "\n"
    number_formats: Mapping[str, str] = field(default_factory=dict)  # of a workbook's columns


@dataclass(frozen=True)
class Source:
    columns: list[str]
    count: int
    batches: Callable[[], Iterator[pl.DataFrame]]
    style: Style = field(default_factory=Style)
    is_email: bool = False
    stretches: Sequence["Stretch"] = ()  # the same rows, where they can be read in any order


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
