"""Topics by group, and the groups that differ."""

from dataclasses import replace

import polars as pl

from whytopic.results.contrasts import contrasts, worded
from whytopic.results.counts import Crosstab
from whytopic.results.table import Results


def group_table(results: Results) -> Crosstab:
    """The groups in natural order, with 9 before 10, and those texts that have none at the end."""
    column = results.variables["group"]
    order = pl.col("group")
    if column.dtype == pl.String:
        column = column.str.strip_chars().replace("", None)
        padded = order.str.to_lowercase().str.replace_all(r"(\d+)", "0" * 20 + "$1")
        order = padded.str.replace_all(r"0*(\d{20})", "$1")
    keys = column.unique().to_frame().sort(order, pl.col("group"), nulls_last=True)
    return Crosstab.of(results, column, keys["group"])


def differences_in(table: Crosstab, confidence: float = 0.95) -> pl.DataFrame:
    named = len(table.keys) - table.keys.null_count()
    kept = {part: getattr(table, part)[:named] for part in ("keys", "counts", "totals")}
    rows = contrasts(replace(table, **kept), confidence)
    return rows.with_columns(direction=worded("higher", "lower")).drop("sign")


def notable_differences(table: Crosstab) -> pl.DataFrame:
    """The differences that are not noise. Two groups mirror each other, so only one side stays."""
    found = differences_in(table).drop_nulls("direction")
    return found.filter(direction="higher") if table.keys.count() == 2 else found
