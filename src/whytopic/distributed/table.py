"""Parquet files that a cluster reads and writes in shards. Rows bypass the driver."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from whytopic import progress
from whytopic.distributed.workers import on_workers
from whytopic.drawing import Draw
from whytopic.errors import InputError
from whytopic.io.atomic import cannot_write, check_new_folder, new_folder
from whytopic.io.options import TABLE_FORMATS, extension_of
from whytopic.io.readers.parquet import FileSlice, ParquetSource
from whytopic.io.sampling import Drawn, draw, hashed, within_budget
from whytopic.io.table import Table
from whytopic.io.writing import open_output
from whytopic.parallel import slices
from whytopic.results.totals import Totals

SHARD_BYTES = 32_000_000  # on disk
SHARD_ROWS = 500_000
Answer: TypeAlias = Callable[[pl.DataFrame, int], tuple[Mapping[str, pl.Series], Totals]]
"""Gives the columns to add to a batch, and their totals. It is told the batch's first row."""


@dataclass(frozen=True)
class Shard:
    """Consecutive rows of a table: a few seconds' work for one core."""

    rows: range  # in the whole table
    parts: tuple[FileSlice, ...]

    def batches(self) -> Iterator[pl.DataFrame]:
        for part in self.parts:
            check_visible(part.path)
            yield from part.batches()


def divide(files: Iterable[FileSlice]) -> list[Shard]:
    """Cut large files and join small ones. Every row is in one shard, and the order is kept."""
    groups: list[list[FileSlice]] = []
    room = 0.0
    for file in files:
        if not file.rows:
            continue
        load = max(file.path.stat().st_size / SHARD_BYTES, len(file.rows) / SHARD_ROWS)
        parts = slices(len(file.rows), -(-len(file.rows) // (int(load) + 1)))
        for part in parts:
            if room < load / len(parts):
                groups.append([])
                room = 1
            groups[-1].append(replace(file, rows=file.rows[part]))
            room -= load / len(parts)
    shards, start = [], 0
    for group in groups:
        stop = start + sum(len(part.rows) for part in group)
        shards.append(Shard(range(start, stop), tuple(group)))
        start = stop
    return shards


def check_visible(path: Path) -> None:
    if not path.exists():
        raise InputError(
            f"A Ray worker cannot see {path}. Keep the input and the output on storage that "
            "every machine mounts at the same path."
        )


class Written(NamedTuple):
    """A summary of what `apply` wrote.

    Attributes:
        counts: The number of rows of each topic.
        columns: Each result's name, and the column that it went to.
    """

    counts: Counter[Any]
    columns: dict[str, str]


class ClusterTable(Table):
    """A table whose long passes run on the workers."""

    def __init__(self, table: Table) -> None:
        if not isinstance(table.source, ParquetSource):
            raise InputError(
                f"Ray reads only Parquet files, and {table.name} is not one or a folder of them. "
                "Convert it, or leave Ray out: one machine streams a file of any size."
            )
        vars(self).update(vars(table), text_columns=table.text_columns)
        self._parquet_files = table.source.files

    @property
    def shards(self) -> list[Shard]:
        return divide(self._parquet_files)

    def check_output(self, folder: Path) -> None:
        """Refuse, before the long work, a folder that the results cannot go to."""
        refuse_url(folder)
        if self.would_read(folder) or self.is_read_from(folder):
            raise InputError(
                f"{folder} is the input, or inside it. Choose a new folder somewhere else."
            )
        if TABLE_FORMATS.get(extension_of(folder), "parquet") != "parquet":
            raise cannot_write(
                folder, "Ray writes a folder of Parquet files", "Give a folder's name"
            )
        check_new_folder(folder)

    def write(
        self,
        answer: Answer,
        folder: Path,
        add_totals: Callable[[Totals], None] = lambda totals: None,
    ) -> Written:
        """Write every row with its results, in order, to a new folder of Parquet files.

        `answer` runs on the workers, and `add_totals` gets each shard's totals here.
        """
        self.check_output(folder)
        shards = self.shards
        names = [f"part-{number:06}.parquet" for number in range(len(shards))]
        counts: Counter[Any] = Counter()
        with new_folder(folder, names) as staging:
            progress.report("Assigning the texts", 0, self.count())
            tasks = [(shard, staging / name) for shard, name in zip(shards, names, strict=True)]
            work = partial(_write_part, self, answer)
            for _, (part, totals) in on_workers(work, tasks):
                add_totals(totals)
                counts.update(part.counts)
                progress.report("Assigning the texts", counts.total(), self.count())
        return Written(counts, part.columns)

    def _hashed(self) -> pl.DataFrame:
        parts = dict(on_workers(partial(_hash_shard, self), self.shards))
        return pl.concat(parts[number] for number in sorted(parts))

    def _draw(self, wanted: Draw) -> Iterator[Drawn]:
        tasks = []
        for shard in self.shards:
            first, last = np.searchsorted(wanted.rows, [shard.rows.start, shard.rows.stop])
            if last > first:
                tasks.append((shard, wanted.take(slice(first, last))))
        for done, (_, part) in enumerate(on_workers(_draw_from_shard, tasks), 1):
            progress.report("Drawing the sample", done, len(tasks))
            yield part


def refuse_url(path: Path | str) -> None:
    if re.match(r"\w\w+:/", str(path)):
        raise InputError(
            f"{path} is not a folder. Mount that storage on every machine, or read and write it "
            "with Ray Data and `whytopic.distributed.assign`."
        )


def _hash_shard(table: Table, shard: Shard) -> pl.DataFrame:
    texts = map(table.text_series, shard.batches())
    return hashed(texts, table.count(), shard.rows.start)


def _draw_from_shard(task: tuple[Shard, Draw]) -> Drawn:
    shard, wanted = task
    return within_budget(draw(shard.batches(), wanted, shard.rows.start))


def _write_part(table: Table, answer: Answer, task: tuple[Shard, Path]) -> tuple[Written, Totals]:
    """Write one shard to its own file. It is idempotent, so Ray may retry it."""
    shard, path = task
    check_visible(path.parent)
    counts, totals = Counter[Any](), Totals()
    with open_output(path, table) as output:
        for batch in shard.batches():
            columns, its_totals = answer(batch, shard.rows.start + counts.total())
            output.write(batch, columns)
            counts.update(columns["topic"].to_list())
            totals.add(its_totals)
    return Written(counts, output.names), totals
