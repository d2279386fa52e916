"""`TopicClassifier`: zero-shot and few-shot text classification, as a scikit-learn estimator."""

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from sklearn.base import ClassifierMixin

from whytopic import notebook
from whytopic.arrays import Array
from whytopic.classify.classifier import METHODS, Classifier
from whytopic.errors import InputError
from whytopic.estimator import TableEstimator
from whytopic.results.cells import read_answers
from whytopic.results.ranks import Ranking, name_lists, named, ranked
from whytopic.scoring.scorer import Scores
from whytopic.text.corpus import Texts


class TopicClassifier(ClassifierMixin, Classifier, TableEstimator):  # type: ignore[misc]
    """Sort texts under label names, with no training data.

    It predicts at once. `fit` on unlabelled texts makes it better on that corpus.

    Args:
        labels: Names, `Label` objects, or a mapping from each name to words or a description.
        method: "semantic", "zeste", or a `Semantic` or `ZeSTE` with settings of its own.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        encoder: A teacher for the fit: a sentence-transformers name or folder, or any object
            with `encode`. The fitted model does not need it.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.
        allow_other: Give no label to a text about something else. A label named "Other" gets them.
        multi_label: Judge each label on its own; `predict` then gives a list for each text.
        min_score: Give no label where its probability is below this.
        unknown: What `predict` gives in place of a label. scikit-learn's metrics need a string.
        random_state: The seed of a fit.

    Attributes:
        classes_: The label names, sorted, of shape (n_labels,). They need no fit.
        taxonomy_: The `Label` objects of the last fit, in the same order.
        estimated_accuracy_: The share of its labels that the last fit expects to be right, from 0
            to 1. It is None for ZeSTE, and for a model that version 0.2 saved.
        asked_: What the last fit's labeller said: `answers` by row, the rows that were `learned`,
            and the `curve` of the estimated accuracy. It is there even if the labeller raised.
        routing_: The cutoff that `route` chose, or None.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"])
        >>> clf.predict(["A spacecraft in orbit", "The striker scored twice"]).tolist()
        ['space', 'sport']
    """

    _METHODS: ClassVar = METHODS

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = bool(self.multi_label)
        return tags

    @property
    def classes_(self) -> Array:
        """The label names, sorted; or, after a fit to numbers or a matrix, those of its `y`."""
        if self.encoding_ and self.encoding_.form == "numbers":
            return np.arange(len(self.encoding_.ids))
        return np.array([label.name for label in self.taxonomy], object)[self._class_ids]

    def predict(self, X: Texts) -> Array:
        """Give each text its label.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Names, of shape (n_texts,), with `unknown` where no label applies. With `multi_label`,
            each item is a list of names, best first. After a fit to numbers or to a multi-label
            matrix, the answers have that form.

        Raises:
            InputError: `X` is a single string or holds something else than texts.
        """
        rule, encoding = self._rule(), self.encoding_
        if encoding and encoding.form == "matrix":
            marks = self._map(lambda scores: rule.applies(scores, rule.proba(scores)), X)
            return np.concatenate(marks)[:, self._class_ids].astype(int)
        if self.multi_label:
            return name_lists(self.codebook, self.decide(X))
        if not encoding:
            return named(self.codebook, np.concatenate(self._map(rule.best, X)))

        def numbers(scores: Scores) -> Array:
            best = scores.raw[:, self._class_ids].argmax(axis=1)
            return np.where(rule.best(scores) < 0, encoding.no_label, best)

        return np.concatenate(self._map(numbers, X))

    def rank(self, X: Texts, top: int = 1) -> Ranking:
        """Give each text's answer and the labels next in line.

        Args:
            X: The texts, of shape (n_texts,).
            top: How many ranks to give.

        Returns:
            `labels` and their probabilities, `scores`, each of shape (n_texts, top).

        Examples:
            >>> TopicClassifier(["space", "sport"]).rank(["A late goal"], 2).labels.tolist()
            [['sport', 'space']]
        """
        return ranked(self.codebook, self.decide(X, top), top)

    def predict_proba(self, X: Texts) -> Array:
        """Give the probability of each label.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Probabilities, of shape (n_texts, n_labels), in the order of `classes_`. Rows sum to 1.
            With `allow_other`, the rest is that of something else; with `multi_label`, each
            column stands alone.
        """
        rule, ids = self._rule(), self._class_ids

        def proba(scores: Scores) -> Array:
            found = rule.proba(scores)[:, ids]
            if not (self.allow_other or self.multi_label):
                found[~found.any(axis=1)] = 1 / len(ids)
                if len(ids) < rule.n_topics:
                    found /= found.sum(axis=1, keepdims=True)
            return found

        return np.concatenate(self._map(proba, X))

    def decision_function(self, X: Texts) -> Array:
        """Give the raw scores, which explanations take apart.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Scores, of shape (n_texts, n_labels), in the order of `classes_`. With two labels that
            exclude each other, the second one's lead, of shape (n_texts,), as in scikit-learn.
        """
        ids = self._class_ids
        raw = np.concatenate(self._map(lambda scores: scores.raw[:, ids], X))
        return raw[:, 1] - raw[:, 0] if len(ids) == 2 and not self.multi_label else raw

    def score(self, X: Texts, y: Iterable[Any], sample_weight: Array | None = None) -> float:
        """Measure accuracy. No answer is a wrong one.

        Args:
            X: The texts, of shape (n_texts,).
            y: Each text's true label, or several, of which any is right.
            sample_weight: A weight for each text.

        Returns:
            The share of right answers, from 0 to 1.
        """
        answers, codebook = self.predict(X), self.codebook
        gold = read_answers(y, codebook, len(answers), skip_others=True).topics
        ours = read_answers(answers, codebook).topics
        right = [not set(a or ()).isdisjoint(b or ()) for a, b in zip(ours, gold, strict=True)]
        return float(np.average(right, weights=sample_weight))

    @property
    def _class_ids(self) -> list[int]:
        """The label id of each of `classes_`."""
        return list(self.encoding_.ids if self.encoding_ else range(len(self.taxonomy)))

    def _repr_html_(self) -> str:
        try:
            names = list(self.topic_names.values())
            shown = [self.describe(name, notebook.WORDS) for name in names[: notebook.ROWS]]
        except InputError as error:
            return notebook.message_html("TopicClassifier", str(error))
        title = f"TopicClassifier, {'fitted' if self.model.learned else 'not fitted'}"
        return notebook.labels_html(title, [(x.label, x.terms, x.words) for x in shown], len(names))
