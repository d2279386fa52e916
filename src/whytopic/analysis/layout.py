"""A two-dimensional map of texts, on which alike ones lie close together."""

import numpy as np
import polars as pl

from whytopic.arrays import Array, unit_rows
from whytopic.compiled import kernel
from whytopic.discover.estimator import TopicModel
from whytopic.discover.topic_set import TopicSet
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.corpus import Corpus
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import principal_components, product
from whytopic.learning.propagation import knn_graph
from whytopic.learning.vocabulary import Vocabulary
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.model import DecisionRule
from whytopic.text.corpus import Texts, sample_rows

_NEIGHBOURS = 10
_DIMENSIONS = 48
_TOPIC_WEIGHT = 0.6  # of a text's mix of topics, beside its words
_EPOCHS = 80
_NEGATIVE_SAMPLES = 4  # for each edge


def text_map(model: TopicModel, texts: Texts | None = None, limit: int = 5000) -> pl.DataFrame:
    """Project texts onto a plane. Only nearness has a meaning; the axes have none.

    Args:
        model: A fitted model.
        texts: The texts; by default, the fitted ones. Those with no topic or word are left off.
        limit: The most texts to project, drawn evenly.

    Returns:
        A row for each text: row, topic, and x and y from 0 to 1.
    """
    return map_of(model.findings, model._own_knowledge(), model._own_texts(texts), limit)


def map_of(
    topic_set: TopicSet, knowledge: Knowledge, corpus: list[str], limit: int
) -> pl.DataFrame:
    scorer, tokenizer = topic_set.model.scorer, topic_set.model.scorer.tokenizer
    rows = np.array(sample_rows(len(corpus), limit, 0), int)
    drawn = [corpus[row] for row in rows]
    has_words = np.diff(tokenizer.matrix(drawn).indptr) > 0  # a corrected text may have none
    rows = rows[has_words & (topic_set.best(drawn) >= 0)]
    corpus = [corpus[row] for row in rows]
    rule = DecisionRule(topic_set.model.calibrator, len(topic_set.topics))
    mixes = np.concatenate(scorer.map(rule.proba, corpus)).astype(np.float32)
    xy = np.full((len(rows), 2), 0.5)
    if len(rows) > 1:
        vocabulary = Vocabulary.of(tokenizer, knowledge)
        with repeatable_algebra():
            documents = Corpus.of(tokenizer.matrix(corpus), vocabulary, distinct=False)
            vectors = unit_rows(Embeddings(documents).reduced(_DIMENSIONS))
            xy = _layout(unit_rows(np.hstack([vectors, _TOPIC_WEIGHT * unit_rows(mixes)])))
    topics = topic_set.ids[mixes.argmax(axis=1)]
    return pl.DataFrame({"row": rows, "topic": topics, "x": xy[:, 0], "y": xy[:, 1]})


def _layout(vectors: Array) -> Array:
    graph, centred = knn_graph(vectors, _NEIGHBOURS).tocoo(), vectors - vectors.mean(axis=0)
    random = np.random.default_rng(0)
    xy = product(centred, principal_components(centred, 2)[0]).astype(np.float64)
    xy = 4 * xy / (xy.std() + 1e-9) + random.normal(0, 0.01, xy.shape)
    starts, ends = graph.row.astype(np.int64), graph.col.astype(np.int64)
    for done in range(_EPOCHS):
        negatives = random.integers(len(vectors), size=(len(starts), _NEGATIVE_SAMPLES))
        _gradient_step(xy, starts, ends, negatives, 1 - done / _EPOCHS)
    xy -= (xy.min(axis=0) + xy.max(axis=0)) / 2
    return np.asarray(0.5 + xy / (2 * np.abs(xy).max()))


@kernel
def _gradient_step(xy: Array, starts: Array, ends: Array, negatives: Array, step: float) -> None:
    """Neighbours attract and negative samples repel, as in LargeVis and UMAP."""
    for edge in range(len(starts)):
        text = starts[edge]
        for turn in range(-1, negatives.shape[1]):
            other = ends[edge] if turn < 0 else negatives[edge, turn]
            x, y = xy[text, 0] - xy[other, 0], xy[text, 1] - xy[other, 1]
            square = x * x + y * y
            force = step / (1 + square) * (-1 if turn < 0 else 1 / (0.1 + square))
            xy[text, 0] += force * x
            xy[text, 1] += force * y
