"""A topic model's answers, as the columns that are added to a table."""

import polars as pl

from whytopic.discover.estimator import TopicModel


def topic_columns(found: TopicModel, texts: list[str | None]) -> dict[str, pl.Series]:
    ids, scores = found.assign(texts)
    topics, names = pl.Series(ids), {topic.id: topic.name for topic in found.topics_}
    return {
        "topic": topics,
        "topic_name": topics.replace_strict(names, default=None, return_dtype=pl.String),
        "score": pl.Series(scores.round(4), nan_to_null=True),
    }
