"""The default way to discover topics."""

from dataclasses import dataclass

import numpy as np

from whytopic import progress
from whytopic.arrays import Array
from whytopic.discover.clusterers import clustered
from whytopic.discover.columns import picked
from whytopic.discover.grouping import Grouping, as_shares
from whytopic.discover.known import beside_labels, label_table
from whytopic.discover.method import Found, Request
from whytopic.discover.reading import distinct_sample, without_boilerplate
from whytopic.discover.refinement import refined
from whytopic.learning.distillation import distil
from whytopic.learning.sample import Sample, Vocabulary
from whytopic.learning.vocabulary import with_new_words
from whytopic.scoring.confidence import Softmax
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored

_SHARPNESS = 6  # a text scores about 1 for its topic, and 0 for the others
_POINTS_FOR_A_CLUSTERER = 16  # the number of groups assumed where a clusterer picks its own
_LABEL_SAY = 0.5  # of the labels' scores in refining
_LABEL_WEIGHTS = 0.06  # the share of them that stays in the table, for words not yet seen


@stored("neighbourly")
@dataclass(frozen=True)
class Neighbourly:
    """Draw each text towards its neighbours, group the texts, and distil the groups.

    Args:
        keep_boilerplate: Let passages that many unrelated texts repeat count like any other.
    """

    keep_boilerplate: bool = False

    def find(self, texts: list[str], request: Request) -> Found:
        tokenizer = with_new_words(request.tokenizer, texts)
        if not self.keep_boilerplate:
            tokenizer = without_boilerplate(tokenizer, texts, request.knowledge, request.seed)
        counts = tokenizer.matrix(texts)
        sample = distinct_sample(counts, Vocabulary.of(tokenizer, request.knowledge), request.seed)
        progress.report("Grouping the texts")
        table = _beside_labels(sample, request) if request.labels else _from_texts(sample, request)
        return Found(Scorer(tokenizer, table), Softmax(_SHARPNESS), counts)


def _from_texts(sample: Sample, request: Request) -> WeightTable:
    grouping, count = Grouping(sample), request.n_topics
    if request.clusterer is None:
        groups = grouping.groups(count or grouping.natural_count())
        return distil(sample, refined(sample, as_shares(groups))).table()
    points = grouping.points(count or _POINTS_FOR_A_CLUSTERER)
    groups = clustered(request.clusterer, points, count, request.seed)
    return distil(sample, as_shares(groups), emphasis=groups >= 0).table()


def _beside_labels(sample: Sample, request: Request) -> WeightTable:
    prior, labels = label_table(request), len(request.labels)
    scores = sample.scores(prior)
    groups = beside_labels(sample, scores, request.n_topics)
    places = np.arange(max(labels, groups.max() + 1))
    shares = refined(sample, as_shares(groups, len(places)), _LABEL_SAY * _lead(scores, groups))
    prior = picked(prior.times(_LABEL_WEIGHTS), np.where(places < labels, places, -1), places)
    return distil(sample, shares - sample.scores(prior)).table(prior)


def _lead(scores: Array, groups: Array) -> Array:
    """How each label compares with a text's best. That says nothing against a new topic."""
    new = max(groups.max() + 1 - scores.shape[1], 0)
    return np.pad(scores - scores.max(axis=1, keepdims=True), ((0, 0), (0, new)))
