"""A two-dimensional map of texts, on which alike ones lie close together."""

import numpy as np
import polars as pl

from whytopic.arrays import Array, unit_rows
from whytopic.compiled import kernel
from whytopic.discover.estimator import TopicModel
from whytopic.learning.linalg import principal_components, product
from whytopic.learning.propagation import knn_graph
from whytopic.learning.sample import Sample, Vocabulary
from whytopic.parallel import repeatable_algebra
from whytopic.text.corpus import Texts, sample_rows

_NEIGHBOURS = 10
_DIMENSIONS = 48
_TOPIC_SAY = 0.6  # of a text's mix of topics, beside its words
_ROUNDS = 80
_PUSHES = 4  # for each pull


def text_map(model: TopicModel, texts: Texts | None = None, limit: int = 5000) -> pl.DataFrame:
    """Places for at most `limit` of the texts: row, topic, and x and y from 0 to 1.

    Only nearness has a meaning; the axes have none. Texts with no topic are left off.
    """
    corpus, tokenizer = model.own_texts(texts), model.model.scorer.tokenizer
    rows = np.array(sample_rows(len(corpus), limit, 0), int)
    rows = rows[model.model.scorer.best([corpus[row] for row in rows]) >= 0]
    corpus = [corpus[row] for row in rows]
    mixes, places = model.transform(corpus).astype(np.float32), np.full((len(rows), 2), 0.5)
    if len(rows) > 1:
        vocabulary = Vocabulary.of(tokenizer, model.own_knowledge())
        with repeatable_algebra():
            points = Sample.counted(tokenizer.matrix(corpus), vocabulary, 0).points
            points = unit_rows(product(points, principal_components(points, _DIMENSIONS)[0]))
            places = _laid_out(unit_rows(np.hstack([points, _TOPIC_SAY * unit_rows(mixes)])))
    topics = model.findings.ids[mixes.argmax(axis=1)]
    return pl.DataFrame({"row": rows, "topic": topics, "x": places[:, 0], "y": places[:, 1]})


def _laid_out(points: Array) -> Array:
    graph, centred = knn_graph(points, _NEIGHBOURS).tocoo(), points - points.mean(axis=0)
    random = np.random.default_rng(0)
    places = product(centred, principal_components(centred, 2)[0]).astype(np.float64)
    places = 4 * places / (places.std() + 1e-9) + random.normal(0, 0.01, places.shape)
    starts, ends = graph.row.astype(np.int64), graph.col.astype(np.int64)
    for done in range(_ROUNDS):
        strangers = random.integers(len(points), size=(len(starts), _PUSHES))
        _settle(places, starts, ends, strangers, 1 - done / _ROUNDS)
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    return np.asarray(0.5 + places / (2 * np.abs(places).max()))


@kernel
def _settle(places: Array, starts: Array, ends: Array, strangers: Array, step: float) -> None:
    """Neighbours pull and random strangers push, as in LargeVis and UMAP."""
    for edge in range(len(starts)):
        text = starts[edge]
        for turn in range(-1, strangers.shape[1]):
            other = ends[edge] if turn < 0 else strangers[edge, turn]
            x, y = places[text, 0] - places[other, 0], places[text, 1] - places[other, 1]
            square = x * x + y * y
            force = step / (1 + square) * (-1 if turn < 0 else 1 / (0.1 + square))
            places[text, 0] += force * x
            places[text, 1] += force * y
