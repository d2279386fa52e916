"""From raw scores to what a user is told."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.labels import Label
from whytopic.scoring.confidence import Confidence
from whytopic.scoring.scorer import Scores


class Ranking(NamedTuple):
    """Texts by places. The first place is `predict`'s answer. An empty place's score is NaN."""

    labels: Array
    scores: Array


@dataclass(frozen=True)
class Answers:
    taxonomy: tuple[Label, ...]
    confidence: Confidence
    allow_other: bool
    multi_label: bool
    min_score: float | None
    unknown: str | None

    @cached_property
    def names(self) -> Array:
        return np.array([label.name for label in self.taxonomy], object)

    def raw(self, scores: Scores) -> Array:
        return scores.raw[:, : len(self.names)]

    def chances(self, scores: Scores) -> Array:
        chances = self.confidence(scores.raw)[:, : len(self.names)]
        is_open = self.allow_other or self.multi_label
        chances[~scores.has_evidence] = 0 if is_open else 1 / len(self.names)
        return chances

    def labels(self, scores: Scores) -> Array:
        return self._several(scores) if self.multi_label else self._named(self._best(scores))

    def ranking(self, scores: Scores, top: int) -> Ranking:
        chances = np.pad(self.chances(scores), ((0, 0), (0, 1)), constant_values=np.nan)
        best, raw = self._best(scores), self.raw(scores)
        topics = np.full((len(raw), top), -1)
        topics[:, 0] = best
        if top > 1:
            is_answer = np.arange(raw.shape[1]) == best[:, None]
            # A catch-all's chance is on a scale of its own, so raw scores only break ties.
            order = np.lexsort((-raw, -chances[:, :-1], is_answer))[:, : top - 1]
            topics[:, 1 : 1 + order.shape[1]] = np.where(order == best[:, None], -1, order)
            topics[~scores.has_evidence] = -1
        labels = self._named(topics)
        if self.multi_label:
            labels[:, 0] = self._several(scores)
        return Ranking(labels, np.take_along_axis(chances, topics, axis=1))

    @cached_property
    def _catch_all(self) -> int:
        return next((topic for topic, label in enumerate(self.taxonomy) if label.is_catch_all), -1)

    def _named(self, topics: Array) -> Array:
        return np.asarray(np.append(self.names, np.array([self.unknown], object))[topics])

    def _best(self, scores: Scores) -> Array:
        """Each text's label number, or -1."""
        best = scores.raw.argmax(axis=1)
        best[best >= len(self.names)] = -1
        if self.min_score:
            chances = self.chances(scores)[np.arange(len(best)), best]
            best[chances < self.min_score] = self._catch_all
        best[~scores.has_evidence] = -1
        return np.asarray(best)

    def _several(self, scores: Scores) -> Array:
        chances = self.chances(scores)
        if self._catch_all >= 0:
            chances[:, self._catch_all] = 0
        rows, topics = np.nonzero(chances > (0.5 if self.min_score is None else self.min_score))
        chosen: list[list[str]] = [[] for _ in chances]
        for place in np.argsort(-scores.raw[rows, topics], kind="stable").tolist():
            chosen[rows[place]].append(self.names[topics[place]])
        if self._catch_all >= 0:
            for row in np.flatnonzero(scores.has_evidence).tolist():
                chosen[row] = chosen[row] or [self.names[self._catch_all]]
        return np.fromiter(chosen, object, len(chosen))
