"""Survey weights, as a file has them."""

import polars as pl

from whytopic.errors import InputError

_THOUSANDS = r"^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"


def as_weights(cells: pl.Series) -> pl.Series:
    """Numbers from a column of text, which may have decimal commas. A blank weighs nothing."""
    written = cells.str.replace_all(r"[\s']", "").replace("", None)
    with_comma = written.filter(written.str.contains(",", literal=True))
    # "1,250" beside "980" or "0.8" is over a thousand, and beside "0,875" or "1" it is not.
    is_large = written.str.contains(r"\.|^\d{3}$|,.*,").any()
    comma = "" if is_large and with_comma.str.contains(_THOUSANDS).all() else "."
    numbers = written.str.replace_all(",", comma).cast(pl.Float64, strict=False)
    is_valid = (numbers.is_finite() & (numbers >= 0)).fill_null(False) | written.is_null()
    if not is_valid.all():
        raise InputError(
            f"The weight {cells.filter(~is_valid)[0]!r} is not a number of 0 or more. "
            "Check the column of weights."
        )
    return numbers.fill_null(0)
