"""`whytopic classify` and `whytopic bootstrap`."""

import random
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.added_columns import ClassifierColumns
from whytopic.cli.checking import Checks
from whytopic.cli.cluster import Cluster
from whytopic.cli.console import note, showing_progress
from whytopic.cli.examples import ANSWER, CHECKED, ExampleOptions, fit_with
from whytopic.cli.files import InputOptions, OutputOptions
from whytopic.cli.passages import Unit
from whytopic.cli.reporting import ReportFlags
from whytopic.cli.sentiment import SentimentOptions
from whytopic.cli.settings import Fit, LabelOptions, ModelFile, ModelOptions, OptionGroup, refuse
from whytopic.cli.summaries import Breakdowns, Tally, summary_line
from whytopic.errors import InputError
from whytopic.pretrained import SMALL_ENCODER

if TYPE_CHECKING:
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
    labelling: LabelOptions,
    source: InputOptions,
    destination: OutputOptions,
    unit: Unit,
    added: ClassifierColumns,
    tone: SentimentOptions,
    breakdowns: Breakdowns,
    reporting: ReportFlags,
    examples: ExampleOptions,
    to_check: RowsToCheck,
    checks: Checks,
    reading: ModelOptions,
    cluster: Cluster,
    fit: Fit = True,
    model: ModelFile = None,
) -> None:
    """Sort texts under label names."""
    from whytopic.classify.advice import accuracy_warning
    from whytopic.classify.classifier import Classifier
    from whytopic.coding import Coding

    few = {"review": to_check.review, "spot_check": to_check.spot_check}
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
    classifier = labelling.classifier(Classifier, reading, model, is_email=table.is_email)
    rows = unit.rows(table, destination, email=classifier.email)
    is_counted = any(counted.values()) or (tone.sentiment and cluster.ray is None)
    axes = unit.axes(rows, reporting.planned(rows, breakdowns, counts=is_counted))
    known = examples.read(table, classifier.codebook, rows)
    checked = checks.read(rows, classifier.codebook)
    sample = cache(partial(reading.sample, table))
    opinions = tone.opinions(table, sample, adapts=is_learning)
    sides = checks.read_sides(rows, classifier.codebook) if opinions else None
    coding = Coding(classifier, rows, added.columns(), known, bool(model), axes, checked)
    coding = replace(coding, opinions=opinions, checked_sides=sides)
    tally = Tally(coding, axes, breakdowns) if axes else None
    with cluster.writing_results(rows, destination, saves=reporting.is_wanted) as writer:
        if is_learning:
            fit_with(known, classifier, table.texts(sample()))
        if any(few.values()):
            _write_rows_to_check(writer, classifier, coding, to_check, reading)
            if tally:
                tally.add_all()
        else:
            writer.stream(coding, tally.add if tally else None)
        if tally:
            writer.sheets.update(tally.sheets())
        if destination.save:
            classifier.save(destination.save)
    note(summary_line(classifier.codebook, writer.totals) + writer.why_skipped())
    if is_learning and (warning := accuracy_warning(classifier.model)):
        note(f"{warning} --review writes the texts that are most worth labelling.")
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


def _write_rows_to_check(
    writer: "ResultWriter",
    classifier: "Classifier",
    coding: "Coding",
    to_check: RowsToCheck,
    reading: ModelOptions,
) -> None:
    """A spot check's rows are in random order, so that any first part is a fair sample too."""
    from whytopic.coding import Coding

    table, sample = coding.table, reading.sample(coding.table)
    texts = [None if text in coding.known.by_text else text for text in table.texts(sample)]
    if to_check.review:
        rows = whytopic.worth_checking(classifier, texts, to_check.review)
    else:
        rows = [row for row, why in enumerate(classifier.skip_reasons(texts)) if not why]
        rows = random.Random(reading.seed).sample(rows, min(to_check.spot_check or 0, len(rows)))
    columns = replace(coding.columns, extra=partial(_to_fill_in, classifier, to_check, coding))
    shown = Coding(classifier, table, columns, remembers=False, opinions=coding.opinions)
    writer.stream(shown, batches=[sample[rows]])


def _to_fill_in(
    classifier: "Classifier", to_check: RowsToCheck, coding: "Coding", texts: "Texts"
) -> "Added":
    import polars as pl

    from whytopic.classify.review import closest_calls
    from whytopic.results.sides import SIDES

    columns, cells = {}, pl.Series(texts)
    if to_check.review and classifier.multi_label:
        labels, proba, _ = closest_calls(classifier, cells)
        columns["in_doubt"] = pl.Series(labels.tolist(), dtype=pl.String)
        columns["in_doubt_score"] = pl.Series(proba.round(4))
    blank = pl.Series(dtype=pl.String).clear(len(cells))
    sides = [f"{CHECKED}_{side}" for side in SIDES if coding.opinions]
    return columns | dict.fromkeys([ANSWER] if to_check.review else [CHECKED, *sides], blank)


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
        whytopic.TopicClassifier, replace(reading, encoder=None), model, is_email=table.is_email
    )
    with showing_progress():
        texts = table.texts(reading.sample(table))
        if not model:
            classifier.fit(texts)
        train_student(classifier, texts, output, Training(encoder, epochs))
    note(f"Saved a transformers model in {output}.")
