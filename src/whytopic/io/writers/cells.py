"""Columns in forms that a format can hold. Nested values become JSON text, never less."""

from collections.abc import Callable

import polars as pl

from whytopic.io.values import to_json, to_text

Write = Callable[[pl.DataFrame], None]


def without_objects(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Object:
        return pl.Series([to_text(value) for value in column.to_list()], dtype=pl.String)
    return column


def flat(column: pl.Series) -> pl.Series:
    """A column for a grid of cells."""
    if column.dtype.is_nested():
        return as_json(column).set(column.is_null(), None)
    if column.dtype in (pl.Categorical, pl.Enum, pl.Null):
        return column.cast(pl.String)
    if column.dtype == pl.Binary:
        return column.bin.encode("base64")
    return column


def as_json(column: pl.Series) -> pl.Series:
    """Each value's JSON spelling."""
    if column.dtype == pl.Object or "Binary" in str(column.dtype):
        return pl.Series([to_json(value) for value in column.to_list()], dtype=pl.String)
    objects = column.to_frame("v").to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"v":').str.strip_suffix("}")
