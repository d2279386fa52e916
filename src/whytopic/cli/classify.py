"""`whytopic classify` and `whytopic bootstrap`."""

import random
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.checking import Checks
from whytopic.cli.cluster import Cluster
from whytopic.cli.console import note, showing_progress
from whytopic.cli.examples import ANSWER, CHECKED, ExampleOptions, KnownLabels
from whytopic.cli.files import InputOptions, OutputOptions
from whytopic.cli.passages import Unit
from whytopic.cli.reporting import ReportFlags
from whytopic.cli.results import Results, with_languages
from whytopic.cli.settings import Fit, LabelOptions, ModelFile, ModelOptions, OptionGroup, refuse
from whytopic.cli.summaries import Breakdowns, Tally, summary_line
from whytopic.errors import InputError
from whytopic.pretrained import SMALL_ENCODER

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicClassifier
    from whytopic.io.table import Table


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
    spot_check: Annotated[
        int | None,
        Option(min=1, help="Write only this many rows, drawn at random, for --checked-from."),
    ] = None


def classify(
    source: InputOptions,
    labelling: LabelOptions,
    destination: OutputOptions,
    reporting: ReportFlags,
    breakdowns: Breakdowns,
    unit: Unit,
    detail: Detail,
    examples: ExampleOptions,
    checks: Checks,
    reading: ModelOptions,
    cluster: Cluster,
    fit: Fit = True,
    model: ModelFile = None,
) -> None:
    """Sort texts under label names."""
    from whytopic.classify.examples import with_examples

    few = {"review": detail.review, "spot_check": detail.spot_check}
    counted = breakdowns.wanted | vars(checks)
    cluster.refuse(report=reporting.report, charts=reporting.charts, **few, **counted, **vars(unit))
    if unit.passages and checks.checked and not checks.checked_from:
        raise InputError("--checked has labels for whole texts. Check passages with --spot-check.")
    table = cluster.open(source, destination)
    inputs = model, labelling.labels_file, *(examples.examples_from or ()), *(reading.extend or ())
    destination.check(table, reporting.report, inputs=(*inputs, checks.checked_from))
    is_learning = fit and not model
    if not fit:
        refuse("--encoder teaches a fit. Leave out {flag} or --no-fit.", encoder=reading.encoder)
    _check(table, destination.output, few, examples, is_learning)
    classifier = labelling.classifier(reading, model, is_email=table.is_email)
    rows = unit.rows(table, destination, email=classifier.email)
    axes = unit.axes(rows, reporting.planned(rows, breakdowns, counts=any(counted.values())))
    answers, checked = examples.read(table, classifier, rows), checks.read(rows, classifier)
    with cluster.writing_results(rows, destination, saves=reporting.is_wanted) as writer:
        batches = None
        if is_learning:
            classifier.fit(*with_examples(answers.by_text, table.texts(reading.sample(table))))
        if any(few.values()):
            sample = reading.sample(rows)
            texts = [None if text in answers.by_text else text for text in rows.texts(sample)]
            batches = [sample[_rows_to_check(classifier, texts, detail, reading.seed)]]
        answer = partial(_results, rows, classifier, answers, detail)
        if destination.language_column:
            answer = partial(with_languages, classifier, rows, answer)
        writer.stream(classifier, breakdowns.with_label_columns(classifier, answer), batches)
        if tally := axes and Tally(classifier, rows, axes, breakdowns, answers.of, checked):
            writer.sheets.update(tally.sheets())
        if destination.save:
            classifier.save(destination.save)
    note(summary_line(classifier, writer.counts) + writer.why_skipped())
    if tally:
        tally.show(with_counts=True, stderr=destination.is_piped)
        reporting.write(tally)


def _check(
    table: "Table",
    output: Path | None,
    few: dict[str, int | None],
    examples: ExampleOptions,
    is_learning: bool,
) -> None:
    if all(few.values()):
        raise InputError("--review and --spot-check each write a file of their own. Give one.")
    if output and table.is_read_from(output):
        refuse("{flag} writes only some rows. Give --output a new name.", **few)
    if (examples.examples or examples.examples_from) and not is_learning:
        raise InputError("--examples needs a fit. Leave out --no-fit and --model.")


def _rows_to_check(
    classifier: "TopicClassifier", texts: list[str | None], detail: Detail, seed: int
) -> list[int]:
    """A spot check's rows are in random order, so that any first part is a fair sample too."""
    if detail.review:
        return whytopic.worth_checking(classifier, texts, detail.review)
    rows = [row for row, text in enumerate(texts) if text and text.strip()]
    return random.Random(seed).sample(rows, min(detail.spot_check or 0, len(rows)))


def _results(
    table: "Table",
    classifier: "TopicClassifier",
    answers: "KnownLabels",
    detail: Detail,
    batch: "pl.DataFrame",
) -> Results:
    import polars as pl

    texts = table.text_series(batch)
    known = answers.of(batch, texts)
    results = classifier.result_columns(texts, top=detail.top, why=detail.why, known=known)
    if detail.review and classifier.multi_label:
        from whytopic.classify.review import closest_calls

        labels, proba, _ = closest_calls(classifier, texts)
        results["in_doubt"] = pl.Series(labels.tolist(), dtype=pl.String)
        results["in_doubt_score"] = pl.Series(proba.round(4))
    if detail.review or detail.spot_check:
        blank = pl.Series([None] * len(texts), dtype=pl.String)
        results[ANSWER if detail.review else CHECKED] = blank
    return results


def bootstrap(
    source: InputOptions,
    labelling: LabelOptions,
    reading: ModelOptions,
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the model.")],
    epochs: Annotated[int, Option(min=1, help="Passes over the texts.")] = 2,
    model: ModelFile = None,
) -> None:
    """Fine-tune a transformer, MiniLM or the --encoder, on the classifier's confident answers."""
    from whytopic.classify.student import Training, train_student

    table, encoder = source.open(), reading.encoder or SMALL_ENCODER
    classifier = labelling.classifier(
        replace(reading, encoder=None), model, is_email=table.is_email
    )
    with showing_progress():
        texts = table.texts(reading.sample(table))
        if not model:
            classifier.fit(texts)
        train_student(classifier, texts, output, Training(encoder, epochs))
    note(f"Saved a transformers model in {output}.")
