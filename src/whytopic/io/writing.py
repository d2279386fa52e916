"""Write results beside the rows that they belong to."""

import gzip
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO, cast

import polars as pl

from whytopic.errors import InputError, Option
from whytopic.io.atomic import replace_when_done
from whytopic.io.columns import free_names
from whytopic.io.options import TABLE_FORMATS, extension_of
from whytopic.io.table import Table
from whytopic.io.writers import formats
from whytopic.io.writers.formats import Write

Sheets = dict[str, pl.DataFrame]


class Output:
    """A writer that takes a table's batches, in order, each with its results."""

    def __init__(self, write: Write, sheets: Sheets) -> None:
        self._write = write
        self.sheets = sheets  # a workbook gets these after the rows; other formats ignore them
        self.names: dict[str, str] = {}  # each result's name, and the column that it went to

    def write(self, batch: pl.DataFrame, results: Mapping[str, pl.Series]) -> None:
        """Write the rows with a column for each result, named by `result_names`."""
        self.names = result_names(list(results), batch.columns)
        added = [values.alias(self.names[name]) for name, values in results.items()]
        self._write(batch.hstack(added))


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
    with ExitStack() as stack:
        if path is None or str(path) == "-":
            sys.stdout.flush()
            yield Output(stack.enter_context(formats.json_rows(sys.stdout.buffer)), sheets)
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
        yield Output(stack.enter_context(_writer(found, stream, table, temporary, sheets)), sheets)


def _writer(
    found: str, stream: BinaryIO, table: Table, path: Path, sheets: Sheets
) -> AbstractContextManager[Write]:
    style = table.style
    if found == "xlsx":
        from whytopic.io.writers import workbook

        workbook.check_fit(table)
        return workbook.workbook(stream, style.number_formats, sheets)
    if found == "parquet":
        return formats.parquet(stream, path.parent)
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
