"""Topics by group, and the groups that differ."""

import polars as pl

from whytopic.results.contrasts import Side, contrast, joint_tail, surest_first, worded
from whytopic.results.counts import Crosstab
from whytopic.results.table import Results


def group_key(name: pl.Expr) -> pl.Expr:
    """What the spellings of one group share: case, spacing and Unicode form do not matter."""
    plain = name.str.normalize("NFKC").str.to_uppercase().str.to_lowercase()
    return plain.str.replace_all(r"\p{Cf}", "").str.replace_all(r"\s+", " ").str.strip_chars()


def as_groups(column: pl.Series) -> pl.Series:
    """The column with each group in its commonest spelling, and null for a blank."""
    if isinstance(column.dtype, pl.Categorical):
        column = column.cast(pl.String)
    if column.dtype != pl.String:
        return column
    found = column.drop_nulls().rename("cell").value_counts()
    found = found.sort("count", "cell", descending=[True, False])
    key = group_key(pl.col("cell"))
    names = found.select(pl.when(key != "").then(pl.first("cell").over(key).str.strip_chars()))
    return column.replace_strict(
        found["cell"], names.to_series(), default=None, return_dtype=pl.String
    )


def in_natural_order(column: pl.Series) -> pl.Series:
    """The distinct values, with 9 before 10, and null at the end."""
    order = value = pl.col("value")
    if column.dtype == pl.String:
        padded = order.str.to_lowercase().str.replace_all(r"(\d+)", "0" * 20 + "$1")
        order = padded.str.replace_all(r"0*(\d{20})", "$1")
    values = column.unique().to_frame("value").sort(order, value, nulls_last=True)
    return values.to_series().alias(column.name)


def group_table(results: Results) -> Crosstab:
    column = as_groups(results.variables["group"])
    return Crosstab.of(results, column, in_natural_order(column))


def differences_in(table: Crosstab, confidence: float = 0.95) -> pl.DataFrame:
    """Each group's shares against those of all the other groups, the surest differences first."""
    keys = table.keys.drop_nulls()
    named = table.regrouped(keys, lambda sums: sums[: len(keys)])
    rest = named.regrouped(keys, lambda sums: sums.sum(axis=0) - sums)
    # Two groups are one comparison, mirrored.
    tail = joint_tail(named, 1 if len(keys) == 2 else len(keys), confidence)
    rows = named.long().with_columns(contrast(Side.of(named, tail), Side.of(rest, tail), tail))
    return surest_first(rows).with_columns(direction=worded("higher", "lower")).drop("sign")


def notable_differences(table: Crosstab) -> pl.DataFrame:
    """The differences that are not noise. Two groups mirror each other, so only one side stays."""
    found = differences_in(table).drop_nulls("direction")
    return found.filter(direction="higher") if table.keys.count() == 2 else found
