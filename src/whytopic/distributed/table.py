"""Parquet files that a cluster reads and writes. Whole rows never pass through the driver."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from whytopic import progress
from whytopic.arrays import Array
from whytopic.distributed.folder import check_new_folder, new_folder
from whytopic.distributed.shares import Share, check_visible, divide
from whytopic.distributed.workers import on_workers
from whytopic.errors import InputError
from whytopic.io.atomic import real_path
from whytopic.io.table import Table, picked
from whytopic.io.writing import Column, open_output

Answer: TypeAlias = Callable[[pl.DataFrame], Mapping[str, Column]]


class Written(NamedTuple):
    """What `apply` wrote: how many rows of each topic, and under which column names."""

    counts: Counter[Any]  # the rows of each topic
    columns: dict[str, str]  # each result's name, and the column that it went to


class ClusterTable(Table):
    """A table whose long passes run on the workers."""

    def __init__(self, table: Table) -> None:
        if not table._source.stretches:
            raise InputError(
                f"Ray reads only Parquet files, and {table.name} is not one or a folder of them. "
                "Convert it, or leave Ray out: one machine streams a file of any size."
            )
        vars(self).update(vars(table), text_columns=table.text_columns)

    @property
    def shares(self) -> list[Share]:
        return divide(self._source.stretches)

    def check_output(self, folder: Path) -> None:
        """Refuse, before the long work, a folder that the results cannot go to."""
        refuse_url(folder)
        if real_path(folder).is_relative_to(real_path(self.name)):
            raise InputError(
                f"{folder} is the input, or inside it. Choose a new folder somewhere else."
            )
        check_new_folder(folder)

    def write(self, answer: Answer, folder: Path) -> Written:
        """Write every row with its results, in order, to a new folder of Parquet files."""
        self.check_output(folder)
        shares = self.shares
        names = [f"part-{number:06}.parquet" for number in range(len(shares))]
        counts: Counter[Any] = Counter()
        with new_folder(folder, names) as workshop:
            progress.report("Assigning the texts", 0, self.count())
            tasks = [(share, workshop / name) for share, name in zip(shares, names, strict=True)]
            for _, part in on_workers(partial(_write_part, self, answer), tasks):
                counts.update(part.counts)
                progress.report("Assigning the texts", counts.total(), self.count())
        return Written(counts, part.columns)

    def _pick(self, rows: Array) -> pl.DataFrame:
        tasks = []
        for share in self.shares:
            first, last = np.searchsorted(rows, [share.rows.start, share.rows.stop])
            if last > first:
                tasks.append((share, rows[first:last] - share.rows.start))
        parts: dict[int, pl.DataFrame] = {}
        for place, part in on_workers(_pick_part, tasks):
            parts[place] = part
            progress.report("Drawing the sample", len(parts), len(tasks))
        return pl.concat(parts[place] for place in range(len(tasks)))


def refuse_url(place: Path | str) -> None:
    if re.match(r"\w\w+:/", str(place)):
        raise InputError(
            f"{place} is not a folder. Mount that storage on every machine, or read and write it "
            "with Ray Data and `whytopic.distributed.assign`."
        )


def _pick_part(task: tuple[Share, Array]) -> pl.DataFrame:
    share, rows = task
    return picked(share.batches(), rows)


def _write_part(table: Table, answer: Answer, task: tuple[Share, Path]) -> Written:
    """A share always goes, whole, to the same file, so doing it twice doubles nothing."""
    share, path = task
    check_visible(path.parent)
    counts: Counter[Any] = Counter()
    with open_output(path, table) as output:
        for batch in share.batches():
            results = answer(batch)
            output.write(batch, results)
            counts.update(pl.Series(results["topic"]).to_list())
    return Written(counts, output.names)
