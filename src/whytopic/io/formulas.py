"""An apostrophe in front keeps a spreadsheet from running a CSV cell as a formula.

Text that already starts with an apostrophe and a formula sign gets one more, so that `unguard`
undoes `guard` exactly.
"""

import polars as pl

_FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
_SIGNED_NUMBER = r"^'*\s*[+-][$€£]?[\d.,\s]*([eE][+-]?\d+)?\s?[%$€£]?$"


def guard(cells: pl.Expr) -> pl.Expr:
    return pl.when(_would_run(cells)).then("'" + cells).otherwise(cells).name.keep()


def unguard(cells: pl.Expr) -> pl.Expr:
    guarded = cells.str.starts_with("'") & _would_run(cells)
    return pl.when(guarded).then(cells.str.slice(1)).otherwise(cells).name.keep()


def _would_run(cells: pl.Expr) -> pl.Expr:
    return cells.str.contains(_FORMULA) & ~cells.str.contains(_SIGNED_NUMBER)
