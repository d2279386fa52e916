"""Labels from a file: a plain list, ZeSTE's tab-separated mapping, or a table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from xml.etree import ElementTree

from whytopic.classify.labels import Label
from whytopic.errors import InputError
from whytopic.io.options import ReadOptions
from whytopic.io.reading import open_table

_COLUMNS = {
    "name": ("label", "name", "topic", "category", "tag", "theme", "code name", "code", "path"),
    "words": ("words", "keywords", "about"),
    "description": ("description", "definition"),
    "parent": ("parent", "broader", "parent_id"),
    "id": ("id", "qcode", "code", "uri"),
    "retired": ("retired",),
}


def read_labels(path: str | PathLike[str]) -> list[Label]:
    """The labels in a file of any format that whytopic reads.

    A table has a column `label`, `name`, `tag` or `code`, and may have `words` (used in place of
    the name), `description` (used beside it), `parent` (a name, or an `id`) and `retired`. Without
    such a header, each line is a name, and perhaps a tab and its words. A `.qdc` file is a REFI-QDA
    codebook.

    Args:
        path: The file.

    Returns:
        Its labels, for `TopicClassifier` or `TopicModel`.

    Raises:
        InputError: The file cannot be read, or has no column of names.
    """
    path = Path(path)
    if path.suffix.lower() == ".qdc":
        return _labels(codes := _refi_codes(path), codes)
    is_plain = path.suffix.lower() in (".txt", ".tsv", "")
    options = (
        ReadOptions(format="tsv", delimiter="\t") if is_plain else ReadOptions(is_codebook=True)
    )
    table = open_table(path, replace(options, header_row=1))
    present = {column.strip().casefold(): column for column in table.columns}
    columns = {
        role: next((present[name] for name in names if name in present), None)
        for role, names in _COLUMNS.items()
    }
    if columns["id"] == columns["name"]:
        columns["id"] = None
    if columns["name"] is None:
        if not is_plain and len(table.columns) > 1:
            raise InputError(f"{path} has no column of label names. Call it `label`.")
        table = open_table(path, replace(options, header_row=0))
        columns = dict(zip(("name", "words"), table.columns, strict=False))
    frame = table.read()
    cells = {role: table.strings(frame, column) for role, column in columns.items() if column}
    rows = [_filled(cells, values) for values in zip(*cells.values(), strict=True)]
    kept = [row for row in rows if row.get("retired", "no").casefold() in ("no", "false", "0")]
    return _labels([row for row in kept if "name" in row], rows)


def _refi_codes(path: Path) -> list[dict[str, str]]:
    try:
        codebook = ElementTree.parse(path.expanduser())
    except (OSError, ElementTree.ParseError) as error:
        raise InputError(f"Cannot read the codebook {path} ({error}). Export it again.") from error
    codes = [code for code in codebook.iterfind(".//{*}Code") if code.get("name")]
    parents = {child: code.get("name") for code in codes for child in code}
    cells = (
        (code.get("name"), code.findtext("{*}Description"), parents.get(code)) for code in codes
    )
    return [_filled(("name", "description", "parent"), row) for row in cells]


def _filled(roles: Iterable[str], cells: Iterable[str | None]) -> dict[str, str]:
    stripped = ((cell or "").strip() for cell in cells)
    return {role: cell for role, cell in zip(roles, stripped, strict=True) if cell}


def _labels(rows: list[dict[str, str]], with_retired: list[dict[str, str]]) -> list[Label]:
    uses = Counter(row["name"].casefold() for row in rows)
    names = [  # branches of a tree may share a name, which the id then tells apart
        f"{row['name']} ({row['id']})"
        if uses[row["name"].casefold()] > 1 and "id" in row
        else row["name"]
        for row in rows
    ]
    name_of: dict[str | None, str | None] = {row.get("id"): None for row in with_retired}
    name_of |= {row["id"]: name for row, name in zip(rows, names, strict=True) if "id" in row}
    labels = []
    for row, name in zip(rows, names, strict=True):
        words = row.get("words", "").replace("_", " ")
        if not words and ("description" in row or name != row["name"]):  # an id is no word
            words = row["name"]
        about = [words, row.get("description", "")]
        parent = row.get("parent")
        labels.append(Label.described(name, about, name_of.get(parent, parent)))
    return labels
