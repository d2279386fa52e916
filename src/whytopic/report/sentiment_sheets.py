"""A file's praise and complaints, as the terminal and a workbook have them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import polars as pl

from whytopic.opinion.quotes import quote_sheets, quote_table
from whytopic.report.gathered import Gathered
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
        said = quote_sheets(
            gathered.model, self.counts, gathered.sample, gathered.texts, self._places
        )
        return self.counts.sheets() | said

    def quotes(self) -> pl.DataFrame:
        model, texts = self.gathered.model, list(self.gathered.texts.values())
        return quote_table(model, self.gathered.sample, texts, self._places)

    @cached_property
    def _places(self) -> pl.DataFrame:
        """The sampled texts' rows as a spreadsheet numbers them, and their ids."""
        gathered = self.gathered
        assert gathered.file_rows
        rows = gathered.file_rows()
        ids = {"id": list(gathered.ids.values())} if gathered.ids else {}
        return pl.DataFrame({"row": [rows[row] for row in gathered.texts]} | ids)
