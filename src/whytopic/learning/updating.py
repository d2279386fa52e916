"""Teach a finished table, with the least change to what it does elsewhere.

A ridge regression learns by how much some texts' scores should change, and its weights are added to
the table. Other texts are asked to keep their scores. A classifier's `partial_fit` and the app's
refit differ only in the changes that they ask for.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from whytopic.arrays import Array, Sparse
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import PseudoLabels, distil
from whytopic.learning.vocabulary import Vocabulary
from whytopic.scoring.calibration import Sigmoid
from whytopic.scoring.model import Model
from whytopic.scoring.scales import Length
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.text.corpus import sample_rows
from whytopic.text.tokenizer import Counts


@dataclass(frozen=True)
class UpdateSettings:
    """`python -m benchmarks refits` compares other values."""

    margin: float = 3  # that an example is asked for, in the corpus's median margins
    penalty: float = 0.3  # in the mean squared length of a text's features
    anchors: int = 1000  # texts that are asked, weakly, to keep their scores
    anchor_weight: float = 0.01  # beside an example's


UPDATE = UpdateSettings()


class Changes(NamedTuple):
    """By how much the scores of some texts should change."""

    counts: Sparse  # texts by concepts
    weights: Array | float
    by_topic: Array | float = 0
    open_sides: Array | int = 0  # as in `PseudoLabels`


def changed(
    table: WeightTable, vocabulary: Vocabulary, wanted: list[Changes], penalty: float
) -> WeightTable:
    """The table that comes closest to those changes. A topic's columns all move alike."""

    def stacked(field: str, *width: int) -> Array:
        parts = (np.broadcast_to(getattr(x, field), (x.counts.shape[0], *width)) for x in wanted)
        return np.concatenate([*parts])[corpus.documents >= 0]

    corpus = as_scored(vstack([x.counts for x in wanted], format="csr"), table, vocabulary)
    if not len(corpus):
        return table
    changes, sides = (
        stacked(field, table.topic_count)[:, table.column_topics]
        for field in ("by_topic", "open_sides")
    )
    change = distil(PseudoLabels(corpus, changes, None, stacked("weights"), penalty, sides))
    return replace(table.plus(change), scale=table.scale, sublinear=table.sublinear)


def as_scored(counts: Sparse, table: WeightTable, vocabulary: Vocabulary) -> Corpus:
    """A document for each text, with the features that this table gives it."""
    corpus = Corpus.of(counts, vocabulary, distinct=False)
    tf = corpus.tf if table.sublinear else corpus.counts[:, corpus.concepts].astype(np.float32)
    concepts = corpus.concepts.astype(np.int32)[tf.indices]
    scales = table.scale(Counts(tf.indptr.astype(np.int64), concepts, tf.data))
    return replace(corpus, tf=tf, scales=scales.mean(axis=1))


def vocabulary_of(scorer: Scorer, own: Vocabulary) -> Vocabulary:
    """A word that was saved as a hash has no spelling to take its salience from."""
    if not isinstance(scale := scorer.table.scale, Length):
        return own
    return replace(own, salience=np.append(scale.salience, own.salience[len(scale.salience) :]))


class Lesson(NamedTuple):
    """Some answers to learn, and what should stay as it is."""

    marks: Mapping[str, Array]  # for each text and topic: 1 if it applies, -1 if not, or else 0
    known: Collection[str]  # those of the texts that were taught before, and only hold their place
    corpus: list[str]  # it also tells how far apart the scores lie
    rehearsed: Sparse | None = None  # bags of words that stand for the model's own texts


def updated(
    model: Model, knowledge: Knowledge, lesson: Lesson, settings: UpdateSettings = UPDATE
) -> Model:
    """The model, once it has learned some answers. Those that it already gives move nothing."""
    (examples, known, corpus, rehearsed), scorer, table = lesson, model.scorer, model.scorer.table
    anchors = [corpus[row] for row in sample_rows(len(corpus), settings.anchors, 0)]
    texts, size, marks = [*anchors, *examples], len(anchors), np.array(list(examples.values()))
    raw = scorer.scores(texts).raw
    lacking, is_wrong = _shortfalls(model, raw[:size], raw[size:], marks, settings.margin)
    # A wrong answer must come right by the margin. Another may fall to it, and need not rise.
    is_wrong &= np.array([text not in known for text in examples])[:, None]
    shortfalls = marks * np.where(is_wrong, lacking, np.minimum(lacking, 0))
    if not (marks * shortfalls > 0).any():
        return model
    if factors := table.factors:
        vocabulary = Vocabulary(scorer.tokenizer, factors.vectors, factors.salience)
    else:  # a saved model may have its weights multiplied out
        vocabulary = vocabulary_of(scorer, Vocabulary.of(scorer.tokenizer, knowledge))
    counts = scorer.tokenizer.matrix(texts)
    held = counts[:size] if rehearsed is None else vstack([counts[:size], rehearsed], format="csr")
    wanted = [Changes(counts[size:], 1, shortfalls, marks), Changes(held, settings.anchor_weight)]
    # The methods' scales differ by orders of magnitude.
    scored = as_scored(counts, table, vocabulary)
    squares = scored.features.power(2) @ vocabulary.salience[scored.concepts] ** 2
    penalty = settings.penalty * float(squares.sum() + 1e-6) / len(texts)
    return model.with_table(changed(table, vocabulary, wanted, penalty))


def _shortfalls(
    model: Model, corpus: Array, own: Array, marks: Array, margin: float
) -> tuple[Array, Array]:
    """How far each score of the examples is from the margin, and whether its answer is wrong."""
    if isinstance(model.calibrator, Sigmoid):
        middle = np.array(model.calibrator.threshold)
        margin *= float(np.median(np.abs(corpus.max(axis=1) - middle)))
        is_wrong = marks * (own - middle) < 0
    elif own.shape[1] < 2:
        return 0 * own, np.zeros(own.shape, bool)
    else:
        margin *= float(np.median(np.diff(np.sort(corpus)[:, -2:])))
        best = own.max(axis=1, keepdims=True)
        right, rival = (
            own.max(axis=1, where=side * marks > 0, initial=-np.inf, keepdims=True)
            for side in (1, -1)
        )
        right, rival = (np.where(np.isfinite(x), x, best) for x in (right, rival))
        middle, is_wrong = (right + rival) / 2, right < rival
    return marks * (middle - own) + margin / 2, is_wrong
