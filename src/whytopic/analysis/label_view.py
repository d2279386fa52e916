"""A classifier's labels as the topics of a topic model."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from whytopic.analysis.counting import id_lists, pairs
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label
from whytopic.discover.estimator import TopicModel
from whytopic.discover.representation.describe import describe_topics
from whytopic.discover.topic import EXAMPLES
from whytopic.discover.topic_set import TopicSet
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.scoring.scorer import Scores
from whytopic.text.corpus import Texts, as_texts, sample_rows


def as_topics(
    classifier: TopicClassifier | TopicModel, texts: Texts, *, topics: Iterable[Any] | None = None
) -> TopicModel:
    """View a classifier as a topic model, so that every analysis serves it too.

    Args:
        classifier: The classifier. A topic model is returned as it is.
        texts: Those that give the topics their sizes and words. Each counts for the labels that
            the classifier gives it, which may be several or none.
        topics: Their labels, where these are already known.

    Returns:
        A model with a topic for each label, whose id is the label's index in `classes_`.

    Examples:
        >>> view = as_topics(TopicClassifier(["space", "sport"]), ["A rocket", "A comet", ""])
        >>> [topic.size for topic in view.topics_]
        [2, 0]
    """
    if isinstance(classifier, TopicModel):
        return classifier
    names, knowledge, strings = classifier.classes_, classifier.own_knowledge(), as_texts(texts)
    sets = id_lists(classifier, classifier.predict(strings) if topics is None else topics)
    numbers = np.arange(classifier.model.scorer.table.topic_count)  # `allow_other` adds one
    model = classifier.model.renumbered(np.where(numbers < len(names), numbers, -1))
    rows = sample_rows(len(strings), SAMPLE_SIZE, 0)
    sample, sample_sets = [strings[row] for row in rows], sets.gather(rows)
    scores, (members, indices) = model.scorer.scores(sample), pairs(classifier, sample_sets)
    terms = model.scorer.tokenizer.matrix(sample)[members]
    sizes = np.bincount(pairs(classifier, sets)[1], minlength=len(names)).tolist()
    empty = TopicSet.of(model, list(names))
    filled = [
        replace(t, size=sizes[t.id], examples=typical(sample, scores, sample_sets, t.id, EXAMPLES))
        for t in empty.topics
    ]
    term_counts = TopicTermCounts.of(terms, indices, len(names))
    topic_set = replace(empty, topics=filled, term_counts=term_counts)
    view = TopicModel(labels=[Label(name, (name,)) for name in names], knowledge=knowledge)
    firsts = sets.list.first().fill_null(-1).to_numpy().astype(np.int64)
    view.label_sets_ = firsts, sets
    return view._keep(describe_topics(topic_set, range(len(names)), knowledge), firsts, strings)


def typical(texts: list[str], scores: Scores, sets: pl.Series, label: int, count: int) -> list[str]:
    """Distinct texts that have a label, those that score highest first."""
    members = sets.list.contains(label).arg_true().to_numpy()
    ranked = members[np.argsort(-scores.raw[members, label], kind="stable")]
    return list(dict.fromkeys(texts[row] for row in ranked.tolist()))[:count]
