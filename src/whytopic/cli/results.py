"""Stream a table through a model, to a file, a pipe or the terminal."""

import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from whytopic import progress
from whytopic.cli.console import discard, note, print_table, showing_progress
from whytopic.cli.files import OutputOptions
from whytopic.errors import InputError
from whytopic.parallel import in_background, prefetched
from whytopic.text.languages import unread_counts, unread_message

if TYPE_CHECKING:
    import polars as pl

    from whytopic.estimator import TableEstimator
    from whytopic.io.table import Table

Results: TypeAlias = dict[str, Any]  # columns by name; the first is "topic"

_ROWS_SHOWN, _CHARACTERS_SHOWN = 40, 90


class ResultWriter:
    """Writes rows with their results, and counts the topics."""

    def __init__(
        self, table: "Table", write: "Callable[[pl.DataFrame, Results], Any] | None"
    ) -> None:
        self.table = table
        self.counts: Counter[Any] = Counter()
        self.skipped: Counter[str | None] = Counter()  # of the rows with no topic, by reason
        self.shown: list[dict[str, Any]] = []
        self.sheets: dict[str, pl.DataFrame] = {}  # for a workbook, after its rows
        self._write = write
        self._languages: tuple[str, ...] = ()

    def stream(
        self,
        model: "TableEstimator",
        answer: "Callable[[pl.DataFrame], Results]",
        batches: "Iterable[pl.DataFrame] | None" = None,
    ) -> None:
        """Answer each batch while the next is read, and the one before is written."""
        from whytopic.skipping import count_skipped, languages_of

        self._languages = languages_of(model)
        for batch in prefetched(self.table.batches() if batches is None else batches):
            progress.report("Assigning the texts", self.counts.total(), self.table.count())
            results = answer(batch)
            self.counts.update(_counts(results["topic"]))
            self._add_skipped(count_skipped(model, self.table, batch, results))
            if self._write:
                self._write(batch, results)
            else:
                self._keep_first_rows(batch, results)

    def _add_skipped(self, reasons: Counter[str | None]) -> None:
        """Stop if most rows are in a language that the model cannot read."""
        self.skipped.update(reasons)
        unread = unread_counts(self.skipped).total()
        if unread and 2 * unread > self.table.count() - self.skipped["blank"]:
            raise InputError(unread_message(self.skipped, self._languages))

    def why_skipped(self) -> str:
        """Such as " (blank: 3, non-answer: 12)"."""
        ranked = sorted(self.skipped.items(), key=lambda item: (-item[1], str(item[0])))
        counts = [f"{why}: {count:,}" for why, count in ranked if why]
        return f" ({', '.join(counts)})" if counts else ""

    @contextmanager
    def noting_languages(self) -> Iterator[None]:
        """One note of the rows in other languages, in place of a warning for each batch."""
        from whytopic.skipping import without_language_warnings

        with without_language_warnings():
            yield
        if message := unread_message(self.skipped, self._languages):
            note("Warning: ", message)

    def _keep_first_rows(self, batch: "pl.DataFrame", results: Results) -> None:
        texts = self.table.texts(batch.head(_ROWS_SHOWN - len(self.shown)))
        for row, text in enumerate(texts):
            start = textwrap.shorten((text or "")[:500], _CHARACTERS_SHOWN, placeholder="…")
            answer = {name: cells[row] for name, cells in results.items()}
            self.shown.append(answer | {"text": start})


def with_languages(
    model: "TableEstimator",
    table: "Table",
    answer: "Callable[[pl.DataFrame], Results]",
    batch: "pl.DataFrame",
) -> Results:
    """A batch's results, and each row's language."""
    import polars as pl

    languages = pl.Series(model.languages(table.texts(batch)), dtype=pl.String)
    return answer(batch) | {"language": languages}


@contextmanager
def writing_results(
    table: "Table", destination: OutputOptions, *, shows_rows: bool = True, saves: bool = False
) -> Iterator[ResultWriter]:
    """Opens the output and shows progress. The file appears when the block succeeds.

    A run that `saves` other files goes on when a pipe's reader, such as `head`, has left.
    """
    from whytopic.io.writing import open_output

    if destination.output is None and sys.stdout.isatty():
        writer = ResultWriter(table, None)
        with writer.noting_languages(), showing_progress():
            yield writer
        if not shows_rows:
            return
        if writer.shown:
            print_table(list(writer.shown[0]), [list(row.values()) for row in writer.shown])
        if writer.counts.total() > len(writer.shown):
            note(
                f"These are the first of {writer.counts.total():,} rows. --output FILE writes all."
            )
        return
    overwrite = destination.overwrite_input
    with (
        open_output(destination.output, table, overwrite_input=overwrite) as output,
        showing_progress(),
    ):

        def write(batch: "pl.DataFrame", results: Results) -> None:
            try:
                output.write(batch, results)
            except BrokenPipeError:
                if not (saves or destination.save):
                    raise
                discard(sys.stdout)

        # Only the main thread could be stopped by Ctrl-C while it waits for a pipe's reader.
        with nullcontext(write) if destination.is_piped else in_background(write) as send:
            writer = ResultWriter(table, send)
            with writer.noting_languages():
                yield writer
        output.sheets.update(writer.sheets)
    note_written(writer.counts.total(), destination.output, output.names)


def _counts(topics: Any) -> dict[Any, int]:
    """How many rows have each topic, in order of first appearance."""
    import polars as pl

    return dict(pl.DataFrame({"topic": topics}).group_by("topic", maintain_order=True).len().rows())


def note_written(rows: int, path: Path | None, columns: dict[str, str]) -> None:
    if renamed := {name: used for name, used in columns.items() if name != used}:
        ours = ", ".join(f"{name!r} is called {used!r}" for name, used in renamed.items())
        note(f"The input has columns with our names, so our {ours}.")
    if path:
        note(f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {path}.")
