"""`Decider`: which of its labels a classifier gives, and who decided them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.corrections import Memory
from whytopic.classify.labels import Label
from whytopic.classify.method import Earlier, residual_topics
from whytopic.errors import InputError
from whytopic.predictor import Predictor
from whytopic.results.cells import Cell, Ids, read_answers
from whytopic.results.known import USER, Given
from whytopic.results.routing import Routing, lowest_cutoff
from whytopic.scoring.corrections import Corrections, fingerprints
from whytopic.scoring.model import DecisionRule
from whytopic.text.corpus import Texts, as_texts


class Decider(Predictor):
    """A given answer stands over the table's, and a label needs the score that was set for it."""

    multi_label: bool
    min_score: float | None
    routing_: Routing | None = None
    # The parts of `Memory`.
    examples_: Array = Memory().examples
    pins_: Corrections | None = None
    hearsay_: Mapping[str, Array] = Memory().hearsay

    @property
    def taxonomy(self) -> tuple[Label, ...]:
        """The `Label` objects, in the order of their ids."""
        raise NotImplementedError

    def route(self, X: Texts, y: Iterable[Cell], precision: float = 0.95) -> Routing:
        """From now on, give only the labels that are sure enough to act on without a person.

        The cutoff is the lowest score at which the checked rows show the precision with 90 %
        confidence. It is saved with the model, and lasts until the next fit.

        Args:
            X: A random sample of texts. Those that were examples are left out.
            y: Their true labels, as for `fit`.
            precision: The share of the labels given that must be right.

        Returns:
            The cutoff and the share that reaches it, which `routing_` keeps.

        Raises:
            InputError: No cutoff has that precision, or there are too few rows to show it.

        Examples:
            >>> texts, truth = ["A rocket in orbit", "A late goal"] * 30, ["space", "sport"] * 30
            >>> TopicClassifier(["space", "sport"]).route(texts, truth, precision=0.95).share
            1.0
        """
        texts, rule = as_texts(X), self._unrouted_rule
        truth = read_answers(y, self.codebook, len(texts)).topics
        is_checked = np.array([ids is not None for ids in truth], bool) & ~self.is_example(texts)
        rows = np.flatnonzero(is_checked).tolist()
        proba = self._proba([texts[row] for row in rows])
        given = [
            (proba[at, id_], id_ in (truth[rows[at]] or [rule.catch_all]))
            for at, ids in enumerate(self._selected([texts[row] for row in rows], rule))
            for id_ in ids
        ]
        scores, is_right = np.array(given).reshape(-1, 2).T
        self.routing_ = lowest_cutoff(scores, is_right, precision)
        return self.routing_

    def is_example(self, X: Texts) -> Array:
        """Tell which texts `fit` was given a label for.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Booleans, of shape (n_texts,).
        """
        texts = as_texts(X)
        if not self._has_examples:
            return np.zeros(len(texts), bool)
        return np.isin(fingerprints(texts), self.examples_)

    @property
    def _memory(self) -> Memory:
        return Memory(np.asarray(self.examples_, np.uint64), self.pins_, self.hearsay_)

    @_memory.setter
    def _memory(self, memory: Memory) -> None:
        self.examples_, self.pins_, self.hearsay_ = memory

    @property
    def _has_examples(self) -> bool:
        return len(self.examples_) > 0 or bool(self.hearsay_)

    def _remembered(self, X: Texts) -> dict[int, Given]:
        if not self._has_examples:
            return {}
        texts, rule, given = as_texts(X), self._rule(), dict[int, Given]()
        keys = fingerprints(texts)
        for by, heard in self.hearsay_.items():
            rows = np.flatnonzero(np.isin(keys, heard)).tolist()
            some = [texts[row] for row in rows]
            lines = zip(rows, self._selected(some, rule), self._proba(some), strict=True)
            given |= {row: Given(ids, by, p[list(ids)].min()) for row, ids, p in lines if ids}
        # The table holds their answers: the fit has corrected any that it got wrong.
        rows = np.flatnonzero(np.isin(keys, self.examples_)).tolist()
        answers = self._selected([texts[row] for row in rows], self._plain_rule())
        return given | dict(zip(rows, map(Given, answers), strict=True))

    def _recalled(self, texts: list[str], earlier: Earlier) -> dict[int, Ids]:
        """A person's earlier answers for any of these texts, in the new task's ids."""
        given = ((row, x.topics) for row, x in self._remembered(texts).items() if x.by == USER)
        return {row: tuple(earlier.topics[list(ids)].tolist()) for row, ids in given}

    def _credit(self, by: str, heard: Mapping[str, Ids]) -> None:
        """Mark the texts on which the table has not overruled a fallible labeller."""
        ours = self._selected(list(heard), self._plain_rule())
        kept = (text for text, ids in zip(heard, ours, strict=True) if set(ids) == set(heard[text]))
        self.hearsay_ = {by: fingerprints(kept)}

    def _selected(self, texts: list[str], rule: DecisionRule) -> list[Ids]:
        chunks = self.model.scorer.map(lambda scores: rule.decide(scores, 1), texts)
        return [tuple(ids) for chunk in chunks for ids in chunk.selected()]

    def _rule(self) -> DecisionRule:
        if self.routing_:  # an unsure text is left for a person, and is not the catch-all's
            return replace(self._plain_rule(self.routing_.min_score), catch_all=-1)
        return self._plain_rule(self.min_score)

    @property
    def _unrouted_rule(self) -> DecisionRule:
        """It leaves out no text as unsure. With several labels, `min_score` is the threshold."""
        return self._plain_rule(self.min_score if self.multi_label else None)

    def _plain_rule(self, min_score: float | None = None) -> DecisionRule:
        if not 0 <= (min_score or 0) <= 1:
            raise InputError(f"min_score is a probability, from 0 to 1, not {min_score}.")
        labels = self.taxonomy
        catch_all = next(iter(residual_topics(labels)), -1)
        modes = self.multi_label, min_score
        return DecisionRule(self.model.calibrator, len(labels), catch_all, *modes)
