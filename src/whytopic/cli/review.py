"""The files of a few rows for a person to look at: --review, --spot-check and --doubtful."""

import random
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.examples import ANSWER, CHECKED, DRAWN, ExampleOptions
from whytopic.cli.settings import ModelOptions, OptionGroup, refuse
from whytopic.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from whytopic.classify.classifier import Classifier
    from whytopic.cli.results import ResultWriter
    from whytopic.coding import Coding
    from whytopic.io.table import Table
    from whytopic.results.columns import Added
    from whytopic.text.corpus import Texts


@dataclass(frozen=True)
class RowsToCheck(OptionGroup, panel="Your own answers"):
    review: Annotated[
        int | None,
        Option(min=1, help="To teach it: write the N rows that teach most, for --examples-from."),
    ] = None
    spot_check: Annotated[
        int | None,
        Option(min=1, help="To measure it: write N rows drawn at random, for --checked-from."),
    ] = None
    doubtful: Annotated[
        bool,
        Option("--doubtful", help="Write only the rows whose --examples code is probably wrong."),
    ] = False

    def check(self, table: "Table", output: Path | None, examples: ExampleOptions) -> None:
        if len(flags := [name.replace("_", "-") for name, x in vars(self).items() if x]) > 1:
            raise InputError(
                f"--{flags[0]} and --{flags[1]} each write a file of their own. Give one."
            )
        if output and table.is_read_from(output):
            refuse("{flag} writes only some rows. Give --output a new name.", **vars(self))
        if self.doubtful and not (examples.examples or examples.examples_from):
            raise InputError("--doubtful needs the codes. Name their column with --examples.")

    def write(
        self,
        writer: "ResultWriter",
        classifier: "Classifier",
        coding: "Coding",
        reading: ModelOptions,
    ) -> None:
        """A spot check's rows are in random order, so that any first part is a fair sample too."""
        from whytopic.coding import Coding

        if self.doubtful:
            _write_doubtful(writer, classifier, coding)
            return
        table, known, sample = coding.table, coding.known.by_text, reading.sample(coding.table)
        texts = table.texts(sample)
        if self.review:  # it is told of the answers that are not in the sample too
            absent = known.keys() - set(texts)
            rows = whytopic.worth_checking(classifier, [*texts, *sorted(absent)], self.review)
            rows = [row for row in rows if row < len(texts)]
        else:
            texts = [None if text in known else text for text in texts]
            rows = [row for row, why in enumerate(classifier.skip_reasons(texts)) if not why]
            rows = random.Random(reading.seed).sample(rows, min(self.spot_check or 0, len(rows)))
        columns = replace(coding.columns, extra=partial(self._to_fill_in, classifier, coding))
        shown = Coding(classifier, table, columns, remembers=False, opinions=coding.opinions)
        writer.stream(shown, batches=[sample[rows]])

    def _to_fill_in(self, classifier: "Classifier", coding: "Coding", texts: "Texts") -> "Added":
        import polars as pl

        from whytopic.classify.review import closest_calls
        from whytopic.results.sides import SIDES

        columns, cells = {}, pl.Series(texts)
        if self.review and classifier.multi_label:
            labels, proba, _ = closest_calls(classifier, cells)
            columns["in_doubt"] = pl.Series(labels.tolist(), dtype=pl.String)
            columns["in_doubt_score"] = pl.Series(proba.round(4))
        if self.spot_check:
            columns[DRAWN] = pl.Series(["at random"] * len(cells), dtype=pl.String)
        blank = pl.Series(dtype=pl.String).clear(len(cells))
        sides = [f"{CHECKED}_{side}" for side in SIDES if coding.opinions]
        return columns | dict.fromkeys([ANSWER] if self.review else [CHECKED, *sides], blank)


def _write_doubtful(writer: "ResultWriter", classifier: "Classifier", coding: "Coding") -> None:
    """Each row keeps its code as `topic`. The model's own choice stands beside it."""
    import polars as pl

    from whytopic.coding import Coding
    from whytopic.results.known import Given, KnownAnswers

    table, names = coding.table, classifier.topic_names
    texts = [text for batch in table.batches() for text in table.texts(batch)]
    given = coding.known.of(texts)
    codes = [
        [names[x] for x in given[row].topics] if row in given else None for row in range(len(texts))
    ]
    doubts = whytopic.doubtful_codes(classifier, texts, codes)
    added = doubts.select(pl.col("row") + 1, "suggested", pl.col("doubt").round(4)).to_dict()
    known: dict[int, Given] = {at: given[row] for at, row in enumerate(doubts["row"])}
    columns = replace(coding.columns, extra=lambda _: added)
    shown = Coding(classifier, table, columns, KnownAnswers(by_row=known), remembers=False)
    writer.stream(shown, batches=[_rows_of(table, doubts["row"])])


def _rows_of(table: "Table", rows: "pl.Series") -> "pl.DataFrame":
    """These rows of a table, in this order."""
    import polars as pl

    parts, start, in_order = [], 0, rows.sort()
    for batch in table.batches():
        is_here = in_order.is_between(start, start + len(batch), closed="left")
        parts.append(batch[in_order.filter(is_here) - start])
        start += len(batch)
    return pl.concat(parts)[in_order.search_sorted(rows)]
