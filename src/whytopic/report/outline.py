"""A report's aggregates: the topic list, the hierarchy, and counts by time and group."""

import json
import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

import polars as pl

from whytopic import analysis
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import as_labels
from whytopic.discover.estimator import TopicModel
from whytopic.loading import Estimator
from whytopic.report.axes import Axes

Json = dict[str, Any]
Redactor = Callable[[str], str]
"""Turns a user's text into what the report may show of it."""

# Each is legible on a light page and on a dark one.
_COLOURS = """
    #3f7fdb #e8833a #2fa37c #d9548b #8e6bd8 #c9a227 #2aa7c4 #d6504a #7aa83b #a9744f
    #5c6fb1 #f0a3a0 #1f7f78 #b04bb5 #8fb8ee #8c8a2b #6fcfb0 #a83e5c #c3a1e6 #7d8b99
""".split()  # noqa: SIM905
_MOST_LEAVES = 150
_MOST_PERIODS = 400
_MOST_GROUPS = 30
_GROUP_CHARACTERS = 80


def as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").encode(errors="replace").decode()


def colour(topic: int) -> str:
    return _COLOURS[topic % len(_COLOURS)]


def topic_list(topics: TopicModel, members: pl.DataFrame, shown: Redactor) -> list[Json]:
    """The topics with their sizes, largest first."""
    sizes = dict(members["topic"].value_counts().rows())
    return [
        {
            "id": topic.id,
            "name": shown(topic.name),
            "words": [shown(word) for word in topic.words] if topic.id in sizes else [],
            "size": sizes.get(topic.id, 0),
            "colour": colour(topic.id),
        }
        for topic in sorted(topics.topics_, key=lambda topic: -sizes.get(topic.id, 0))
    ]


def tree(model: Estimator, topics: TopicModel, shown: Redactor) -> list[Json]:
    """The labels under their own parents, or else the topics by similarity."""
    labels = as_labels(model.labels) if isinstance(model, TopicClassifier) else ()
    if any(label.parent for label in labels):
        indices = {name: index for index, name in enumerate(model.classes_)}
        families: dict[str | None, list[str]] = {}
        for label in labels:
            families.setdefault(label.parent, []).append(label.name)

        def under(parent: str | None) -> list[Json]:
            names = families.get(parent, [])
            return [{"topic": indices[name], "children": under(name)} for name in names]

        return under(None)

    def node(branch: analysis.Branch) -> Json:
        own = {"name": shown(branch.name)} if branch.children else {"topic": branch.topics[0]}
        return own | {"children": [node(child) for child in branch.children]}

    has_a_shape = 2 < len(topics.topics_) <= _MOST_LEAVES
    return node(analysis.hierarchy(topics))["children"] if has_a_shape else []


def time_chart(topics: TopicModel, members: pl.DataFrame, axes: Axes) -> Json:
    times, ids = members["time"].alias(axes.time_column or "times"), members["topic"]
    for every in axes.every, None:
        table = analysis.over_time(topics, times, every, topics=ids, day_first=axes.day_first)
        periods = table["period"].unique(maintain_order=True).to_list()
        if len(periods) <= _MOST_PERIODS:
            break
    form = _period_form(periods)
    return {"names": [format(period, form) for period in periods], "counts": _counts(table)}


def group_chart(topics: TopicModel, members: pl.DataFrame, shown: Redactor) -> Json:
    """The largest groups, and the rest as one."""
    groups = members["group"].str.strip_chars().replace("", None).fill_null("(empty)")
    largest = groups.value_counts().sort(["count", "group"], descending=[True, False])["group"]
    names = sorted(largest.head(_MOST_GROUPS), key=_natural)
    codes = groups.replace_strict(names, list(range(len(names))), default=len(names))
    table = analysis.by_group(topics, codes, topics=members["topic"])
    names = [shown(name)[:_GROUP_CHARACTERS] for name in names]
    if others := len(largest) - len(names):
        names.append(f"({others:,} more)")
    return {"names": names, "counts": _counts(table)}


def _natural(name: str) -> str:
    """A key that puts 9 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold())


def _counts(table: pl.DataFrame) -> dict[int, list[int]]:
    """For each topic that has texts, how many are in each period or group."""
    rows = table.group_by("topic", maintain_order=True).agg("count").rows()
    return {topic: counts for topic, counts in rows if any(counts)}


def _period_form(periods: list[datetime]) -> str:
    if any(period.hour for period in periods):
        return "%d %b %Y, %H:00"
    if any(period.day > 1 for period in periods):
        return "%d %b %Y"
    return "%b %Y" if any(period.month > 1 for period in periods) else "%Y"
