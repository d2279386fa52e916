"""`TopicClassifier`: sort texts under label names."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.base import ClassifierMixin

from whytopic.arrays import Array
from whytopic.classify.answers import Answers, Ranking
from whytopic.classify.description import Description, describe
from whytopic.classify.examples import fingerprints, known_labels, learning_rows
from whytopic.classify.labels import Label, Labels, as_labels
from whytopic.classify.method import UNKNOWN, Method, Task
from whytopic.classify.semantic import Semantic
from whytopic.classify.zeste import ZeSTE
from whytopic.errors import InputError
from whytopic.estimator import TableEstimator, one_text
from whytopic.explanation.explainer import Explainer
from whytopic.explanation.explanation import Explanation
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scores
from whytopic.text.corpus import Texts, as_list, as_texts

R = TypeVar("R")

METHODS: dict[str, type[Method]] = {"semantic": Semantic, "zeste": ZeSTE}


class TopicClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """Sort texts under label names, with no training data.

    It predicts at once. `fit` on unlabelled texts makes it better on that corpus.

    Args:
        labels: Names, `Label` objects, or a mapping from each name to words or a description.
        method: "semantic", "zeste", or a `Semantic` or `ZeSTE` with settings of its own.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.
        allow_other: Give no label to a text about something else. A label named "Other" gets them.
        multi_label: Judge each label on its own; `predict` then gives a list for each text.
        min_score: Give no label where its probability is below this.
        unknown: What `predict` gives in place of a label. scikit-learn's metrics need a string.
        random_state: The seed of a fit.
    """

    def __init__(
        self,
        labels: Labels,
        *,
        method: str | Method = "semantic",
        knowledge: KnowledgeLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
        allow_other: bool = False,
        multi_label: bool = False,
        min_score: float | None = None,
        unknown: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.labels = labels
        self.method = method
        self.knowledge = knowledge
        self.ignore = ignore
        self.email = email
        self.allow_other = allow_other
        self.multi_label = multi_label
        self.min_score = min_score
        self.unknown = unknown
        self.random_state = random_state

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property
    def classes_(self) -> Array:
        """The label names, sorted."""
        return np.array([label.name for label in self._labels()], object)

    @property
    def model(self) -> Model:
        """The fitted table, or else the one that the labels alone give."""
        fitted: Model | None = getattr(self, "model_", None)
        return fitted or _built(self._method(METHODS, "build"), self._task())

    def fit(self, X: Texts, y: Iterable[str | None] | None = None) -> Self:
        """Learn from the texts `X`, and from the labels that `y` has; None marks the unknown."""
        task, seed = self._task(), self._seed()
        texts = self._texts(X, task.knowledge.info.language)
        if not texts:
            raise InputError("There are no texts to learn from.")
        known = known_labels(y, [label.name for label in task.labels], len(texts), self.unknown)
        rows = learning_rows(known, len(task.labels), seed)
        sample = [texts[row] for row in rows]
        with repeatable_algebra():
            self.model_ = self._method(METHODS, "fit").fit(task, sample, known[rows], seed)
        self.taxonomy_ = task.labels
        self.examples_ = fingerprints(texts[r] for r in rows if known[r] != UNKNOWN and texts[r])
        return self

    def is_example(self, X: Texts) -> Array:
        """For each text, whether `fit` was told its label."""
        texts, examples = as_texts(X), getattr(self, "examples_", ())
        if not len(examples):
            return np.zeros(len(texts), bool)
        return np.isin(fingerprints(texts), examples)

    def predict(self, X: Texts) -> Array:
        """A label for each text; `unknown` where none applies."""
        return np.concatenate(self._answer(X, Answers.labels))

    def rank(self, X: Texts, top: int = 1) -> Ranking:
        """Each text's answer and the labels next in line, with their probabilities."""
        if top < 1:
            raise InputError(f"`top` must be at least 1, not {top}.")
        chunks = self._answer(X, partial(Answers.ranking, top=top))
        return Ranking(*(np.concatenate(part) for part in zip(*chunks, strict=True)))

    def predict_proba(self, X: Texts) -> Array:
        """A row of probabilities for each text, in the order of `classes_`.

        Rows sum to 1. With `allow_other`, what is short of 1 is the chance of something else;
        with `multi_label`, each column stands alone.
        """
        return np.concatenate(self._answer(X, Answers.chances))

    def decision_function(self, X: Texts) -> Array:
        """The raw scores that explanations take apart, in the order of `classes_`."""
        return np.concatenate(self._answer(X, Answers.raw))

    def score(self, X: Texts, y: Iterable[Any], sample_weight: Array | None = None) -> float:
        """Accuracy. No answer is a wrong one; where a text has several labels, any is right."""
        predicted, gold = self.predict(X), as_list(y, "labels")
        if len(gold) != len(predicted):
            raise InputError(f"There are {len(predicted):,} texts but {len(gold):,} labels.")
        right = [
            not _as_set(ours).isdisjoint(_as_set(theirs) - {None})
            for ours, theirs in zip(predicted, gold, strict=True)
        ]
        return float(np.average(right, weights=sample_weight))

    def explain(
        self, text: str, label: str | None = None, *, terms: int | None = None
    ) -> Explanation:
        """Why the text gets its label, or why it scores as it does for `label`.

        With `terms`, only so many are traced, which is quicker; the others join the baseline.
        """
        text, model, names = one_text(text), self.model, self.classes_.tolist()
        self._texts([text], model.pack.language)
        knowledge, method = self._knowledge_if_here(), self._method(METHODS, "trace")
        explainer = Explainer(model, [*names, None], knowledge, method.trace)
        why, _ = explainer.explain(text, None if label is None else self._topic(label), terms)
        if label is None and why.label and (self.min_score or self.multi_label):
            [answer] = self.predict([text])
            if why.label not in _as_set(answer):
                note = f"The terms are those for the nearest label, {why.label}, which falls short."
                why = replace(why, label=None, note=note)
        return why

    def strongest_words(self, X: Texts, n: int = 5) -> list[list[str]]:
        """The terms that `explain` would put first, for many texts at once."""
        return self.model.scorer.strongest(as_texts(X), n)

    def describe(self, label: str, n: int = 20) -> Description:
        """What a label was taken to mean, with the `n` words that speak most for it."""
        topic = self._topic(label)
        return describe(self._labels(), topic, self.model, self._knowledge_if_here(), n)

    def _repr_html_(self) -> str:
        from whytopic.report.notebook import classifier_html

        return classifier_html(self)

    def _labels(self) -> tuple[Label, ...]:
        return getattr(self, "taxonomy_", None) or as_labels(self.labels)

    def _topic(self, label: str) -> int:
        names: list[str] = self.classes_.tolist()
        if label not in names:
            raise InputError(f"{label!r} is not one of the labels: {', '.join(names[:20])}.")
        return names.index(label)

    def _task(self) -> Task:
        knowledge = Knowledge.load(self.knowledge)
        modes = self.email, self.allow_other, self.multi_label
        return Task(as_labels(self.labels), knowledge, self._ignored(), *modes)

    def _answer(self, X: Texts, finish: Callable[[Answers, Scores], R]) -> list[R]:
        """What `finish` makes of each chunk of the texts."""
        model = self.model
        modes = self.allow_other, self.multi_label, self.min_score, self.unknown
        if not 0 <= (self.min_score or 0) <= 1:
            raise InputError(f"min_score is a probability, from 0 to 1, not {self.min_score}.")
        answers = Answers(self._labels(), model.confidence, *modes)
        return model.scorer.map(partial(finish, answers), self._texts(X, model.pack.language))

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"labels": list(self._labels())}

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        return {"taxonomy_": self._labels(), "examples_": getattr(self, "examples_", ())}


@lru_cache(maxsize=8)
def _built(method: Method, task: Task) -> Model:
    """Models that need no fit are kept here, so that predicting never changes an estimator."""
    with repeatable_algebra():
        return method.build(task)


def _as_set(labels: Any) -> set[Any]:
    return set(labels) if isinstance(labels, list | tuple | set | np.ndarray) else {labels}
