"""Words and examples for a classifier's labels, from the texts that have them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from whytopic.analysis.counting import results_of
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label
from whytopic.discover.estimator import TopicModel
from whytopic.discover.representation.describe import describe_topics
from whytopic.discover.topic import EXAMPLES
from whytopic.discover.topic_set import TopicSet
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.predictor import Predictor
from whytopic.results.table import Results
from whytopic.scoring.scorer import Scores
from whytopic.text.corpus import Texts, as_texts, sample_rows


def described(model: Predictor, texts: list[str], results: Results) -> TopicSet:
    """A model's topics with their words, under the ids of the results for these texts."""
    topic_set = model.findings if isinstance(model, TopicModel) else _labels(model, texts, results)
    ids = zip(topic_set.topics, results.codebook.names, strict=True)
    return replace(topic_set, topics=[replace(topic, id=id_) for topic, id_ in ids])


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
    strings = as_texts(texts)
    results = classifier.results(strings) if topics is None else results_of(classifier, topics)
    labels = [Label(name, (name,)) for name in results.codebook.names.values()]
    view = TopicModel(labels=labels, knowledge=classifier._own_knowledge())
    firsts = results.by_text["topic"].to_numpy().astype(np.int64)
    view._keep(described(classifier, strings, results), firsts, strings)
    view._results = results
    return view


def typical(texts: list[str], scores: Scores, results: Results, index: int, n: int) -> list[str]:
    """Distinct texts that have the topic at this index, those that score highest first."""
    rows, indices = results.pairs()
    members = rows[indices == index]
    ranked = members[np.argsort(-scores.raw[members, index], kind="stable")]
    return list(dict.fromkeys(texts[row] for row in ranked.tolist()))[:n]


def _labels(classifier: Predictor, texts: list[str], results: Results) -> TopicSet:
    names, knowledge = list(results.codebook.names.values()), classifier._own_knowledge()
    numbers = np.arange(classifier.model.scorer.table.topic_count)  # `allow_other` adds one
    model = classifier.model.renumbered(np.where(numbers < len(names), numbers, -1))
    sizes = np.bincount(results.pairs()[1], minlength=len(names)).tolist()
    rows = sample_rows(len(texts), SAMPLE_SIZE, 0)
    sample, results = [texts[row] for row in rows], results.take(rows)
    scores, (members, indices) = model.scorer.scores(sample), results.pairs()
    empty = TopicSet.of(model, names)
    topics = [
        replace(topic, size=sizes[at], examples=typical(sample, scores, results, at, EXAMPLES))
        for at, topic in enumerate(empty.topics)
    ]
    counts = TopicTermCounts.of(model.scorer.tokenizer.matrix(sample)[members], indices, len(names))
    topic_set = replace(empty, topics=topics, term_counts=counts)
    return describe_topics(topic_set, range(len(names)), knowledge)
