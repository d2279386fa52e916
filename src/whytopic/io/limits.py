"""Bounds on what a file may hold, far above real use, so that no file can exhaust memory."""

import math

from whytopic.errors import InputError

MAX_TEXT_CHARACTERS = 100_000_000  # in one line, cell or document
MAX_COLUMNS = 16_384
MAX_NESTING = 100
MAX_JSON_CHARACTERS = 500_000_000  # a JSON document is parsed whole, unlike JSON Lines
# A packed file may unpack to the first size, or to that many times its own, up to the last.
GZIP = 256_000_000, 500, math.inf  # text packs about 3 to 1, and gzip at most 1,000 to 1
OFFICE = 256_000_000, 500, 4_000_000_000
WORD_XML = 20_000_000, 100, 200_000_000  # parsed, XML takes 12 times its size

BATCH_ROWS = 50_000
BATCH_BYTES = 8_000_000
SAMPLE_BYTES = 25_000_000


def check_unpacked(name: str, packed: int, unpacked: int, bounds: tuple[int, int, float]) -> None:
    least, ratio, most = bounds
    if unpacked > min(max(least, packed * ratio), most):
        raise InputError(
            f"{name} unpacks to {unpacked // 10**6:,} MB or more, which is too large for such a "
            "file. If you trust it, split it up, or save it unpacked as CSV or plain text."
        )


def check_column_count(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(
            f"{name} has over {MAX_COLUMNS:,} columns. Save it with one text in each row."
        )
