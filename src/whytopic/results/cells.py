"""The one parser of label cells: examples, checked rows, gold labels and earlier output.

A cell holds a name, a number, several of them ("a; b", one a line, or a list), "none", or nothing.
A whole column may instead be an indicator matrix, with a 0 or 1 for each text and label.
"""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from whytopic.errors import InputError, Option
from whytopic.results.codebook import NO_TOPIC, Codebook
from whytopic.text.corpus import as_list, is_missing

Cell: TypeAlias = str | int | Iterable[str | int] | None
"""A label, several ("a; b" in a table), none of them (`[]`, or "none"), or None for unknown."""

Ids: TypeAlias = tuple[int, ...]

SEPARATOR = "; "  # between the labels of a cell that we write
NONE_OF_THESE = ("none", "none of these")

_BETWEEN_LABELS = re.compile(r"([;\r\n])")
_WHOLE_FLOAT = re.compile(r"^(-?\d+)\.0$")  # how pandas writes whole numbers beside blanks
_NAMES_LISTED = 20


class Answers(NamedTuple):
    """A column of cells, as it was read."""

    topics: list[Ids | None]  # for each row; None where the answer is not known
    form: Literal["names", "numbers", "matrix"] = "names"
    columns: Ids = ()  # the topic of each column of a matrix


def label_key(name: object) -> str:
    """What two spellings of one label share: case, outer spaces and Unicode form do not matter."""
    return _WHOLE_FLOAT.sub(r"\1", unicodedata.normalize("NFC", str(name)).casefold().strip())


def split_cell(cell: str, keys: Container[str]) -> Iterator[str]:
    """The names in a cell. A known name, whose key is in `keys`, may itself have a separator."""
    parts = _BETWEEN_LABELS.split(cell)  # names, with the separators between them
    while parts:
        sizes = (n for n in range(len(parts), 1, -2) if label_key("".join(parts[:n])) in keys)
        size = next(sizes, 1)
        name, parts = "".join(parts[:size]).strip(), parts[size + 1 :]
        if name:
            yield name


def read_answers(
    column: Any,
    codebook: Codebook,
    size: int | None = None,
    *,
    name_row: Callable[[int], str] = "Row {}".format,
    skip_others: bool = False,
    no_answer: Ids | None = None,
) -> Answers:
    """Read a column of cells, and refuse any that could be read in two ways.

    Args:
        column: The cells, or an indicator matrix.
        codebook: The labels that they may name.
        size: How many there must be.
        name_row: What an error calls a row.
        skip_others: Leave out a label that the codebook lacks, in place of refusing it.
        no_answer: What -1 and the codebook's placeholder stand for; by default, "not known".
    """
    cells, header = _cells_and_header(column)
    if size is not None and len(cells) != size:
        raise InputError(
            f"There are {size:,} texts but {len(cells):,} labels. Use None for the unknown."
        )
    distinct = dict.fromkeys(cells)
    ids = {label_key(name): id_ for id_, name in codebook.names.items()}
    if header or _is_matrix(distinct, len(codebook), hasattr(column, "shape")):
        return _read_matrix(cells, _column_ids(header, codebook, ids), name_row)
    numbers = {int(item) for cell in distinct for item in _items(cell) if _is_whole(item)}
    id_of_number = _number_ids(numbers, codebook, ids)

    def read(cell: Any) -> Ids | None:
        found: list[int] = []
        if cell is None or (isinstance(cell, str) and not cell.strip()):
            return None
        if _is_no_answer(cell, codebook, ids):
            return () if codebook.noun == "topic" else no_answer
        for item in _labels_in(cell, ids):
            if (id_ := id_of_number.get(item, ids.get(label_key(item)))) is not None:
                found.append(id_)
            elif not (skip_others or item == NO_TOPIC):
                raise _not_a_label(item, name_row(cells.index(cell)), codebook)
        return tuple(dict.fromkeys(found))

    topics = {cell: read(cell) for cell in distinct}
    is_numbers = bool(id_of_number) and all(map(_is_whole, distinct))
    return Answers(list(map(topics.__getitem__, cells)), "numbers" if is_numbers else "names")


def _cells_and_header(column: Any) -> tuple[list[Any], list[str]]:
    """Hashable cells, with each row of a matrix as a tuple; and the names of its columns."""
    header: list[Any] = []
    if len(getattr(column, "shape", ())) == 2:
        if column.shape[1] > 1:
            header = list(getattr(column, "column_names", getattr(column, "columns", ())))
        column = np.asarray(column.toarray() if hasattr(column, "toarray") else column).tolist()
    cells = as_list(column, "labels")
    if not set(map(type, cells)) <= {str, int, type(None)}:
        cells = list(map(_hashable, cells))
    is_unnamed = all(name in (at, f"column_{at}") for at, name in enumerate(header))
    return cells, [] if is_unnamed else header


