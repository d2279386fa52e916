"""Parsing of a user's `term, relation, term` triples, from a table or from Python."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from whytopic.errors import InputError
from whytopic.knowledge.relations import RELATIONS, relation_id

Edges: TypeAlias = str | os.PathLike[str] | Iterable[Sequence[str]]

_RELATION_HEADINGS = {"relation", "relations", "relationship", "rel", "predicate", "type", "link"}


class Triple(NamedTuple):
    start: str
    relation: str
    end: str


def read_triples(edges: Edges) -> list[Triple]:
    """Read and validate triples. A table may have a header, and notes in further columns."""
    if isinstance(edges, str | os.PathLike):
        name, rows = os.fspath(edges), _table_rows(Path(edges))
    else:
        name, rows = "the edges", list(edges)
    triples = []
    for number, row in enumerate(rows, 1):
        try:
            triples.append(_triple(row))
        except InputError as error:
            if triples or not _is_header(row):
                raise InputError(f"Row {number} of {name}: ", error) from None
    if not triples:
        raise InputError(f"There is no edge in {name}. Write one a row: Zorblax, IsA, antibiotic")
    return triples


def _table_rows(path: Path) -> list[Sequence[str]]:
    from whytopic.io.options import TABLE_FORMATS, extension_of
    from whytopic.io.reading import ReadOptions, open_table

    kind = TABLE_FORMATS.get(extension_of(path))
    table = open_table(path, ReadOptions(header_row=0, format=None if kind else "csv"))
    frame = table.read()
    columns = (table.strings(frame, column) for column in table.columns)
    return [[cell or "" for cell in row] for row in zip(*columns, strict=True) if any(row)]


def _triple(row: Sequence[str]) -> Triple:
    cells = list(row)[:3] if isinstance(row, Iterable) and not isinstance(row, str) else [row]
    if len(cells) < 3 or not all(isinstance(cell, str) and _has_word(cell) for cell in cells):
        raise InputError(
            f"{cells} is not a term, a relation and a term. Write it as: Zorblax, IsA, antibiotic"
        )
    start, relation, end = cells
    return Triple(_spelling(start), RELATIONS[relation_id(relation.strip())].name, _spelling(end))


def _is_header(row: Sequence[str]) -> bool:
    is_row = isinstance(row, Sequence) and len(row) > 2
    return is_row and str(row[1]).strip().casefold() in _RELATION_HEADINGS


def _has_word(cell: str) -> bool:
    return any(map(str.isalnum, cell))


def _spelling(term: str) -> str:
    return unicodedata.normalize("NFC", " ".join(term.lower().replace("_", " ").split()))
