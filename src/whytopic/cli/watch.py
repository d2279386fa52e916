"""`whytopic watch`."""

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whytopic.cli.console import AsJson, print_table, printable, showing_progress
from whytopic.cli.files import InputOptions
from whytopic.cli.settings import ModelOptions, PackOptions

if TYPE_CHECKING:
    from whytopic.analysis import Drift

_CHANGED = 3  # an exit code; 1 and 2 are errors


def watch(
    source: InputOptions,
    model: Annotated[Path, typer.Option("--model", help="A classifier that was fitted and saved.")],
    pack: PackOptions,
    as_json: AsJson = False,
    check: Annotated[
        bool, typer.Option("--check", help=f"Exit with the code {_CHANGED} if anything is found.")
    ] = False,
) -> None:
    """Find the new subjects in a batch, and the labels that moved since a model was fitted."""
    import polars as pl

    from whytopic import analysis
    from whytopic.classify.classifier import Classifier

    reading, table = ModelOptions(pack.knowledge, pack.extend), source.open()
    classifier = reading.saved(model, Classifier)
    with showing_progress():
        drift = analysis.watch(classifier, table.texts(reading.sample(table)))
    sizes = (pl.col("share") * table.count()).round().cast(int)
    subjects = drift.subjects.with_columns(size=sizes).drop("rows")
    if as_json:
        print(json.dumps({"subjects": subjects.to_dicts(), "labels": drift.labels.to_dicts()}))
    else:
        _show(type(drift)(subjects, drift.labels, drift.texts))
    if check and drift:
        raise typer.Exit(_CHANGED)


def _show(drift: "Drift") -> None:
    print(f"Subjects that no label covers: {len(drift.subjects) or 'none'}.")
    for subject in drift.subjects.iter_rows(named=True):
        lines = [
            "\n{name}: about {size:,} texts ({share:.1%})".format(**subject),
            f"  Words: {', '.join(subject['words'])}",
            f"  Now sent to: {', '.join(subject['sent_to']) or 'no label'}",
            *(
                f"  - {textwrap.shorten(x[:500], 110, placeholder='…')}"
                for x in subject["examples"]
            ),
        ]
        print(printable("\n".join(lines)))
    print(f"\nLabels whose share or confidence moved: {len(drift.labels) or 'none'}.")
    if len(drift.labels):
        rows = [
            [label, moved, f"{a:.1%} to {b:.1%}", f"{c:.2f} to {d:.2f}" if c and d else ""]
            for label, moved, a, b, c, d in drift.labels.iter_rows()
        ]
        print_table(["label", "moved", "share", "mean score"], rows)
