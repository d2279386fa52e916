"""Browse a model: an overview, a topic's texts, search, and a classifier's labels as topics."""

import numpy as np
import polars as pl

from whytopic.arrays import largest
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label
from whytopic.discover.editing import fit_sample
from whytopic.discover.estimator import TopicModel
from whytopic.discover.representation.describe import describe_topics
from whytopic.discover.topic_set import TopicSet, exemplars
from whytopic.errors import InputError
from whytopic.text.corpus import Texts, as_texts


def overview(model: TopicModel) -> pl.DataFrame:
    """Tabulate the topics.

    Args:
        model: A fitted model.

    Returns:
        A row for each topic: topic, name, size, share, words, added and example.
    """
    topics = model.findings.topics
    total = max(sum(topic.size for topic in topics), 1)
    return pl.DataFrame(
        {
            "topic": [topic.id for topic in topics],
            "name": [topic.name for topic in topics],
            "size": [topic.size for topic in topics],
            "share": [topic.size / total for topic in topics],
            "words": [", ".join(topic.words) for topic in topics],
            "added": [", ".join(topic.added) for topic in topics],
            "example": pl.Series([next(iter(t.examples), None) for t in topics], dtype=pl.String),
        }
    )


def examples(
    model: TopicModel, topic: int | str, n: int = 10, texts: Texts | None = None
) -> list[str]:
    """Find a topic's most typical texts.

    Args:
        model: A fitted model.
        topic: Its id or name.
        n: How many to give.
        texts: The texts to look among; by default, the fitted ones.

    Returns:
        Different texts, the most typical first.
    """
    index, corpus = model.findings.index(topic), model.own_texts(texts)
    members = np.flatnonzero(model.model.scorer.best(corpus) == index)
    corpus = [corpus[row] for row in members]
    return exemplars(corpus, model.model.scorer.scores(corpus), index, n)


def search(model: TopicModel, words: str, n: int = 5) -> pl.DataFrame:
    """Find the topics that some words speak for.

    Args:
        model: A fitted model.
        words: The query, which need not be in any text. A topic of that name comes first.
        n: The most topics to give.

    Returns:
        A row for each topic, best first: topic, name and score.
    """
    if not isinstance(words, str):
        raise InputError(f"Search with one string of words, not a {type(words).__name__}.")
    topics, scores = model.findings.topics, model.transform([words])[0]
    scores[[topic.name.casefold() == words.strip().casefold() for topic in topics]] = 1
    found = [(topics[p].id, topics[p].name, scores[p]) for p in largest(scores, n) if scores[p]]
    schema = {"topic": pl.Int64, "name": pl.String, "score": pl.Float64}
    return pl.DataFrame(found, schema, orient="row")


def as_topics(classifier: TopicClassifier | TopicModel, texts: Texts) -> TopicModel:
    """View a classifier as a topic model, so that every analysis serves it too.

    Args:
        classifier: The classifier. A topic model is returned as it is.
        texts: Those that give the topics their sizes and words; each goes to its nearest label.

    Returns:
        A model with a topic for each label, whose id is the label's index in `classes_`.
    """
    if isinstance(classifier, TopicModel):
        return classifier
    names, knowledge, strings = classifier.classes_, classifier.own_knowledge(), as_texts(texts)
    topics = np.arange(classifier.model.scorer.table.topic_count)  # `allow_other` adds one
    model = classifier.model.renumbered(np.where(topics < len(names), topics, -1))
    topic_set, ids = TopicSet.of(model, list(names)).with_texts(strings, fit_sample(strings, 0))
    view = TopicModel(labels=[Label(name, (name,)) for name in names], knowledge=knowledge)
    return view._keep(describe_topics(topic_set, range(len(names)), knowledge), ids, strings)
