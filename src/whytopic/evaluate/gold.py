"""Parsing of gold labels, and their matching to a model's labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from whytopic.errors import InputError, Option
from whytopic.io.columns import listed
from whytopic.results.cells import label_key, split_cell
from whytopic.text.corpus import as_list, is_missing

Column: TypeAlias = Iterable[Any]
"""For each text a label, a list of labels, or a missing value."""

Names: TypeAlias = tuple[str, ...]


def read_column(column: Column, size: int | None = None, known: Iterable[str] = ()) -> list[Names]:
    """The names in each cell, none for a blank. One label gets one spelling: a known one first."""
    cells = as_list(column, "labels")
    if size is not None and len(cells) != size:
        raise InputError(
            f"There are {size:,} texts but {len(cells):,} labels. Use None for the unknown."
        )
    spellings = {label_key(name): name for name in known}

    def names_in(cell: str) -> Names:
        parts = split_cell(cell, spellings)
        return tuple(dict.fromkeys(spellings.setdefault(label_key(x), x) for x in parts))

    strings = [_as_string(cell) for cell in cells]
    names = {string: names_in(string) for string in dict.fromkeys(strings)}
    return [names[string] for string in strings]


def distinct(rows: Iterable[Names]) -> list[str]:
    return sorted({name for names in set(rows) for name in names})


def unknown_labels(rows: Iterable[Names], labels: Iterable[str]) -> list[str]:
    """The names that are none of the labels, commonest first."""
    counts, known = Counter(name for names in rows for name in names), set(labels)
    return [name for name, _ in counts.most_common() if name not in known]


def check_gold(rows: Sequence[Names], labels: Sequence[str]) -> None:
    if unknown := unknown_labels(rows, labels):
        raise InputError(
            f"The gold labels have {listed(unknown, 8)}, and the labels do not: they are "
            f"{listed(labels)}. Correct the gold labels, or name a label after each, as in ",
            Option("labels", {unknown[0][:80]: "words that describe it"}),
            ".",
        )


def require_gold(rows: Sequence[Names]) -> None:
    if not any(rows):
        raise InputError("No text has a gold label. Fill in the right label for some of them.")


def _as_string(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, set | frozenset):
        cell = sorted(cell, key=str)
    if isinstance(cell, list | tuple | np.ndarray):
        return "\n".join(map(_as_string, cell))
    return "" if is_missing(cell) else str(cell)
