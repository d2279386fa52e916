"""Write results beside the rows that they belong to."""

import gzip
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
import polars as pl

from whytopic.errors import InputError, Option
from whytopic.io.atomic import replace_when_done
from whytopic.io.columns import free_names
from whytopic.io.options import TABLE_FORMATS, extension_of
from whytopic.io.table import FileStyle, Table
from whytopic.io.values import kinds_of, to_series, type_for
from whytopic.io.writers import formats
from whytopic.io.writers.formats import Write

Column = Sequence[Any] | np.ndarray[Any, Any] | pl.Series
Sheets = dict[str, pl.DataFrame]


class Output:
    """A writer that takes a table's batches, in order, each with its results."""

    def __init__(self, write: Write, sheets: Sheets) -> None:
        self._write = write
        self.sheets = sheets  # a workbook gets these after the rows; other formats ignore them
        self.names: dict[str, str] = {}  # each result's name, and the column that it went to

    def write(self, batch: pl.DataFrame, results: Mapping[str, Column]) -> dict[str, str]:
        """Write the rows with a column for each result, and return `names`.

        `result_names` says where a result goes if the input has a column of its name.
        """
        self.names = result_names(list(results), batch.columns)
        added = [_series(values).alias(self.names[name]) for name, values in results.items()]
        self._write(batch.hstack(added))
        return self.names


def result_names(names: Sequence[str], taken: Sequence[str]) -> dict[str, str]:
    """A free column for each result: topic_2 for topic, or new_topic where that reads as a rank."""
    free = dict(zip(names, free_names(names, taken), strict=True))
    ranked = [name for name in names if re.fullmatch(r"(topic|score)(_\d+)?", name)]
    has_ranks = any(name[-1].isdigit() for name in ranked)
    if all(free[name] == name or (free[name] == f"{name}_2" and not has_ranks) for name in ranked):
        return free
    prefixes = chain(["new_"], (f"new{number}_" for number in count(2)))
    used = {name.casefold() for name in taken}
    prefix = next(p for p in prefixes if used.isdisjoint(p + name for name in ranked))
    return free | {name: prefix + name for name in ranked}


@contextmanager
def open_output(
    path: Path | None, table: Table, *, overwrite_input: bool = False
) -> Iterator[Output]:
    """Open the file for a table's results, or standard output (JSON Lines) if `path` is None.

    What would stop the writing is reported here. The file appears when the block succeeds.
    """
    if path is not None and table.is_read_from(path):
        _check_replaceable(path, table, overwrite_input)
    sheets: Sheets = {}
    with _open_writer(path, table.style, sheets) as write:
        if path is not None and extension_of(path) == ".xlsx":
            _check_fits_a_sheet(table)
        yield Output(write, sheets)


@contextmanager
def _open_writer(path: Path | None, style: FileStyle, sheets: Sheets) -> Iterator[Write]:
    with ExitStack() as stack:
        if path is None or str(path) == "-":
            sys.stdout.flush()
            yield stack.enter_context(formats.json_rows(sys.stdout.buffer))
            return
        if not (found := TABLE_FORMATS.get(extension_of(path))):
            raise InputError(
                f"Cannot tell from its name what to write to {path}. End it in .csv, .tsv, .jsonl, "
                ".json, .parquet or .xlsx; add .gz to compress it."
            )
        temporary = stack.enter_context(replace_when_done(path))
        stream: BinaryIO = stack.enter_context(temporary.open("wb"))
        if path.suffix.lower() == ".gz":
            packed = gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0)
            stream = cast(BinaryIO, stack.enter_context(packed))
        yield stack.enter_context(_writer(found, stream, style, temporary.parent, sheets))


def _writer(
    found: str, stream: BinaryIO, style: FileStyle, scratch: Path, sheets: Sheets
) -> AbstractContextManager[Write]:
    if found == "xlsx":
        from whytopic.io.writers import workbook

        return workbook.workbook(stream, style.number_formats, sheets)
    if found == "parquet":
        return formats.parquet(stream, scratch)
    if found in ("json", "jsonl"):
        return formats.json_rows(stream, as_list=found == "json")
    return formats.delimited(stream, replace(style, delimiter="\t") if found == "tsv" else style)


def _check_replaceable(path: Path, table: Table, is_wanted: bool) -> None:
    if extension_of(path) == ".xlsx":
        raise InputError(
            f"{path} is the input, and would lose its formulas and other sheets. Use a new name."
        )
    if not is_wanted:
        remedy = "Choose another name, or pass ", Option("overwrite_input", True)
        raise InputError(f"{path} is the input. ", *remedy, " to replace it.")
    if table.source.encoding_doubt:
        remedy = "Choose another name, or confirm it with ", Option("encoding")
        raise InputError(f"{path} is the input, and its encoding was a guess. ", *remedy, ".")


def _check_fits_a_sheet(table: Table) -> None:
    from whytopic.io.writers import workbook

    workbook.check_size(table.count(), len(table.columns))
    rows_above = 0
    for batch in table.batches():
        workbook.check_cells(batch, rows_above)
        rows_above += batch.height


def _series(values: Column) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return pl.Series(values)
    plain = [value.item() if isinstance(value, np.generic) else value for value in values]
    kinds = kinds_of(plain)
    if kinds and kinds <= {list, tuple}:
        inner = type_for(kinds_of([item for value in plain for item in value or ()]))
        if inner != pl.Object:
            return pl.Series([v if v is None else list(v) for v in plain], dtype=pl.List(inner))
    return to_series("", plain, type_for(kinds))
