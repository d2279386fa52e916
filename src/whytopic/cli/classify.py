"""`whytopic classify` and `whytopic bootstrap`."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.cluster import Cluster
from whytopic.cli.console import note, showing_progress
from whytopic.cli.examples import ANSWER, Examples, KnownLabels
from whytopic.cli.files import InputOptions, OutputOptions
from whytopic.cli.reporting import ChartOptions, ReportFlags
from whytopic.cli.results import Results
from whytopic.cli.settings import Fit, LabelOptions, ModelFile, ModelOptions, OptionGroup
from whytopic.errors import InputError
from whytopic.pretrained import SMALL_ENCODER

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicClassifier
    from whytopic.io.table import Table

_LABELS_SUMMARISED = 12


@dataclass(frozen=True)
class Detail(OptionGroup):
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
    source: InputOptions,
    labelling: LabelOptions,
    destination: OutputOptions,
    reporting: ReportFlags,
    columns: ChartOptions,
    detail: Detail,
    examples: Examples,
    reading: ModelOptions,
    cluster: Cluster,
    fit: Fit = True,
    model: ModelFile = None,
) -> None:
    """Sort texts under label names."""
    from whytopic.classify.examples import with_examples

    cluster.refuse(review=detail.review, report=reporting.report, charts=reporting.charts)
    table = cluster.open(source, destination)
    inputs = model, labelling.labels_file, *(examples.examples_from or ()), *(reading.extend or ())
    destination.check(table, reporting.report, inputs=inputs)
    is_learning = fit and not model
    _check(table, destination.output, detail, examples, is_learning)
    if (columns.time_column or columns.group_column) and not reporting.is_wanted:
        raise InputError("--time-column and --group-column chart a report. Add --report FILE.")
    axes = reporting.planned(table, columns)
    classifier = labelling.classifier(reading, model, is_email=table.is_email)
    answers = examples.read(table, classifier)
    with cluster.writing_results(table, destination, saves=reporting.is_wanted) as writer:
        batches = None
        if is_learning or detail.review:
            sample = reading.sample(table)
            if is_learning:
                classifier.fit(*with_examples(answers.by_text, table.texts(sample)))
            if detail.review:
                batches = [_rows_to_review(sample, table, classifier, answers, detail.review)]
        answer = partial(_results, table, classifier, answers, detail)
        writer.stream(writer.diagnosing(classifier, answer), batches)
        if destination.save:
            classifier.save(destination.save)
    reporting.write(classifier, table, axes, answers.of)
    note(_summary(writer.counts) + writer.why_skipped())


def _summary(counts: Counter[str | None]) -> str:
    labelled = [f"{name}: {count:,}" for name, count in counts.most_common() if name is not None]
    parts = labelled[:_LABELS_SUMMARISED]
    if len(labelled) > len(parts):
        parts.append("…")
    if counts[None]:
        parts.append(f"no label: {counts[None]:,}")
    return ", ".join(parts)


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
    answers: "KnownLabels",
    count: int,
) -> "pl.DataFrame":
    open_texts = [None if text in answers.by_text else text for text in table.texts(sample)]
    return sample[whytopic.worth_checking(classifier, open_texts, count)]


def _results(
    table: "Table",
    classifier: "TopicClassifier",
    answers: "KnownLabels",
    detail: Detail,
    batch: "pl.DataFrame",
) -> Results:
    import polars as pl

    texts = table.texts(batch)
    known = answers.of(batch, texts)
    results = classifier.result_columns(texts, top=detail.top, why=detail.why, known=known)
    if detail.review:
        results[ANSWER] = pl.Series([None] * len(texts), dtype=pl.String)
    return results


def bootstrap(
    source: InputOptions,
    labelling: LabelOptions,
    reading: ModelOptions,
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the model.")],
    encoder: Annotated[
        str, Option(help="A Hugging Face encoder's name or folder.")
    ] = SMALL_ENCODER,
    epochs: Annotated[int, Option(min=1, help="Passes over the texts.")] = 2,
    model: ModelFile = None,
) -> None:
    """Fine-tune a transformer on the classifier's confident answers."""
    from whytopic.classify.student import Training, train_student

    table = source.open()
    classifier = labelling.classifier(reading, model, is_email=table.is_email)
    with showing_progress():
        texts = table.texts(reading.sample(table))
        if not model:
            classifier.fit(texts)
        train_student(classifier, texts, output, Training(encoder, epochs))
    note(f"Saved a transformers model in {output}.")
