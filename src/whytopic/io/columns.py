"""Matching of column names, and detection of the text column."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import polars as pl

from whytopic.errors import InputError, Option
from whytopic.io.values import to_text

_USUAL_NAMES = """
    text body content message comment review feedback description abstract document article
    sentence tweet post response answer verbatim utterance fulltext reviewtext commenttext
    texte texto testo tekst commentaire kommentar comentario
"""
TEXT_NAMES = frozenset(name + plural for name in _USUAL_NAMES.split() for plural in ("", "s"))
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}|\p{L}{2,}\S*"
_PROSE_WORDS = 3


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


def find_column(wanted: str, columns: Sequence[str], table_name: str) -> str:
    if wanted in columns:
        return wanted
    matches = [column for column in columns if name_key(column) == name_key(wanted)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(
            f"{wanted!r} could mean {listed(matches)} in {table_name}. Type it exactly."
        )
    raise InputError(f"{table_name} has no column {wanted!r}. Choose from {listed(columns)}.")


def choose_text_column(rows: pl.DataFrame, table_name: str) -> str:
    """The column that plainly holds the texts, judged by its name and by some rows."""
    words = {column.name: _mean_words(column.alias("cells")) for column in rows}
    prose = [name for name in words if words[name] >= _PROSE_WORDS]
    named = [name for name in words if words[name] and name_key(name) in TEXT_NAMES]
    called_text = [name for name in words if re.fullmatch(r"text(_\d+)?", name.strip().lower())]
    named_prose = [name for name in named if name in prose]
    suspects = called_text or named_prose or named + prose or rows.columns
    if len(suspects) == 1:
        return suspects[0]
    raise InputError(
        f"Cannot tell which column of {table_name} holds the texts. Name it with ",
        Option("text_column"),
        f" (several are joined): {listed(dict.fromkeys(suspects + rows.columns))}.",
    )


def listed(names: Iterable[str], most: int = 20) -> str:
    shown = [repr(name[:80]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")


def texts_in(column: pl.Series) -> list[str | None]:
    """A column's cells as texts. A list of paragraphs is one text."""
    if column.dtype == pl.String:
        return column.to_list()
    return [_text_in(value) for value in column.to_list()]


def text_series(column: pl.Series) -> pl.Series:
    """`texts_in` as a column."""
    if column.dtype == pl.String:
        return column.alias("cells")
    return pl.Series("cells", texts_in(column), pl.String)


def _text_in(value: object) -> str | None:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return to_text("\n".join(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value != value else to_text(value)  # NaN is how pandas saves a missing text


def _mean_words(column: pl.Series) -> float:
    if column.dtype == pl.Object:
        column = pl.Series([to_text(v) for v in column if isinstance(v, str)], dtype=pl.String)
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return 0
    counts = column.cast(pl.String).str.head(1000).str.count_matches(_WORD).drop_nulls()
    return float(counts.sum()) / max(len(counts), 1)
