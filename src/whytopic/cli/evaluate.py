"""`whytopic evaluate`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.console import AsJson, note, printable, showing_progress
from whytopic.cli.examples import ExampleOptions, fit_with
from whytopic.cli.files import InputOptions
from whytopic.cli.settings import Fit, LabelOptions, ModelFile, ModelOptions, OptionGroup, refuse
from whytopic.cli.topic_options import TopicOptions
from whytopic.errors import InputError
from whytopic.pretrained import ENTAILMENT_MODEL

if TYPE_CHECKING:
    from whytopic import TopicClassifier, TopicModel
    from whytopic.evaluate import Entailment
    from whytopic.evaluate.tables import Tabulated
    from whytopic.io.table import Table

Reports = dict[str, "Tabulated"]
TopicCount = Annotated[
    str | None, Option(metavar="N", help="How many topics to find.  [default: auto]")
]


@dataclass(frozen=True)
class EntailmentOptions(OptionGroup, panel="Entailment baseline"):
    entailment: Annotated[
        bool, Option("--entailment", help="Add an entailment model to the baselines; it is slow.")
    ] = False
    entailment_model: Annotated[
        str, Option(help="The entailment model's name on Hugging Face, or its folder.")
    ] = ENTAILMENT_MODEL
    entailment_texts: Annotated[int, Option(min=1, help="How many texts that model gets.")] = 100

    def load(self) -> "Entailment | None":
        from whytopic.evaluate import Entailment

        if not self.entailment:
            return None
        entailment = Entailment(self.entailment_model, self.entailment_texts)
        entailment.pipeline  # noqa: B018  (a missing extra or model stops us before the long work)
        return entailment


def evaluate(
    source: InputOptions,
    labelling: LabelOptions,
    examples: ExampleOptions,
    reading: ModelOptions,
    entailing: EntailmentOptions,
    gold: Annotated[
        str | None, Option(help="The column of right labels. Rows left blank are not scored.")
    ] = None,
    topics: TopicCount = None,
    predicted: Annotated[
        str | None, Option(help="Score this column of labels or topic ids, and run no model.")
    ] = None,
    score_column: Annotated[
        str | None, Option(help="The confidences of --predicted, from 0 to 1.")
    ] = None,
    baselines: Annotated[
        bool, Option("--baselines", help="Compare with the papers' methods and baselines.")
    ] = False,
    fit: Fit = True,
    model: ModelFile = None,
    as_json: AsJson = False,
) -> None:
    """Measure a classifier or, if no labels are given, the topics that are found."""
    from whytopic.io.models import read_about

    kind = model and read_about(model).get("kind")
    has_labels = labelling.labels or labelling.labels_file or kind == "TopicClassifier"
    for_labels = vars(labelling) | vars(examples) | {"entailment": entailing.entailment}
    if gold and source.question_column:
        raise InputError("--gold has one answer a row. Give one question, as --text-column.")
    if not gold and (predicted or has_labels):
        raise InputError("Name the column of right labels, as in --gold label.")
    if not predicted:
        _refuse("without --predicted", score_column=score_column)
    with showing_progress():
        if predicted and gold:
            unused = for_labels | {"topics": topics, "baselines": baselines, "model": model}
            _refuse("with --predicted", **unused | {"method": reading.method, "no_fit": not fit})
            reports = _of_column(source.open(texts=False), gold, predicted, score_column)
        elif has_labels and gold:
            _refuse("with labels", topics=topics)
            if model or not fit:
                _refuse("with --no-fit or --model", **vars(examples))
            table, entailment = source.open(), entailing.load()
            table.column(gold)
            classifier = labelling.classifier(
                whytopic.TopicClassifier, reading, model, is_email=table.is_email
            )
            is_learning, compare = fit and not model, baselines or entailing.entailment
            reports = _of_classifier(
                table, gold, classifier, examples if is_learning else None, compare, entailment
            )
        else:
            _refuse("without labels", **for_labels, no_fit=not (fit or model))
            reports = _of_topics(source.open(), gold, topics, reading, model, baselines)
    show(reports, as_json)


def show(reports: Reports, as_json: bool) -> None:
    """The first report's fields are at the top of the JSON, and any other is under its name."""
    (_, first), *others = reports.items()
    if as_json:
        print(json.dumps(first.to_dict() | {name: other.to_dict() for name, other in others}))
    else:
        print(printable("\n\n".join(map(str, reports.values()))))


def _refuse(when: str, **options: object) -> None:
    refuse(f"{{flag}} has no use {when}. Leave it out.", **options)


def _column(table: "Table", name: str) -> list[str | None]:
    return [cell for batch in table.batches() for cell in table.strings(batch, name)]


def _of_column(table: "Table", gold: str, predicted: str, scores: str | None) -> Reports:
    from whytopic.evaluate import evaluate_predictions
    from whytopic.evaluate.topics import AgreementReport, are_topic_ids

    truths, answers = _column(table, gold), _column(table, predicted)
    if are_topic_ids(answers, truths):
        return {"report": AgreementReport.of(truths, answers)}
    confidences = _column(table, scores) if scores else None
    return {"report": evaluate_predictions(truths, answers, confidences)}


def _of_classifier(
    table: "Table",
    gold: str,
    classifier: "TopicClassifier",
    examples: ExampleOptions | None,
    compare: bool,
    entailment: "Entailment | None",
) -> Reports:
    """Fit as `classify` does, and evaluate. Only texts with a gold label are held in memory."""
    from whytopic.evaluate import compare_classifiers, evaluate_classifier
    from whytopic.evaluate.classification import EvaluationSet
    from whytopic.learning.settings import SAMPLE_SIZE

    texts, truths = [], []
    for batch in table.batches():
        cells = table.strings(batch, gold)
        texts += [t if cell else None for t, cell in zip(table.texts(batch), cells, strict=True)]
        truths += cells
    if examples:
        EvaluationSet.of(classifier, texts, truths)  # a mismatch stops us before the fit
        sample = table.sample(SAMPLE_SIZE, classifier.random_state)
        fit_with(examples.read(table, classifier.codebook), classifier, table.texts(sample))
    reports: Reports = {"report": evaluate_classifier(classifier, texts, truths)}
    if compare:
        reports["baselines"] = compare_classifiers(classifier, texts, truths, entailment=entailment)
    return reports


def _of_topics(
    table: "Table",
    gold: str | None,
    count: str | None,
    reading: ModelOptions,
    model: Path | None,
    compare: bool,
) -> Reports:
    from whytopic.evaluate import compare_topics, evaluate_topics

    truths = _column(table, gold) if gold else None
    found = topic_model(table, count, reading, model)
    texts = [text for batch in table.batches() for text in table.texts(batch)]
    reports: Reports = {"report": evaluate_topics(found, texts, truths)}
    if compare:
        reports["baselines"] = compare_topics(found, texts, truths)
    if not gold:
        note("With a column of right labels, --gold also gives V-measure and AMI.")
    elif not (count or model):
        note("These topics were discovered. To score a classifier, give --labels.")
    return reports


def topic_model(
    table: "Table", count: str | None, reading: ModelOptions, path: Path | None
) -> "TopicModel":
    """A saved model, or one that is fitted just as `discover` fits it."""

    model = TopicOptions(topics=count or "auto").topic_model(reading, path, is_email=table.is_email)
    return model if path else model.fit(table.texts(reading.sample(table)))
