"""A file's praise and complaints, as the terminal and a workbook have them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from whytopic.opinion.quotes import quote_sheets
from whytopic.report.gathered import Gathered
from whytopic.results.sample import Rows
from whytopic.results.sentiment_counts import SentimentCounts
from whytopic.results.summary import Summary


@dataclass(frozen=True)
class SentimentSheets:
    """A file's counts of praise and complaints, and quotes from the sample of its texts."""

    gathered: Gathered
    counts: SentimentCounts

    @classmethod
    def of(cls, gathered: Gathered, summary: Summary) -> Self:
        return cls(gathered, SentimentCounts(summary.results, summary.axes))

    def sheets(self) -> dict[str, pl.DataFrame]:
        gathered = self.gathered
        assert gathered.file_rows
        where = places(gathered.sampled, gathered.file_rows())
        said = quote_sheets(gathered.model, self.counts, gathered.sample, gathered.texts, where)
        return self.counts.sheets() | said


def places(sample: Rows, file_rows: Sequence[int]) -> pl.DataFrame:
    """The sampled texts' rows as a spreadsheet numbers them, and their ids."""
    ids = {} if sample.ids is None else {"id": sample.ids}
    return pl.DataFrame({"row": [file_rows[row] for row in sample.numbers.tolist()]} | ids)
