"""JSON Lines, and JSON documents in the usual shapes. The content tells which it is."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from whytopic.errors import InputError, Option
from whytopic.io import limits
from whytopic.io.columns import TEXT_NAMES, free_names, listed, name_key
from whytopic.io.files import File, reporting_damage
from whytopic.io.readers import records
from whytopic.io.readers.records import Record
from whytopic.io.table import Source, in_batches

_DECODER = json.JSONDecoder(strict=False)  # a raw tab or line break in a text is unambiguous
_MEMORY_PER_CHARACTER = 2


def read(file: File, expect_lines: bool) -> Source:
    if _has_a_value_per_line(file, expect_lines):
        return records.read(lambda: _line_batches(file), file.name)
    text = file.text(limits.MAX_JSON_CHARACTERS, "Save it as JSON Lines, which has no limit")
    document = _parse(text, file.name) if text.strip() else []
    return records.read(records.Spool(map(_record, _rows_in(document, file.name))), file.name)


def _has_a_value_per_line(file: File, expected: bool) -> bool:
    lines = file.lines(limits.MAX_JSON_CHARACTERS)
    first = list(islice(filter(str.strip, lines), 2))
    try:
        value = _DECODER.decode(first[0])
    except (IndexError, ValueError, RecursionError):
        return False
    return len(first) == 2 or (expected and not isinstance(value, list))


def _line_batches(file: File) -> Iterator[list[Record]]:
    lines = (pair for pair in enumerate(file.lines()) if not pair[1].isspace())
    for batch in in_batches(lines, lambda pair: len(pair[1]) * _MEMORY_PER_CHARACTER):
        yield [_record(_parse(line.rstrip(), file.name, above)) for above, line in batch]


def _parse(text: str, name: str, lines_above: int = 0) -> Any:
    most = limits.MAX_NESTING
    try:
        value = _DECODER.decode(text)
        if text.count("[") + text.count("{") <= most or _is_shallow(value, most):
            return value
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 15, 0) : error.pos + 15]
        place = f"Line {lines_above + error.lineno} of {name}"
        cause = f"{place} is not valid JSON ({error.msg}: column {error.colno}, near {near!r}). "
        raise InputError(cause, "Correct it, or pass ", Option("format"), ".") from error
    except ValueError as error:
        raise InputError(f"{name} has a number of thousands of digits. Quote it.") from error
    except RecursionError:
        pass
    raise InputError(f"{name} nests values over {most} deep. Flatten them.")


def _is_shallow(value: Any, room: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    children = value.values() if isinstance(value, dict) else value
    return room > 0 and all(_is_shallow(child, room - 1) for child in children)


def _record(row: Any) -> Record:
    if type(row) is dict:
        return row
    if type(row) is list:
        return {f"column_{number}": cell for number, cell in enumerate(row, 1)}
    return {"text": row}


def _rows_in(document: Any, name: str) -> list[Any]:
    """The rows of a list, of a list inside an API's envelope, or of what pandas writes."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if {"columns", "data"} <= document.keys() <= {"columns", "data", "index"}:
        with reporting_damage(name, "a table whose data match its columns"):
            names, rows = list(map(str, document["columns"])), document["data"]
            return [r if isinstance(r, dict) else dict(zip(names, r, strict=True)) for r in rows]
    if not document or any(_names_a_text(key, value) for key, value in document.items()):
        return [document]
    values = list(document.values())
    if _all_are(list, values) and len(set(map(len, values))) == 1 and not _tables_in(document):
        return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
    if _all_are(dict, values) and all(key.isdigit() for column in values for key in column):
        indexes = dict.fromkeys(index for column in values for index in column)
        return [{key: document[key].get(index) for key in document} for index in indexes]
    if _all_are(dict, values) and any(_names_a_text(*item) for item in values[0].items()):
        return _keyed_rows(document)
    if _all_are(str, values) and all(any(map(str.isdigit, key)) for key in document):
        return [{"key": key, "text": text} for key, text in document.items()]
    tables = _tables_in(document) or {k: v for k, v in document.items() if isinstance(v, list)}
    if len(tables) > 1:
        raise InputError(
            f"{name} holds several lists: {listed(tables)}. Save the one with the texts by itself."
        )
    if tables:
        return next(iter(tables.values()))
    if _all_are(dict, values):
        return _keyed_rows(document)
    return [document]


def _keyed_rows(document: Record) -> list[Record]:
    (column,) = free_names(["key"], {name for row in document.values() for name in row})
    return [{column: key, **row} for key, row in document.items()]


def _tables_in(document: Record, prefix: str = "") -> dict[str, list[Any]]:
    """The lists of objects at any depth, by their paths."""
    tables = {}
    for key, value in document.items():
        if isinstance(value, list) and value and _all_are(dict, value):
            tables[prefix + key] = value
        elif isinstance(value, dict) and key != "schema":  # which only describes the columns
            tables.update(_tables_in(value, f"{prefix}{key}."))
    return tables


def _names_a_text(key: str, value: Any) -> bool:
    # An envelope often has a "message" or a "description" of its own.
    return isinstance(value, str) and name_key(key) in TEXT_NAMES - {"message", "description"}


def _all_are(kind: type, values: list[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)
