"""A text file with one text on each line."""

from collections.abc import Iterator

import polars as pl

from whytopic.io.files import File
from whytopic.io.source import Source, Style, in_batches


def read(file: File) -> Source:
    def texts() -> Iterator[str]:
        return filter(None, map(str.strip, file.lines()))

    def batches() -> Iterator[pl.DataFrame]:
        for batch in in_batches(texts(), len):
            yield pl.DataFrame({"text": batch}, {"text": pl.String})

    style = Style(byte_order_mark=file.is_from_windows)
    return Source(["text"], sum(1 for _ in texts()), batches, style)
