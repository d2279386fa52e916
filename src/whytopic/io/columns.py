"""Matching of column names, and detection of the text column."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from whytopic.errors import InputError, Option, warn
from whytopic.io.values import to_text

_USUAL_NAMES = """
    text body content message comment review feedback description abstract document article
    sentence tweet post response answer verbatim utterance fulltext reviewtext commenttext
    texte texto testo tekst commentaire kommentar comentario
"""
TEXT_NAMES = frozenset(name + plural for name in _USUAL_NAMES.split() for plural in ("", "s"))
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}|\p{L}{2,}\S*"
_PROSE_WORDS = 3
_MOST_OPTIONS = 7  # of a closed question


def name_key(name: str) -> str:
    """Normalise a name for matching: no case, spaces or word separators."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def free_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with _2, _3 and so on after any that is in use, whatever its case."""
    used = {name.casefold() for name in taken}
    names = list(names)
    reserved = {name.casefold() for name in names}
    last_number: dict[str, int] = {}
    result = []
    for name in names:
        free = name
        while free.casefold() in used or (free != name and free.casefold() in reserved):
            last_number[name] = last_number.get(name, 1) + 1
            free = f"{name}_{last_number[name]}"
        used.add(free.casefold())
        result.append(free)
    return result


def find_column(
    wanted: str, columns: Sequence[str], table_name: str, aliases: Mapping[str, str] = {}
) -> str:
    if wanted in columns:
        return wanted
    matches = [column for column in columns if name_key(column) == name_key(wanted)] or [
        *{column for alias, column in aliases.items() if name_key(alias) == name_key(wanted)}
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{wanted!r} could mean {listed(matches)}. Type it exactly.")
    raise InputError(f"{table_name} has no column {wanted!r}. Choose from {listed(columns)}.")


def choose_text_column(rows: pl.DataFrame, table_name: str) -> str:
    """The column that plainly holds the texts, judged by its name and by some rows."""
    columns = [_Profile.of(column) for column in rows]
    wordy = [column for column in columns if column.words >= _PROSE_WORDS * column.filled > 0]
    prose = [column for column in wordy if column.is_open]
    named = [column for column in columns if column.words and name_key(column.name) in TEXT_NAMES]
    called_text = [c for c in columns if re.fullmatch(r"text(_\d+)?", c.name.strip().lower())]
    suspects = called_text or [c for c in named if c in prose] or named + prose
    first, *rivals = suspects or wordy or columns
    left = [column for column in columns if column.is_open and column != first]
    if rivals := rivals or [column for column in left if column.rivals(first)]:
        names = listed(dict.fromkeys(column.name for column in [first, *rivals, *columns]))
        cause = f"Cannot tell which column of {table_name} holds the texts. Name it with "
        raise InputError(cause, Option("text_column"), f" (several are joined): {names}.")
    if left:
        taken = f"Read the column {first.name!r}, and left {listed(c.name for c in left)}. "
        warn(taken, "Choose with ", Option("text_column"), ".")
    return first.name


class _Profile(NamedTuple):
    name: str
    filled: int
    distinct: int
    words: int
    phrases: int  # cells with a later word in lower case, unlike names

    @classmethod
    def of(cls, column: pl.Series) -> "_Profile":
        cells = column.alias("cells")
        if cells.dtype == pl.Object:
            cells = pl.Series([to_text(v) for v in cells if isinstance(v, str)], dtype=pl.String)
        if cells.dtype not in (pl.String, pl.Categorical, pl.Enum):
            return cls(column.name, 0, 0, 0, 0)
        cells = cells.cast(pl.String).str.head(1000)
        cells = cells.filter(cells != "")
        words = int(cells.str.count_matches(_WORD).sum())
        phrases = int(cells.str.contains(r"\p{L} \p{Ll}").sum())
        return cls(column.name, len(cells), cells.n_unique(), words, phrases)

    @property
    def is_open(self) -> bool:
        """Whether it holds prose or varied answers to a question, as opposed to a few options."""
        if self.distinct <= min(_MOST_OPTIONS, self.filled / 3):
            return self.words > 2 * _PROSE_WORDS * self.filled
        is_asked = "?" in self.name and self.distinct > _MOST_OPTIONS and self.words >= self.filled
        return (
            is_asked or 2 * self.phrases > self.filled or self.words >= _PROSE_WORDS * self.filled
        )

    def rivals(self, chosen: "_Profile") -> bool:
        """Whether this column has a claim against the chosen one."""
        if name_key(chosen.name) == "text":
            return self.filled > 2 * chosen.filled
        if name_key(chosen.name) not in TEXT_NAMES:
            return 2 * self.words > chosen.words or self.filled > 2 * chosen.filled
        return "?" in self.name or (self.filled > chosen.filled and self.words > chosen.words)


def listed(names: Iterable[str], most: int = 20) -> str:
    shown = [repr(name[:80]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")


def text_series(column: pl.Series) -> pl.Series:
    """A column's cells as texts. A list of paragraphs is one text."""
    cells = column if column.dtype == pl.String else list(map(_text_in, column.to_list()))
    return pl.Series("cells", cells, pl.String)


def _text_in(value: object) -> str | None:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return to_text("\n".join(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value != value else to_text(value)  # NaN is how pandas saves a missing text
