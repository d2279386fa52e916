"""Comparison of a model with the papers' methods and baselines, on the user's texts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from whytopic import progress
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import as_labels
from whytopic.classify.method import Task
from whytopic.classify.zeste import ZeSTE
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError
from whytopic.estimator import fit_quietly
from whytopic.evaluate.baselines import (
    FOLDS,
    TOPIC_BASELINES,
    Entailment,
    TopicBaseline,
    averaged_vectors,
    cross_validated,
    vector_neighbourhood,
)
from whytopic.evaluate.classification import EvaluationSet, answers_in
from whytopic.evaluate.gold import Column, Names, read_column
from whytopic.evaluate.metrics import Estimate, Outcomes
from whytopic.evaluate.tables import ResultTable, Tabulated, cell
from whytopic.evaluate.topics import TopicReport, evaluate_topics, topic_words
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.corpus import Texts, as_texts, sample_rows

OURS = "this model"


@dataclass(frozen=True)
class MethodScore:
    texts: int
    accuracy: Estimate
    macro_f1: Estimate


@dataclass(frozen=True, repr=False)
class ClassifierComparison(Tabulated):
    methods: dict[str, MethodScore]
    skipped: dict[str, str]  # with the reason

    def tables(self) -> list[ResultTable]:
        rows = [
            [name, f"{its.texts:,}", cell(its.accuracy, ".1%"), cell(its.macro_f1)]
            for name, its in self.methods.items()
        ]
        note = "\n".join(f"Not run: {name}. {why}" for name, why in self.skipped.items())
        return [
            ResultTable("Beside the baselines", ["", "texts", "accuracy", "macro F1"], rows, note)
        ]


@dataclass(frozen=True, repr=False)
class TopicComparison(Tabulated):
    methods: dict[str, TopicReport]

    def tables(self) -> list[ResultTable]:
        rows = [
            [name, str(len(report.topics)), *map(cell, report.figures().values())]
            for name, report in self.methods.items()
        ]
        return [
            ResultTable("Beside the baselines", ["", "topics", *self.methods[OURS].figures()], rows)
        ]


def zeste(task: Task, texts: list[str], method: ZeSTE = ZeSTE()) -> list[str | None]:  # noqa: B008
    settings: dict[str, Any] = {"ignore": task.ignore, "email": task.email}
    classifier = TopicClassifier(task.labels, method=method, knowledge=task.knowledge, **settings)
    return list(classifier.predict(texts))


ZERO_SHOT: dict[str, Callable[[Task, list[str]], list[str | None]]] = {
    "averaged vectors": averaged_vectors,
    "vector neighbourhood": vector_neighbourhood,
    "ZeSTE": zeste,
}


def compare_classifiers(
    classifier: TopicClassifier,
    texts: Texts,
    gold: Column,
    *,
    entailment: Entailment | None = None,
) -> ClassifierComparison:
    """Compare a classifier with ZeSTE and its baselines, on the same texts, labels and pack.

    The baselines give one label a text, have no catch-all, and do not see the examples.

    Args:
        classifier: A `TopicClassifier`, fitted or not.
        texts: The texts.
        gold: For each text a label, a list of labels, or a missing value.
        entailment: An entailment model to add to the baselines.

    Returns:
        A printable result. `methods` has each method's accuracy and macro F1, and `skipped`
        says why any was not run.
    """
    data, seed = EvaluationSet.of(classifier, texts, gold), classifier.random_state or 0
    labels = tuple(label for label in as_labels(classifier.labels) if not label.is_catch_all)
    knowledge = Knowledge.load(classifier.knowledge)
    task = Task(labels, knowledge, classifier._ignored(), classifier.email)
    answers = answers_in(classifier.predict(data.texts), classifier.unknown)
    ours = [names[:1] for names in answers]
    methods, skipped = {OURS: _method_score(data.gold, ours)}, {}
    runs = {name: partial(run, task, data.texts) for name, run in ZERO_SHOT.items()}
    firsts = [names[0] for names in data.gold]
    runs[f"supervised, {FOLDS}-fold"] = partial(
        cross_validated, task.tokenizer, data.texts, firsts, seed
    )
    for name, run in runs.items():
        progress.report(f"Baseline: {name}")
        try:
            methods[name] = _method_score(data.gold, answers_in(run()))
        except InputError as error:  # such as a label that only its examples explain
            skipped[name] = str(error)
    if entailment:
        rows = sample_rows(len(ours), entailment.texts, seed)
        truths = [data.gold[row] for row in rows]
        predicted = entailment.predict(labels, [data.texts[row] for row in rows])
        methods["entailment"] = _method_score(truths, answers_in(predicted))
        if len(rows) < len(ours):
            methods[f"{OURS}, on those texts"] = _method_score(truths, [ours[row] for row in rows])
    return ClassifierComparison(methods, skipped)


def compare_topics(model: TopicModel, texts: Texts, gold: Column | None = None) -> TopicComparison:
    """Compare a topic model with CSTM, K-Means, LDA and NMF, each with as many topics.

    Args:
        model: A fitted `TopicModel`.
        texts: The texts that the baselines are fitted on, and all are scored on.
        gold: Gold labels, for V-measure and AMI.

    Returns:
        A printable result, whose `methods` has a `TopicReport` for each method.
    """
    strings = as_texts(texts)
    truths = None if gold is None else read_column(gold, len(strings))
    models = {OURS: model} | fit_baselines(model, strings)
    return TopicComparison({n: evaluate_topics(its, strings, truths) for n, its in models.items()})


def fit_baselines(model: TopicModel, texts: list[str]) -> dict[str, Any]:
    """Fit CSTM and its baselines with the model's number of topics, pack and text settings."""
    settings = {name: getattr(model, name) for name in ("knowledge", "ignore", "email")}
    others = topic_baselines(
        len(topic_words(model)), random_state=model.random_state or 0, **settings
    )
    for name, baseline in others.items():
        progress.report(f"Baseline: {name}")
        fit_quietly(baseline, texts)
    return others


def topic_baselines(n_topics: int, **settings: Any) -> dict[str, Any]:
    baselines = {kind: TopicBaseline(kind, n_topics, **settings) for kind in TOPIC_BASELINES}
    return {"CSTM": TopicModel(n_topics, method="cstm", **settings)} | baselines


def _method_score(gold: list[Names], answers: list[Names]) -> MethodScore:
    outcomes = Outcomes(gold, answers, several=False)
    return MethodScore(len(gold), outcomes.accuracy(), outcomes.f1()[0])
