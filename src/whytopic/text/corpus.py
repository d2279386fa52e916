"""Input validation: texts from any container as a list of strings, and its chunks and samples."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from whytopic.errors import InputError

Texts: TypeAlias = Iterable[Any]
"""A list, a generator, or a NumPy, pandas, Polars or Arrow column of strings and missing values."""

LONGEST_TEXT = 250_000_000  # characters; offsets within a chunk are 32-bit
_CHUNK_CHARACTERS = 320_000  # small enough for the processor's cache
_ROW_OVERHEAD = 8  # so that empty texts fill a chunk too


def as_list(values: Any, name: str) -> list[Any]:
    """The values of any one-dimensional container, as plain Python objects."""
    if isinstance(values, list):
        return values
    if isinstance(values, str | bytes):
        raise InputError(f"Expected a list of {name}, but got a single string. Write [text].")
    shape = getattr(values, "shape", None)
    if isinstance(values, Mapping) or (shape is not None and len(shape) != 1):
        raise InputError(
            f"Expected one column of {name}, but got a whole {type(values).__name__}. "
            'Pick the column, as in table["text"].'
        )
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    if not isinstance(values, Iterable):
        raise InputError(f"Expected a list of {name}, but got {type(values).__name__}.")
    return list(values)


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def as_texts(texts: Texts) -> list[str]:
    """A string for each row. Missing values become empty texts, so that rows stay in line."""
    rows = as_list(texts, "texts")
    if set(map(type, rows)) <= {str}:
        return rows
    return [_as_text(value, row) for row, value in enumerate(rows)]


def _as_text(value: object, row: int) -> str:
    if isinstance(value, str):
        return str.__str__(value)
    if is_missing(value):
        return ""
    remedy = "Decode it first." if isinstance(value, bytes) else "Convert it to a string or None."
    raise InputError(f"Row {row} holds {type(value).__name__}, not text. {remedy}")


def chunks(texts: list[str]) -> list[slice]:
    """Slices of the texts with about equally many characters. There is always at least one."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    if len(texts) and lengths.max() > LONGEST_TEXT:
        raise InputError(
            f"Row {lengths.argmax()} has {lengths.max():,} characters, and the limit is "
            f"{LONGEST_TEXT:,}. Split it into several texts."
        )
    chunk_of_text = np.cumsum(lengths + _ROW_OVERHEAD) // _CHUNK_CHARACTERS
    cuts = (np.flatnonzero(chunk_of_text[1:] != chunk_of_text[:-1]) + 1).tolist()
    return [slice(start, end) for start, end in pairwise([0, *cuts, len(texts)])]


def sample_rows(length: int, size: int, seed: int) -> list[int]:
    """A sorted uniform sample of at most `size` row indices."""
    if length <= size:
        return list(range(length))
    rows: list[int] = np.sort(np.random.default_rng(seed).choice(length, size, False)).tolist()
    return rows
