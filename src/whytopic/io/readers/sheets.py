"""The choice of a workbook's sheet."""

import re
from typing import Any

from whytopic.errors import InputError, Option, warn
from whytopic.io.columns import TEXT_NAMES, listed, name_key
from whytopic.io.options import ReadOptions

Rows = list[list[str]]
_ABOUT_DATA = re.compile(r"(?i)code ?(book|frame)|read ?me|legend|dictionary|instruction|^notes$")
_PROSE = re.compile(r"[^\W\d]{2} \w+ [^\W\d]{2}|[^\0-\x7f]{6}")
_TERMS = {"code", "label", "tag", "topic", "theme", "category", "variable", "field", "column"}


def choose(previews: dict[Any, Rows], options: ReadOptions, name: str) -> Any:
    """The sheet that was asked for, or the only one that may hold the texts."""
    if options.sheet is not None:
        wanted = str(options.sheet)
        suspects = (
            [sheet for sheet in previews if sheet.title == options.sheet]
            or [sheet for sheet in previews if name_key(sheet.title) == name_key(wanted)]
            or [sheet for number, sheet in enumerate(previews, 1) if str(number) == wanted]
        )
        problem = f"has no sheet {wanted!r}"
    else:
        ranks = {sheet: _rank(sheet, rows, options) for sheet, rows in previews.items()}
        suspects = [sheet for sheet in ranks if ranks[sheet] == max(ranks.values())]
        problem = "has several sheets of data"
    if len(suspects) != 1:
        parts = [x for sheet in suspects or previews for x in (", ", Option("sheet", sheet.title))]
        raise InputError(f"{name} {problem}. Choose one: ", *parts[1:], ".")
    left = [s.title for s, rows in previews.items() if s not in suspects and any(map(any, rows))]
    if left and options.sheet is None:
        taken = f"Read the sheet {suspects[0].title!r} of {name}, and left {listed(left)}. "
        warn(taken, "Choose with ", Option("sheet"), ".")
    return suspects[0]


def _rank(sheet: Any, preview: Rows, options: ReadOptions) -> tuple[int, ...]:
    """The signs of the wanted sheet, the strongest first. Size and order are no sign."""
    if not (rows := [cells for row in preview if (cells := list(filter(None, row)))]):
        return ()
    titles = max(rows[:5], key=len)
    keys = list(map(name_key, titles))
    words = {word for title in titles for word in title.lower().split()[:5]}
    is_named = not words.isdisjoint(TEXT_NAMES | {"remarks"}) or "?" in "".join(titles)
    defines_terms = keys[0] in _TERMS and (TEXT_NAMES - {"description"}).isdisjoint(keys)
    return (
        sheet.sheet_state == "visible",
        len(set(map(name_key, options.text_columns)).intersection(keys)),
        len(rows) > 1 and (is_named or len(rows) > 10 or len(titles) > 1),  # not just notes
        options.is_codebook == bool(defines_terms or _ABOUT_DATA.search(sheet.title)),
        is_named or any(_PROSE.search(cell) for row in rows[1:] for cell in row),
    )
