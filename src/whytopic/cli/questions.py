"""`--question-column`: a table with a row for each respondent and question."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from whytopic.io.table import Table


def by_question(table: "Table") -> "Table":
    """The table's text columns, one below the other within each row, beside its other cells."""
    import numpy as np
    import polars as pl

    from whytopic.io.columns import free_names, text_series

    questions = list(dict.fromkeys(table.text_columns))
    kept = [name for name in table.columns if name not in questions]
    added = free_names(["row", "question", "text"], kept)
    file_rows = np.repeat(table.file_rows(), len(questions))

    def batches() -> Iterator["pl.DataFrame"]:
        done = 0
        for batch in table.batches():
            rows, asked = np.divmod(np.arange(len(batch) * len(questions)), len(questions))
            answers = pl.concat([text_series(batch[name]) for name in questions])
            cells = (
                pl.Series(file_rows[done : done + len(rows)]),
                pl.Series(questions)[asked],
                answers[asked * len(batch) + rows],
            )
            columns = [*(batch[name][rows] for name in kept), *cells]
            yield pl.DataFrame(dict(zip(kept + added, columns, strict=True)))
            done += len(rows)

    source = replace(
        table.source,
        columns=kept + added,
        count=len(file_rows),
        batches=batches,
        file_rows=file_rows.tolist,
        aliases={alias: name for alias, name in table.source.aliases.items() if name in kept},
        question_column=added[1],
    )
    return type(table)(table.name, source, [added[2]], table.files)
