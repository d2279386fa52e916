"""A model beside the papers' methods and their baselines, on the user's own texts."""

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
from whytopic.evaluate.baselines.entailment import Entailment
from whytopic.evaluate.baselines.supervised import FOLDS, cross_validated
from whytopic.evaluate.baselines.topic_models import TOPIC_BASELINES, TopicBaseline
from whytopic.evaluate.baselines.vectors import averaged_vectors, vector_neighbourhood
from whytopic.evaluate.classification import Checked, answers_in
from whytopic.evaluate.gold import Column, Names, read_column
from whytopic.evaluate.intervals import Estimate
from whytopic.evaluate.outcomes import Outcomes
from whytopic.evaluate.tables import Figures, Tabulated, cell
from whytopic.evaluate.topics import TopicReport, evaluate_topics, topic_words
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.corpus import Texts, as_texts, sample_rows

OURS = "this model"


@dataclass(frozen=True)
class Standing:
    texts: int
    accuracy: Estimate
    macro_f1: Estimate


@dataclass(frozen=True, repr=False)
class ClassifierComparison(Tabulated):
    methods: dict[str, Standing]
    skipped: dict[str, str]  # with the reason

    def tables(self) -> list[Figures]:
        rows = [
            [name, f"{its.texts:,}", cell(its.accuracy, ".1%"), cell(its.macro_f1)]
            for name, its in self.methods.items()
        ]
        note = "\n".join(f"Not run: {name}. {why}" for name, why in self.skipped.items())
        return [Figures("Beside the baselines", ["", "texts", "accuracy", "macro F1"], rows, note)]


@dataclass(frozen=True, repr=False)
class TopicComparison(Tabulated):
    methods: dict[str, TopicReport]

    def tables(self) -> list[Figures]:
        rows = [
            [name, str(len(report.topics)), *map(cell, report.figures().values())]
            for name, report in self.methods.items()
        ]
        return [
            Figures("Beside the baselines", ["", "topics", *self.methods[OURS].figures()], rows)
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
    """Score ZeSTE and its baselines on the same rows, labels and pack as `evaluate_classifier`.

    The baselines give one label a text, have no catch-all, and do not see the examples.
    """
    checked, seed = Checked.of(classifier, texts, gold), classifier.random_state or 0
    labels = tuple(label for label in as_labels(classifier.labels) if not label.is_catch_all)
    knowledge = Knowledge.load(classifier.knowledge)
    task = Task(labels, knowledge, classifier._ignored(), classifier.email)
    answers = answers_in(classifier.predict(checked.texts), classifier.unknown)
    ours = [names[:1] for names in answers]
    methods, skipped = {OURS: _standing(checked.gold, ours)}, {}
    runs = {name: partial(run, task, checked.texts) for name, run in ZERO_SHOT.items()}
    firsts = [names[0] for names in checked.gold]
    runs[f"supervised, {FOLDS}-fold"] = partial(
        cross_validated, task.tokenizer, checked.texts, firsts, seed
    )
    for name, run in runs.items():
        progress.report(f"Baseline: {name}")
        try:
            methods[name] = _standing(checked.gold, answers_in(run()))
        except InputError as error:  # such as a label that only its examples explain
            skipped[name] = str(error)
    if entailment:
        rows = sample_rows(len(ours), entailment.texts, seed)
        truths = [checked.gold[row] for row in rows]
        predicted = entailment.predict(labels, [checked.texts[row] for row in rows])
        methods["entailment"] = _standing(truths, answers_in(predicted))
        if len(rows) < len(ours):
            methods[f"{OURS}, on those texts"] = _standing(truths, [ours[row] for row in rows])
    return ClassifierComparison(methods, skipped)


def compare_topics(model: TopicModel, texts: Texts, gold: Column | None = None) -> TopicComparison:
    """Fit CSTM and its baselines on the texts, with as many topics as the model has."""
    strings = as_texts(texts)
    truths = None if gold is None else read_column(gold, len(strings))
    models = {OURS: model} | fit_rivals(model, strings)
    return TopicComparison({n: evaluate_topics(its, strings, truths) for n, its in models.items()})


def fit_rivals(model: TopicModel, texts: list[str]) -> dict[str, Any]:
    """CSTM and its baselines, with the model's number of topics, pack and way of reading."""
    settings = {name: getattr(model, name) for name in ("knowledge", "ignore", "email")}
    rivals = topic_rivals(len(topic_words(model)), random_state=model.random_state or 0, **settings)
    for name, rival in rivals.items():
        progress.report(f"Baseline: {name}")
        fit_quietly(rival, texts)
    return rivals


def topic_rivals(n_topics: int, **settings: Any) -> dict[str, Any]:
    baselines = {kind: TopicBaseline(kind, n_topics, **settings) for kind in TOPIC_BASELINES}
    return {"CSTM": TopicModel(n_topics, method="cstm", **settings)} | baselines


def _standing(gold: list[Names], answers: list[Names]) -> Standing:
    outcomes = Outcomes(gold, answers, several=False)
    return Standing(len(gold), outcomes.accuracy(), outcomes.f1()[0])
