"""Markdown tables, printed a row at a time."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from benchmarks.corpora import BROAD, NARROW, Corpus, load


def heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def corpus_heading(title: str, names: Sequence[str] = BROAD) -> None:
    heading(title, ["", *names, "mean"])


def corpus_row(
    title: str, measure: Callable[[Corpus], float], form: str = ".1f", names: Iterable[str] = BROAD
) -> None:
    figures = [measure(load(name)) for name in names]
    row(title, *(format(figure, form) for figure in [*figures, np.mean(figures)]))


def both_tables(title: str, rows: dict[str, Callable[[Corpus], float]], form: str = ".1f") -> None:
    """The same rows for the broad corpora and for the narrow ones."""
    for kind, names in (("broad", BROAD), ("narrow", NARROW)):
        corpus_heading(f"{title}: {kind} corpora", names)
        for name, measure in rows.items():
            corpus_row(name, measure, form, names)
