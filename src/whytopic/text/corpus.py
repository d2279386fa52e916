"""Input validation: texts from any container as a list of strings, and its chunks and samples."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError

Texts: TypeAlias = Iterable[Any]
"""A list, a generator, or a NumPy, pandas, Polars or Arrow column of strings and missing values."""

LONGEST_TEXT = 250_000_000  # characters; offsets within a chunk are 32-bit
_CHUNK_CHARACTERS = 600_000  # fewer cost more Python calls, and more overflow the cache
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


@dataclass(frozen=True, eq=False)
class PackedTexts(Sequence[str]):
    """Texts as the kernels read them: in one UTF-8 buffer, each followed by a line break."""

    buffer: Array
    offsets: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "PackedTexts":
        if isinstance(texts, cls):
            return texts
        if (lines := "\n".join([*texts, ""])).isascii():
            return cls._joined(lines.encode(), lengths_of(texts))
        try:
            encoded = list(map(str.encode, texts))  # twice as quick as with an error handler
        except UnicodeEncodeError:
            encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls._joined(b"\n".join([*encoded, b""]), sizes)

    @classmethod
    def _joined(cls, lines: bytes, sizes: Array) -> "PackedTexts":
        offsets = np.zeros(len(sizes) + 1, np.int64)
        np.cumsum(sizes + 1, out=offsets[1:])
        return cls(np.frombuffer(lines, np.uint8), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[str]:
        lines, spans = self.buffer.tobytes(), pairwise(self.offsets.tolist())
        return (lines[start : end - 1].decode("utf-8", "surrogatepass") for start, end in spans)

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        if isinstance(rows, int):
            text = self.buffer[self.offsets[rows] : self.offsets[rows + 1] - 1]
            return text.tobytes().decode("utf-8", "surrogatepass")
        if rows.step != 1 or not rows:
            return [self[row] for row in rows]
        offsets = self.offsets[rows.start : rows.stop + 1]
        return PackedTexts(self.buffer[offsets[0] : offsets[-1]], offsets - offsets[0])


def as_sequence(texts: Texts) -> Sequence[str]:
    """Like `as_texts`, but a Polars column of strings goes from buffer to buffer."""
    if isinstance(texts, PackedTexts):
        return texts
    pl: Any = sys.modules.get("polars")
    if not (pl and isinstance(texts, pl.Series) and texts.dtype == pl.String):
        return as_texts(texts)
    cells = texts.alias("cells").fill_null("")
    if (sizes := cells.str.len_bytes().to_numpy()).sum() + len(sizes) > LONGEST_TEXT:
        return as_texts(texts)  # Polars limits the size of one string
    lines = pl.concat([cells, pl.Series([""])], rechunk=False).str.join("\n").cast(pl.Binary)
    return PackedTexts._joined(lines.item(), sizes)


def lengths_of(texts: Sequence[str]) -> Array:
    """Each text's length in characters, or in bytes where the texts are packed."""
    if isinstance(texts, PackedTexts):
        return np.asarray(np.diff(texts.offsets) - 1)
    return np.fromiter(map(len, texts), np.int64, len(texts))


def chunks(texts: Sequence[str]) -> list[slice]:
    """Slices of the texts with about equally many characters. There is always at least one."""
    lengths = lengths_of(texts)
    if len(texts) and lengths.max() > LONGEST_TEXT:
        raise InputError(
            f"Row {lengths.argmax()} has {lengths.max():,} characters, and the limit is "
            f"{LONGEST_TEXT:,}. Split it into several texts."
        )
    ends = np.cumsum(lengths + _ROW_OVERHEAD)
    total = int(ends[-1]) if len(ends) else 0
    count = 2 * round(total / (2 * _CHUNK_CHARACTERS) + 0.3)  # even, so that two cores end together
    cuts = set(ends.searchsorted(np.arange(1, count) * total // max(count, 1)).tolist()) - {0}
    return [slice(start, end) for start, end in pairwise([0, *sorted(cuts), len(texts)])]


def sample_rows(length: int, size: int, seed: int) -> list[int]:
    """A sorted uniform sample of at most `size` row indices."""
    if length <= size:
        return list(range(length))
    rows: list[int] = np.sort(np.random.default_rng(seed).choice(length, size, False)).tolist()
    return rows
