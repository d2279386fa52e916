"""Compare two topic models, as between two waves of a survey."""

import numpy as np
import polars as pl
from sklearn.feature_extraction import DictVectorizer

from whytopic.arrays import Array
from whytopic.discover.estimator import TopicModel
from whytopic.discover.settings import FITTED, KEYWORDS
from whytopic.discover.topic_set import TopicSet
from whytopic.learning.linalg import unit_sparse_rows

_SCHEMA = {
    "change": pl.String,
    "before": pl.Int64,
    "before_name": pl.String,
    "before_share": pl.Float64,
    "after": pl.Int64,
    "after_name": pl.String,
    "after_share": pl.Float64,
    "similarity": pl.Float64,
}


def topic_changes(before: TopicModel, after: TopicModel) -> pl.DataFrame:
    """Tell which topics of two models match, have split or merged, are new or have gone.

    Each topic is paired with the other model's most similar one, if that is similar enough. It
    needs no texts, so saved models serve.

    Args:
        before: The earlier model.
        after: The later one.

    Returns:
        A row for each pair, and for each topic that is in none: change ("same", "split", "merged",
        "gone" or "new"), before, before_name, before_share, after, after_name, after_share, and
        similarity, which is the cosine of the terms that mark them.

    Examples:
        >>> model = TopicModel(5).fit(texts)
        >>> set(topic_changes(model, model)["change"])
        {'same'}
    """
    old, new = before.findings, after.findings
    cosines = _cosines(old, new)
    is_best = (cosines == cosines.max(axis=0)) | (cosines == cosines.max(axis=1, keepdims=True))
    is_pair = is_best & (cosines >= FITTED["changes"]["least cosine"])
    heirs, sources = is_pair.sum(axis=1), is_pair.sum(axis=0)
    olds, news, nothing = _cells(old), _cells(new), (None,) * 3
    rows: list[tuple[object, ...]] = []
    for one, other in np.argwhere(is_pair):
        # A pair that is both is named for the side that chose it.
        is_split = heirs[one] > 1 and cosines[one, other] == cosines[:, other].max()
        change = "split" if is_split else "merged" if sources[other] > 1 else "same"
        rows.append((change, *olds[one], *news[other], round(float(cosines[one, other]), 3)))
    rows += [("gone", *olds[index], *nothing, None) for index in np.flatnonzero(heirs == 0)]
    rows += [("new", *nothing, *news[index], None) for index in np.flatnonzero(sources == 0)]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _cosines(old: TopicSet, new: TopicSet) -> Array:
    """Terms are matched by spelling, since two fits number their own words differently."""
    marks = []
    for topic_set in old, new:
        lexicon, counts = topic_set.model.scorer.tokenizer.lexicon, topic_set.term_counts
        for index in range(len(counts)):
            concepts, scores = counts.salient(index, lexicon.counted, KEYWORDS.candidates)
            terms = lexicon.terms.take(concepts)
            marks.append(dict(zip(terms, np.sqrt(scores).tolist(), strict=True)))
    vectors = unit_sparse_rows(DictVectorizer().fit_transform(marks))
    return np.asarray((vectors[: len(old.topics)] @ vectors[len(old.topics) :].T).toarray())


def _cells(topic_set: TopicSet) -> list[tuple[int, str, float]]:
    total = max(sum(topic.size for topic in topic_set.topics), 1)
    return [(topic.id, topic.name, topic.size / total) for topic in topic_set.topics]
