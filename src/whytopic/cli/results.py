"""Stream a table through a model, to a file, a pipe or the terminal."""

import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whytopic import progress
from whytopic.cli.console import discard, note, print_table, showing_progress
from whytopic.cli.files import OutputOptions
from whytopic.errors import InputError
from whytopic.parallel import in_background, prefetched
from whytopic.text.languages import unread_counts, unread_message

if TYPE_CHECKING:
    import polars as pl

    from whytopic.coding import Coding
    from whytopic.io.table import Table
    from whytopic.results.columns import Added
    from whytopic.results.table import Results
    from whytopic.results.totals import Totals

_ROWS_SHOWN, _CHARACTERS_SHOWN = 40, 90


class ResultWriter:
    """Writes rows with their results, and counts the topics."""

    def __init__(self, table: "Table", write: "Callable[[pl.DataFrame, Added], Any] | None"):
        from whytopic.results.totals import Totals

        self.table = table
        self.totals = Totals()
        self.shown: list[dict[str, Any]] = []
        self.sheets: dict[str, pl.DataFrame] = {}  # for a workbook, after its rows
        self._write = write or self._keep_first_rows
        self._languages: tuple[str, ...] = ()

    def stream(
        self,
        coding: "Coding",
        keep: "Callable[[pl.DataFrame, Results], None] | None" = None,
        batches: "Iterable[pl.DataFrame] | None" = None,
    ) -> None:
        """Answer each batch while the next is read, and the one before is written."""
        self._languages = coding.model._pack_languages
        for batch in prefetched(self.table.batches() if batches is None else batches):
            progress.report("Assigning the texts", self.totals.rows, self.table.count())
            results = coding.results(batch, self.totals.rows)
            self._add(coding.totals(batch, results, self.totals.rows))
            self._write(batch, coding.added(batch, results))
            if keep:
                keep(batch, results)

    def _add(self, totals: "Totals") -> None:
        """Stop if most rows are in a language that the model cannot read."""
        self.totals.add(totals)
        skipped = self.totals.skipped
        unread = unread_counts(skipped).total()
        if unread and 2 * unread > self.table.count() - skipped["blank"]:
            raise InputError(unread_message(skipped, self._languages))

    def why_skipped(self) -> str:
        """Such as " (blank: 3, non-answer: 12)"."""
        ranked = sorted(self.totals.skipped.items(), key=lambda item: (-item[1], str(item[0])))
        counts = [f"{why}: {count:,}" for why, count in ranked if why]
        return f" ({', '.join(counts)})" if counts else ""

    @contextmanager
    def noting_languages(self) -> Iterator[None]:
        """One note of the rows in other languages, in place of a warning for each batch."""
        from whytopic.results.totals import without_language_warnings

        with without_language_warnings():
            yield
        if message := unread_message(self.totals.skipped, self._languages):
            note("Warning: ", message)
        if count := self.totals.unjudged:
            note(f"Warning: Only English can be judged. Texts with no sentiment: {count:,}.")

    def _keep_first_rows(self, batch: "pl.DataFrame", results: "Added") -> None:
        texts = self.table.texts(batch.head(_ROWS_SHOWN - len(self.shown)))
        for row, text in enumerate(texts):
            start = textwrap.shorten((text or "")[:500], _CHARACTERS_SHOWN, placeholder="…")
            answer = {name: cells[row] for name, cells in results.items()}
            self.shown.append(answer | {"text": start})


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
        if writer.totals.rows > len(writer.shown):
            note(f"These are the first of {writer.totals.rows:,} rows. --output FILE writes all.")
        return
    overwrite = destination.overwrite_input
    with (
        open_output(destination.output, table, overwrite_input=overwrite) as output,
        showing_progress(),
    ):

        def write(batch: "pl.DataFrame", results: "Added") -> None:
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
    note_written(writer.totals.rows, destination.output, output.names)


def note_written(rows: int, path: Path | None, columns: dict[str, str]) -> None:
    if renamed := {name: used for name, used in columns.items() if name != used}:
        ours = ", ".join(f"{name!r} is called {used!r}" for name, used in renamed.items())
        note(f"The input has columns with our names, so our {ours}.")
    if path:
        note(f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {path}.")
