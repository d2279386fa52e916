"""Bounds on what a file may hold, far above real use, so that no file can exhaust memory."""

from whytopic.errors import InputError

MAX_TEXT_CHARACTERS = 100_000_000  # in one line, cell or document
MAX_COLUMNS = 16_384
MAX_NESTING = 100
MAX_JSON_CHARACTERS = 500_000_000  # a JSON document is parsed whole, unlike JSON Lines
MAX_ARCHIVE_BYTES = 4_000_000_000
# Parsed, XML takes 12 times its size. The lower bound is for a file that packs over 100 to 1.
MAX_WORD_XML_BYTES = 20_000_000, 200_000_000
MAX_PACKING_RATIO = 500  # text packs about 3 to 1; gzip's ceiling is about 1,000 to 1
RATIO_APPLIES_FROM_BYTES = 256_000_000

BATCH_ROWS = 50_000
BATCH_BYTES = 8_000_000
SAMPLE_BYTES = 25_000_000


def check_unpacked_size(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(RATIO_APPLIES_FROM_BYTES, packed * MAX_PACKING_RATIO):
        raise InputError(
            f"{name} unpacks to over {MAX_PACKING_RATIO} times its size, which real texts do not. "
            "If you trust it, pass its content as an unpacked CSV or JSON Lines file."
        )


def check_column_count(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(
            f"{name} has over {MAX_COLUMNS:,} columns. Save it with one text in each row."
        )
