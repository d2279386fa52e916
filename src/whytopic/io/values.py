"""Lossless conversion between Python values, Polars columns and cell text.

A column whose values are of one kind gets that Polars type. Any other (nested values, numbers
among words, integers beyond 64 bits) is an `Object` column, which holds the values as they are.
"""

import base64
import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

import polars as pl

_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPES: dict[frozenset[object], pl.DataType] = {
    frozenset(): pl.Null(),
    frozenset({str}): pl.String(),
    frozenset({bool}): pl.Boolean(),
    frozenset({int}): pl.Int64(),
    frozenset({int, "beyond a float"}): pl.Int64(),
    frozenset({float}): pl.Float64(),
    frozenset({int, float}): pl.Float64(),
    frozenset({date}): pl.Date(),
    frozenset({datetime}): pl.Datetime("us"),
    frozenset({date, datetime}): pl.Datetime("us"),
    frozenset({time}): pl.Time(),
    frozenset({timedelta}): pl.Duration("us"),
}
_FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
_SIGNED_NUMBER = r"^'*\s*[+-][$€£]?[\d.,\s]*([eE][+-]?\d+)?\s?[%$€£]?$"


def kinds_of(values: Sequence[Any]) -> set[object]:
    """The types among some values, for `type_for`. Those of several batches can be joined."""
    kinds: set[object] = set(map(type, values))
    kinds.discard(type(None))
    if int in kinds:
        largest = max(abs(value) for value in values if type(value) is int)
        if largest > 2**53:
            kinds.add("beyond a float" if largest < 2**63 else "beyond 64 bits")
    return kinds


def type_for(kinds: Iterable[object]) -> pl.DataType:
    return _TYPES.get(frozenset(kinds), pl.Object())


def to_series(name: str, values: Sequence[Any], dtype: pl.DataType) -> pl.Series:
    name = without_surrogates(name)
    if dtype == pl.Datetime:
        values = [datetime.combine(v, time()) if type(v) is date else v for v in values]
    try:
        return pl.Series(name, values, dtype)
    except UnicodeEncodeError:
        return pl.Series(name, [value and without_surrogates(value) for value in values], dtype)


def map_columns(frame: pl.DataFrame, change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    """Change each column without its name, since Polars reads a name such as * as a pattern."""
    return pl.DataFrame({column.name: change(column.alias("cells")) for column in frame})


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, such as half an emoji, which UTF-8 cannot store."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def to_json(value: Any) -> str:
    """Strict JSON, in which NaN and infinity are null."""
    try:
        spelt = json.dumps(
            value, ensure_ascii=False, separators=(",", ":"), allow_nan=False, default=simplified
        )
    except (ValueError, TypeError):
        return to_json(_strict(value))
    return without_surrogates(spelt)


def _strict(value: Any) -> Any:
    """A value with strings for keys, and None for NaN and infinity."""
    if isinstance(value, dict):
        return {str(_strict(key)): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_strict, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else _strict(simplified(value))


def to_text(value: Any) -> str | None:
    """A value as a cell of a text file would hold it."""
    if value is None:
        return None
    if isinstance(value, list | tuple | dict | bool):
        return to_json(value)
    return without_surrogates(str(value))


def simplified(value: Any) -> Any:
    """A value that JSON has no type for, as one that it has."""
    if isinstance(value, bytes):
        with suppress(ValueError, RecursionError):  # Polars reads Parquet's JSON type as bytes
            if value.startswith((b"{", b"[")) and json.loads(text := value.decode()) is not None:
                return text
        return base64.b64encode(value).decode()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def escape_formulas(cells: pl.Series) -> pl.Series:
    """Prefix an apostrophe to each CSV cell that a spreadsheet would run as a formula.

    A formula that already starts with one gets another, so that unescaping is exact.
    """
    if cells.dtype != pl.String:
        return cells
    is_word = cells.is_between(pl.lit("A"), pl.lit("~")) | cells.is_between(
        pl.lit("0"), pl.lit(":")
    )
    rows = _formulas_among(cells, ~is_word)
    return cells.clone().scatter(rows, "'" + cells[rows]) if len(rows) else cells


def unescape_formulas(cells: pl.Series) -> pl.Series:
    rows = _formulas_among(cells, cells.str.starts_with("'"))
    return cells.clone().scatter(rows, cells[rows].str.slice(1)) if len(rows) else cells


def _formulas_among(cells: pl.Series, is_suspect: pl.Series) -> pl.Series:
    """The rows of the formulas. Patterns are slow, so they are tried only on the suspects."""
    suspects = cells[rows := is_suspect.arg_true()]
    return rows.filter(suspects.str.contains(_FORMULA) & ~suspects.str.contains(_SIGNED_NUMBER))
