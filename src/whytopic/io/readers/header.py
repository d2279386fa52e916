"""Find the row of column names in a CSV file or a sheet, below any titles and notes."""

import re
from collections import Counter
from collections.abc import Sequence

from whytopic.errors import InputError, Option, warn
from whytopic.io.columns import TEXT_NAMES, free_names, listed, name_key
from whytopic.io.options import ReadOptions
from whytopic.io.readers.survey import NUMBER_OR_DATE, Cells, Header, survey_header

ROWS_TO_JUDGE = 200
_MOST_TITLE_ROWS = 30
_OTHER_NAMES = """
    id name title subject summary headline note notes details label category class type topic tag
    date time status user author source score rating complaint question reason issue query
"""
_USUAL_WORDS = TEXT_NAMES | set(_OTHER_NAMES.split())
_YEAR = re.compile(r"(19|20)\d\d")


def read_header(rows: Sequence[Cells], options: ReadOptions, name: str) -> Header:
    """The header, with a message where it has several rows, or only its place shows it."""
    given, widest = options.header_row, max(map(extent, rows), default=0)
    first = next((n for n, row in enumerate(rows) if 2 * extent(row) > widest), 0)
    start = given - 1 if given else first
    found = survey_header(rows, start, may_infer=not given)
    if found and given != 0 and not options.is_literal:
        warn(f"Rows {start + 1} to {found.last_row} of {name} were read as one header.")
        return found
    number = find_header(rows, options, name)
    titles, below = rows[number - 1] if 0 < number <= len(rows) else [], rows[number:]
    is_named = given is not None or row_naming_texts(rows, options) is not None
    if number and below and not is_named and not _is_plainly_header(titles, below):
        taken = f"Row {number} of {name} ({listed(_filled(titles), 3)}) was taken as the header. "
        warn(taken, *_remedy(number))
    return Header(number, titles)


def find_header(rows: Sequence[Cells], options: ReadOptions, table_name: str) -> int:
    """The header's row number, counted from 1, or 0 if there is none."""
    if options.header_row is not None:
        return options.header_row
    if (named := row_naming_texts(rows, options)) is not None:
        return named + 1
    filled = [index for index, row in enumerate(rows) if extent(row)]
    if not filled:
        return 0
    usual = Counter(extent(rows[index]) for index in filled).most_common(1)[0][0]
    index = next((index for index in filled if not _is_title(rows[index], usual)), filled[0])
    if index + 1 < len(rows) and _groups_columns(rows[index], rows[index + 1]):
        index += 1
    if value := _value_in(rows[index], rows[index + 1 :]):
        cause = f"Row {index + 1} of {table_name} holds {value[:40]!r}, so it may be data. "
        raise InputError(cause, *_remedy(index + 1))
    return index + 1


def _remedy(number: int) -> tuple[object, ...]:
    given, none = Option("header_row", number), Option("header_row", 0)
    return "Pass ", given, " if it is the header, or ", none, " if there is none."


def row_naming_texts(rows: Sequence[Cells], options: ReadOptions) -> int | None:
    """The index of a row that names the text column and has only titles above it."""
    wanted = set(map(name_key, options.text_columns))
    found, widest = None, 0
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        cells = _filled(row)
        if len(cells) > widest or (found is None and _follows_title_and_gap(rows, index)):
            keys = {name_key(cell) for cell in cells if len(cell) < 1000}
            is_usual = keys & TEXT_NAMES and are_names(row, most_words=6)
            is_title = len(cells) == 1 and "text" not in keys and _starts_table(rows[index + 1 :])
            if keys & wanted or (is_usual and not is_title):
                found = index
        if not _is_comment(row):
            widest = max(widest, len(cells))
    return found


def are_names(row: Cells, most_words: int = 4) -> bool:
    return not any(
        _is_number(cell) or len(cell.split(maxsplit=most_words)) > most_words
        for cell in _filled(row)
    )


def column_names(header: Header, width: int) -> tuple[list[str], dict[str, str]]:
    """A distinct name for each column, and the column that each other name stands for."""
    cells = [cell.strip() for cell in header.titles[:width]] + [""] * (width - len(header.titles))
    names = free_names(cell or f"column_{number}" for number, cell in enumerate(cells, 1))
    pairs = [pair for row in header.aliases for pair in zip(row, names, strict=False)]
    uses = Counter(alias for alias, _ in set(pairs))
    return names, {alias: name for alias, name in pairs if alias and uses[alias] == 1}


def extent(row: Cells) -> int:
    """The row's length without the empty cells at its end."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def _filled(row: Cells) -> list[str]:
    return [stripped for cell in row if (stripped := cell.strip())]


def _is_number(cell: str) -> bool:
    return bool(NUMBER_OR_DATE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def _is_comment(row: Cells) -> bool:
    return bool(row) and row[0].startswith("# ") and ":" in row[0]


def _is_title(row: Cells, usual: int) -> bool:
    return _is_comment(row) or (extent(row) < usual and 2 * len(_filled(row)) <= usual + 1)


def _follows_title_and_gap(rows: Sequence[Cells], index: int) -> bool:
    filled = [bool(extent(row)) for row in rows[: index + 2]]
    return sum(filled[:index]) == 1 and filled[index - 1 :] == [False, True, True]


def _starts_table(rows: Sequence[Cells]) -> bool:
    """Whether column names come next, as opposed to a text with commas in it."""
    first = next(filter(extent, rows), [])
    return len(_filled(first)) > 1 and are_names(first) and not any(c[:1] == " " for c in first)


def _heads_numbers(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a word stands above a column of numbers or dates, as only in a header."""
    for position, cell in enumerate(row):
        column = _filled([other[position] for other in below if position < len(other)])
        is_word = any(map(str.isalpha, cell)) and not _is_number(cell)
        if is_word and column and all(map(NUMBER_OR_DATE.fullmatch, column)):
            return True
    return False


def _groups_columns(row: Cells, below: Cells) -> bool:
    """Whether this is a row of group names, with gaps where its cells are merged."""
    return len(_filled(row)) < len(_filled(below)) and are_names(below) and "" in row[1:]


def _is_plainly_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row heads numbers, or has short names in the usual words, or a question."""
    names = [cell for cell in _filled(row) if are_names([cell], 3)]
    words = re.findall(r"[a-z]+", " ".join(names).lower())
    is_asking = any("?" in cell or cell.endswith(":") or "_" in cell for cell in _filled(row))
    return is_asking or not _USUAL_WORDS.isdisjoint(words) or _heads_numbers(row, below)


def _value_in(row: Cells, below: Sequence[Cells]) -> str | None:
    """A cell that is unlikely to be a column's name, if there is one."""
    if _filled(row) == [str(n) for n in range(len(_filled(row)))]:  # pandas numbers its columns
        return None
    if _heads_numbers(row, below):
        return None
    # A lone column has no neighbours to show that its first cell is a name.
    is_lone = extent(row) == 1 and TEXT_NAMES.isdisjoint(row[0].lower().split())
    is_plain = _is_plainly_header(row, below)
    for position, cell in enumerate(row):
        cell = cell.strip()
        most_words = 1 if is_lone or not (is_plain or cell.istitle()) else 4
        is_statement = not (are_names([cell], most_words) or "?" in cell or cell.endswith(":"))
        recurs = cell and any(other[position : position + 1] == [cell] for other in below)
        if is_statement or recurs:
            return cell
    return None
