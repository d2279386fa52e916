"""`whytopic classify` and `whytopic bootstrap`."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.added_columns import ClassifierColumns
from whytopic.cli.checking import Checks
from whytopic.cli.cluster import Cluster
from whytopic.cli.console import note, showing_progress
from whytopic.cli.examples import ExampleOptions, with_known
from whytopic.cli.files import InputOptions, OutputOptions
from whytopic.cli.llm import DEFAULT_BUDGET, Budget, LlmOptions, note_asked
from whytopic.cli.passages import Unit
from whytopic.cli.reporting import ReportFlags
from whytopic.cli.review import RowsToCheck
from whytopic.cli.sentiment import SentimentOptions
from whytopic.cli.settings import Fit, LabelOptions, ModelFile, ModelOptions, refuse
from whytopic.cli.summaries import Breakdowns, Tally, show_counted, summary_line
from whytopic.errors import InputError
from whytopic.pretrained import SMALL_ENCODER

if TYPE_CHECKING:
    from whytopic.classify.classifier import Classifier
    from whytopic.coding import Coding
    from whytopic.results.routing import Routing
    from whytopic.results.totals import Totals


Precision = Annotated[
    float | None,
    Option(
        min=0,
        max=1,
        help="Give only labels that are right this often, such as 0.95, by the checked rows.",
        rich_help_panel="Your own answers",
    ),
]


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
    asking: LlmOptions,
    reading: ModelOptions,
    cluster: Cluster,
    budget: Budget = None,
    precision: Precision = None,
    fit: Fit = True,
    model: ModelFile = None,
) -> None:
    """Sort texts under label names."""
    from whytopic.classify.advice import accuracy_warning
    from whytopic.classify.classifier import Classifier
    from whytopic.classify.editing import with_labels
    from whytopic.coding import Coding

    few, llm = vars(to_check), asking.model(budget)
    counted = breakdowns.wanted | vars(checks)
    cluster.refuse(report=reporting.report, charts=reporting.charts, **few, **counted, **vars(unit))
    if unit.passages and checks.checked and not checks.checked_from:
        raise InputError("--checked has labels for whole texts. Check passages with --spot-check.")
    table = cluster.open(source, destination)
    inputs = model, labelling.labels_file, *(examples.examples_from or ()), *(reading.extend or ())
    destination.check(table, reporting.report, inputs=(*inputs, checks.checked_from))
    new_labels = labelling.given() if model else []
    lessons = vars(examples) | {"llm": llm, "labels": new_labels}
    is_learning = fit and (not model or any(lessons.values()))
    if not fit:
        refuse("--encoder teaches a fit. Leave out {flag} or --no-fit.", encoder=reading.encoder)
        refuse("{flag} needs a fit. Leave out --no-fit.", **lessons)
    if precision is not None and not (checks.checked or checks.checked_from):
        raise InputError(
            "--precision needs checked rows. Draw some with --spot-check, fill them in, and give "
            "them with --checked-from."
        )
    to_check.check(table, destination.output, examples)
    if model:
        labelling = replace(labelling, labels=None, labels_file=None)
    classifier = labelling.classifier(Classifier, reading, model, is_email=table.is_email)
    codebook = classifier.codebook
    was_routed = classifier.routing_
    if new_labels:
        codebook = classifier._codebook_of(with_labels(classifier._task(), new_labels).labels)
    rows = unit.rows(table, destination, email=classifier.email)
    is_counted = any(counted.values()) or (tone.sentiment and (unit.passages or any(few.values())))
    axes = unit.axes(rows, reporting.planned(rows, breakdowns, counts=is_counted))
    known = examples.read(table, codebook, rows)
    checked = checks.read(rows, codebook)
    sample = cache(partial(reading.sample, table))
    sides = checks.read_sides(rows, codebook) if tone.sentiment else None
    coding = Coding(classifier, rows, added.columns(), known, bool(model or llm), axes, checked)
    with cluster.writing_results(rows, destination, saves=reporting.is_wanted) as writer:
        opinions = tone.opinions(table, sample, adapts=fit and not model)
        coding = replace(coding, opinions=opinions, checked_sides=sides)
        if is_learning:
            budget, taught = (
                budget or DEFAULT_BUDGET,
                with_known(known, codebook, table.texts(sample())),
            )
            if llm:
                most = min(budget, table.count())
                note(f"Sending up to {most:,} texts to {llm.name} at {llm.url}.")
            learn = partial(classifier.partial_fit, labels=new_labels) if model else classifier.fit
            learn(*taught, labeller=llm, budget=budget)
        if llm and classifier.asked_:
            note_asked(llm, classifier.asked_)
        if precision is not None:
            _route(classifier, coding, precision)
        tally = Tally(coding, axes, breakdowns) if axes else None
        if any(few.values()):
            to_check.write(writer, classifier, coding, reading)
            if tally:
                tally.add_all()
        else:
            writer.stream(coding, tally.add if tally else None)
        if tally:
            writer.sheets.update(tally.sheets())
        if destination.save:
            classifier.save(destination.save)
    note(summary_line(classifier.codebook, writer.totals) + writer.why_skipped())
    if classifier.routing_:
        _note_routing(classifier.routing_, writer.totals, is_whole=not any(few.values()))
    elif was_routed:
        note("Warning: The model has changed, so its cutoff is dropped. Give --precision again.")
    if is_learning and not model and (warning := accuracy_warning(classifier.model)):
        note(f"{warning} --review writes the texts that are most worth labelling.")
    show_counted(coding, writer.totals, tally, with_counts=True, stderr=destination.is_piped)
    if tally:
        reporting.write(tally)


def _route(classifier: "Classifier", coding: "Coding", precision: float) -> None:
    checked, texts, truth = coding.checked or {}, [], []
    every = (text for batch in coding.table.batches() for text in coding.table.texts(batch))
    for row, text in enumerate(every):
        if row in checked:
            texts.append(text)
            truth.append([classifier.topic_names[id_] for id_ in checked[row]])
    classifier.route(texts, truth, precision)


def _note_routing(routing: "Routing", totals: "Totals", *, is_whole: bool) -> None:
    note(
        f"From a score of {routing.min_score:.4f}, at least {routing.least_precision:.1%} of the "
        f"labels are right, by {routing.checked:,} checked answers and with 90% confidence."
    )
    if is_whole and (rows := totals.rows - totals.unanswered):
        left = totals.without_topic - totals.unanswered
        note(
            f"Routed: {rows - left:,} rows ({1 - left / rows:.1%}). Left for a person, with no "
            f"label: {left:,}."
        )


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
