"""`whytopic classify`."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.cluster import Cluster
from whytopic.cli.console import note
from whytopic.cli.examples import Examples
from whytopic.cli.files import Destination, Source
from whytopic.cli.groups import Group
from whytopic.cli.reporting import Columns, Reporting
from whytopic.cli.results import Results
from whytopic.cli.settings import Labelling, ModelFile, Reading
from whytopic.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicClassifier
    from whytopic.cli.examples import Answers
    from whytopic.io.table import Table

_LABELS_SUMMARISED = 12


@dataclass(frozen=True)
class Detail(Group):
    why: Annotated[
        bool, Option("--why", help="Add each row's strongest words and its runner-up.")
    ] = False
    top: Annotated[int, Option(min=1, max=100, help="Give this many labels for each row.")] = 1
    review: Annotated[
        int | None,
        Option(
            min=1,
            help="Write only this many rows, those most worth checking, with a column to fill in.",
        ),
    ] = None


def classify(
    source: Source,
    labelling: Labelling,
    destination: Destination,
    reporting: Reporting,
    columns: Columns,
    detail: Detail,
    examples: Examples,
    reading: Reading,
    cluster: Cluster,
    fit: Annotated[bool, Option(help="Learn from the file's own texts first.")] = True,
    model: ModelFile = None,
) -> None:
    """Sort texts under label names."""
    from whytopic.learning.sample import SAMPLE_SIZE

    cluster.refuse(review=detail.review, report=reporting.report, charts=reporting.charts)
    table = cluster.open(source, destination)
    destination.check(
        table, reporting.report, inputs=(model, labelling.labels_file, examples.examples_from)
    )
    _check(table, destination.output, detail, examples, is_learning=fit and not model)
    if (columns.time_column or columns.group_column) and not reporting.is_wanted:
        raise InputError("--time-column and --group-column chart a report. Add --report FILE.")
    axes = reporting.planned(table, columns)
    classifier = labelling.classifier(reading, model, is_email=table.is_email)
    answers = examples.read(table, classifier)
    with cluster.writing_results(table, destination) as writer:
        sample = (
            table.sample(SAMPLE_SIZE, reading.seed)
            if detail.review or (fit and not model)
            else None
        )
        if fit and not model and sample is not None:
            classifier.fit(*answers.beside(table.texts(sample)))
        batches = None
        if detail.review and sample is not None:
            batches = [_rows_to_review(sample, table, classifier, answers, detail.review)]
        writer.stream(partial(_results, table, classifier, answers, detail), batches)
        if destination.save:
            classifier.save(destination.save)
    reporting.write(classifier, table, axes, answers.of)
    unlabelled = writer.counts.pop(None, 0)
    commonest = writer.counts.most_common(_LABELS_SUMMARISED)
    summary = [f"{name}: {count:,}" for name, count in commonest]
    summary += ["…"] * (len(writer.counts) > len(commonest)) + [f"no label: {unlabelled:,}"] * (
        unlabelled > 0
    )
    note(", ".join(summary))


def _check(
    table: "Table", output: Path | None, detail: Detail, examples: Examples, is_learning: bool
) -> None:
    if detail.review and output and table.is_read_from(output):
        raise InputError("--review writes only some rows. Give --output a new name.")
    if (examples.examples or examples.examples_from) and not is_learning:
        raise InputError("--examples needs a fit. Leave out --no-fit and --model.")


def _rows_to_review(
    sample: "pl.DataFrame",
    table: "Table",
    classifier: "TopicClassifier",
    answers: "Answers",
    count: int,
) -> "pl.DataFrame":
    open_texts = [None if text in answers.by_text else text for text in table.texts(sample)]
    return sample[whytopic.worth_checking(classifier, open_texts, count)]


def _results(
    table: "Table",
    classifier: "TopicClassifier",
    answers: "Answers",
    detail: Detail,
    batch: "pl.DataFrame",
) -> Results:
    import polars as pl

    from whytopic.classify.columns import label_columns

    texts = table.texts(batch)
    known = answers.of(batch, texts)
    results = label_columns(classifier, texts, top=detail.top, why=detail.why, known=known)
    if detail.review:
        results["answer"] = pl.Series([None] * len(texts), dtype=pl.String)
    return results
