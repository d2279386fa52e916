"""An apostrophe in front keeps a spreadsheet from running a CSV cell as a formula.

Text that already starts with an apostrophe and a formula sign gets one more, so that `unguard`
undoes `guard` exactly.
"""

import polars as pl

_FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
_SIGNED_NUMBER = r"^'*\s*[+-][$€£]?[\d.,\s]*([eE][+-]?\d+)?\s?[%$€£]?$"


def guard(cells: pl.Series) -> pl.Series:
    if cells.dtype != pl.String:
        return cells
    return ("'" + cells).zip_with(_would_run(cells), cells)


def unguard(cells: pl.Series) -> pl.Series:
    return cells.str.slice(1).zip_with(cells.str.starts_with("'") & _would_run(cells), cells)


def _would_run(cells: pl.Series) -> pl.Series:
    return cells.str.contains(_FORMULA) & ~cells.str.contains(_SIGNED_NUMBER)
