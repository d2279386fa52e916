"""A report's aggregates: the topic list, the hierarchy, and counts by time and group."""

import json
from dataclasses import replace
from typing import Any

import polars as pl

from whytopic.analysis.tree import Branch, families, tree_of
from whytopic.discover.topic_set import TopicSet
from whytopic.predictor import Predictor
from whytopic.report.privacy import Redactor
from whytopic.results.axes import Axes
from whytopic.results.changes import Changes
from whytopic.results.counts import Crosstab
from whytopic.results.groups import group_table, notable_differences
from whytopic.results.summary import NO_GROUP
from whytopic.results.table import Results

Json = dict[str, Any]

# Each is legible on a light page and on a dark one.
_COLOURS = """
    #3f7fdb #e8833a #2fa37c #d9548b #8e6bd8 #c9a227 #2aa7c4 #d6504a #7aa83b #a9744f
    #5c6fb1 #f0a3a0 #1f7f78 #b04bb5 #8fb8ee #8c8a2b #6fcfb0 #a83e5c #c3a1e6 #7d8b99
""".split()  # noqa: SIM905
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_MOST_IN_A_FULL_TREE = 20
_MOST_FAMILIES = 20
_MOST_PERIODS = 400
_MOST_GROUPS = 30
_GROUP_CHARACTERS = 200


def as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return _ENCODER.encode(value).replace("<", "\\u003c").encode(errors="replace").decode()


def colour(topic: int) -> str:
    return _COLOURS[topic % len(_COLOURS)]


def topic_list(
    topics: TopicSet, counts: pl.DataFrame, shown: Redactor, fixed_colours: bool
) -> list[Json]:
    """The topics with their sizes, largest first."""
    sizes = dict(counts.select("topic", "count").rows())
    names = shown.names([replace(topic, size=sizes[topic.id]) for topic in topics.topics])
    by_id = {topic.id: topic for topic in topics.topics}
    # Where colours must repeat, the largest topics, which the legends name, still differ.
    by_rank = len(names) > len(_COLOURS) and not fixed_colours
    return [
        {
            "id": row["topic"],
            "name": names[row["topic"]],
            "words": shown.words(by_id[row["topic"]].words) if row["count"] else [],
            "size": row["count"],
            "coherence": by_id[row["topic"]].coherence,
            "stability": by_id[row["topic"]].stability,
            "colour": colour(rank if by_rank else row["topic"]),
        }
        | (
            {"corrected": _rounded(row, "estimate", "low", "high")}
            if row.get("estimate") is not None
            else {}
        )
        for rank, row in enumerate(counts.iter_rows(named=True))
    ]


def tree(model: Predictor, topics: TopicSet, results: Results, shown: Redactor) -> list[Json]:
    """The labels under their own parents, or else the topics by similarity."""
    codebook, labels = results.codebook, results.codebook.labels

    def node(own: Json, children: list[Json]) -> Json:
        """A branch counts a text once, however many of its topics the text has."""
        found = own | {"children": children}
        if children:
            lines = results.by_topic.filter(pl.col("topic").is_in(_ids_under(found)))
            found["size"] = lines["row"].n_unique()
        return found

    if any(label.parent for label in labels):
        ids = {name: id_ for id_, name in codebook.names.items()}
        children_of: dict[str | None, list[str]] = {}
        for label in labels:
            children_of.setdefault(label.parent, []).append(label.name)

        def under(parent: str | None) -> list[Json]:
            return [node({"topic": ids[n]}, under(n)) for n in children_of.get(parent, [])]

        return under(None)

    def of_branch(branch: Branch) -> Json:
        if not branch.children:
            return node({"topic": branch.topics[0]}, [])
        name = shown.name(branch, f"{len(branch.topics)} {codebook.noun}s")
        return node({"name": name}, list(map(of_branch, branch.children)))

    count = len(topics.topics)
    parts = topics, model._own_knowledge(), getattr(model, "namer", None)
    if count > _MOST_IN_A_FULL_TREE:
        return list(map(of_branch, families(*parts, min(count // 4, _MOST_FAMILIES))))
    return list(map(of_branch, tree_of(*parts).children)) if count > 2 else []


def _ids_under(node: Json) -> list[int]:
    own = [node["topic"]] if "topic" in node else []
    return own + [id_ for child in node["children"] for id_ in _ids_under(child)]


def time_chart(results: Results, axes: Axes) -> Json:
    for every in axes.every, None:
        timeline = axes.comparison.timeline(
            results, every, axes.day_first, axes.time_column or "times"
        )
        if len(timeline.table.keys) <= _MOST_PERIODS:
            break
    found = Changes.of(results, timeline, axes.comparison, axes.day_first)
    trends = found.table
    changes = trends.drop_nulls("direction").iter_rows(named=True)
    return _chart(timeline.table, timeline.names()) | {
        "every": timeline.every,
        "partial": timeline.partial,
        "undated": timeline.undated,
        "since": found.after.split(" ", 1)[1] if len(trends) else None,
        "changes": [
            {"topic": row["topic"]} | _rounded(row, "before", "after", "low", "high")
            for row in changes
        ],
    }


def group_chart(results: Results, shown: Redactor) -> Json:
    """The largest groups, and the rest as one."""
    groups = results.variables["group"].str.strip_chars().replace("", None)
    sizes = groups.drop_nulls().value_counts().sort("count", "group", descending=[True, False])
    is_kept = groups.is_in(sizes["group"].head(_MOST_GROUPS).to_list()) | groups.is_null()
    last = chr(0x10FFFF)  # sorts after any name
    table = group_table(results.with_variables(group=groups.set(~is_kept, last)))
    special = {None: NO_GROUP, last: f"({len(sizes) - _MOST_GROUPS:,} more)"}
    keys = table.keys.to_list()
    names = [special.get(key) or shown.text(key)[:_GROUP_CHARACTERS] for key in keys]
    return _chart(table, names) | {
        "differences": [
            {"topic": row["topic"], "group": keys.index(row["group"])}
            | _rounded(row, "share", "others", "low", "high")
            for row in notable_differences(table).iter_rows(named=True)
        ]
    }


def _chart(table: Crosstab, names: list[str]) -> Json:
    """For each period or group its texts, and how many of them have each topic that occurs."""
    counts = zip(table.names, table.counts.T.tolist(), strict=True)
    present = {topic: row for topic, row in counts if any(row)}
    return {"names": names, "totals": table.totals.tolist(), "counts": present}


def _rounded(row: dict[str, float], *names: str) -> dict[str, float]:
    return {name: round(row[name], 4) for name in names}