def _hashable(cell: Any) -> Any:
    if isinstance(cell, Mapping):
        raise InputError(f"Expected a label or a list of labels, but got the mapping {cell!r}.")
    if isinstance(cell, set | frozenset):
        cell = sorted(cell, key=str)
    if isinstance(cell, Iterable) and not isinstance(cell, str | bytes):
        return tuple(map(_hashable, cell))
    return None if is_missing(cell) else cell.item() if isinstance(cell, np.generic) else cell


def _items(cell: Any) -> tuple[Any, ...]:
    return cell if isinstance(cell, tuple) else (cell,)


def _is_whole(item: Any) -> bool:
    return isinstance(item, Real) and float(item).is_integer()


def _is_no_answer(cell: Any, codebook: Codebook, keys: Container[str]) -> bool:
    """-1 is a topic model's answer for no topic, and scikit-learn's mark of an unlabelled row."""
    if isinstance(cell, tuple) or label_key(cell) in keys:
        return False
    return label_key(cell) in (str(NO_TOPIC), label_key(codebook.placeholder or NO_TOPIC))


def _labels_in(cell: Any, keys: Container[str]) -> Iterator[Any]:
    for item in _items(cell):
        if isinstance(item, str):
            for name in split_cell(item, keys):
                if label_key(name) in keys or label_key(name) not in NONE_OF_THESE:
                    yield name
        elif item is not None:
            yield item


def _number_ids(numbers: set[int], codebook: Codebook, ids: Mapping[str, int]) -> Mapping[int, int]:
    """The id that each number stands for. It is empty where the numbers are labels' names."""
    if codebook.codes is not None:
        return codebook.codes
    own = {id_: id_ for id_ in codebook.names}
    if codebook.noun == "topic":
        return own
    named = {number for number in numbers if str(number) in ids}
    if not (others := numbers - named - {NO_TOPIC}) or not others & own.keys():
        return {}
    if clashes := sorted(number for number in named if ids[str(number)] != number):
        raise InputError(
            f"The answer {clashes[0]} is the name of a label, but {min(others)} is not, so the "
            "numbers may be names or positions. Give every answer as a label's name."
        )
    _refuse_other_order("Numbers", codebook)
    return own


def _refuse_other_order(what: str, codebook: Codebook) -> None:
    if codebook.is_reordered:
        raise InputError(
            f"{what} follow the sorted labels ({_listed(codebook)}), but the labels were given in "
            "another order, so they are ambiguous. Give the answers by name, or give ",
            Option("labels"),
            " sorted and the answers in that order.",
        )


def _is_matrix(cells: Iterable[Any], width: int, is_array: bool) -> bool:
    """Whether the cells are rows of 0 and 1, and not lists of ids."""
    rows = [cell for cell in cells if cell is not None]
    if not rows or not all(isinstance(row, tuple) and len(row) == len(rows[0]) for row in rows):
        return False
    values = {value for row in rows for value in row}
    if not values <= {0, 1, NO_TOPIC, None} or not values & {0, 1}:
        return False
    if len(rows[0]) == 1:  # one column may hold ids, unless there is only one label
        return width == 1 and (is_array or 1 in values)
    return True


def _column_ids(header: Sequence[str], codebook: Codebook, ids: Mapping[str, int]) -> Ids:
    if not header:
        if codebook.codes is not None:
            return tuple(codebook.codes.values())
        _refuse_other_order("Columns without names", codebook)
        return tuple(codebook.names)
    for name in header:
        if label_key(name) not in ids:
            raise InputError(
                f"The column {name!r} is not one of the labels: {_listed(codebook)}. Give one "
                "column of answers, or a column of 0 and 1 for each label."
            )
    columns = tuple(ids[label_key(name)] for name in header)
    if sorted(columns) != sorted(codebook.names):
        raise InputError(f"Give one column of 0 and 1 for each label: {_listed(codebook)}.")
    return columns


def _read_matrix(cells: list[Any], columns: Ids, name_row: Callable[[int], str]) -> Answers:
    def read(row: tuple[Any, ...] | None) -> Ids | None:
        if row is None or set(row) <= {None, NO_TOPIC}:
            return None
        if len(row) != len(columns) or not set(row) <= {0, 1}:
            raise InputError(
                f"{name_row(cells.index(row))} has {list(row[:_NAMES_LISTED])}. Give a 0 or a 1 "
                f"for each of the {len(columns):,} labels, or leave the whole row out as None."
            )
        return tuple(id_ for id_, applies in zip(columns, row, strict=True) if applies)

    topics = {row: read(row) for row in dict.fromkeys(cells)}
    return Answers(list(map(topics.__getitem__, cells)), "matrix", columns)


def _not_a_label(item: object, row: str, codebook: Codebook) -> InputError:
    return InputError(
        f"{row} has the {codebook.noun} {item!r}, which is not one of: {_listed(codebook)}. "
        f"Correct it{', or add it to the labels' * (codebook.noun == 'label')}."
    )


def _listed(codebook: Codebook) -> str:
    return ", ".join(list(codebook.names.values())[:_NAMES_LISTED])
