"""A report's aggregates: the topic list and the hierarchy."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from whytopic.analysis.tree import Branch, tree_of
from whytopic.discover.topic_set import TopicSet
from whytopic.predictor import Predictor
from whytopic.report.privacy import Redactor
from whytopic.results.codebook import NO_TOPIC
from whytopic.results.counts import Crosstab
from whytopic.results.summary import Summary
from whytopic.results.table import Results

Json = dict[str, Any]

# Each is legible on a light page and on a dark one.
_COLOURS = """
    #3f7fdb #e8833a #2fa37c #d9548b #8e6bd8 #c9a227 #2aa7c4 #d6504a #7aa83b #a9744f
    #5c6fb1 #f0a3a0 #1f7f78 #b04bb5 #8fb8ee #8c8a2b #6fcfb0 #a83e5c #c3a1e6 #7d8b99
""".split()  # noqa: SIM905
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_GREY = "#9a9da3"
_FIGURES = "estimate", "low", "high"


def as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return _ENCODER.encode(value).replace("<", "\\u003c").encode(errors="replace").decode()


def colour(topic: int) -> str:
    return _COLOURS[topic % len(_COLOURS)]


def topic_list(
    topics: TopicSet, whole: Crosstab, shown: Redactor, fixed_colours: bool
) -> list[Json]:
    """The topics with their sizes and shares, largest first."""
    shares = {id_: _shares(whole, at) for at, id_ in enumerate(whole.names)}
    sized = [replace(topic, size=shares[topic.id]["size"]) for topic in topics.topics]
    names = shown.names(sized)
    sized.sort(key=lambda topic: (-quoted(shares[topic.id])["estimate"], -topic.size))
    # Where colours must repeat, the largest topics, which the legends name, still differ.
    by_rank = len(names) > len(_COLOURS) and not fixed_colours
    return [
        {
            "id": topic.id,
            "name": names[topic.id],
            "words": shown.words(topic.words) if topic.size else [],
            "coherence": topic.coherence,
            "stability": topic.stability,
            "colour": colour(rank if by_rank else topic.id),
        }
        | shares[topic.id]
        for rank, topic in enumerate(sized)
    ]


def no_topic(summary: Summary) -> Json:
    """The answers that have no topic, listed like one."""
    rest = summary.without_topic.whole
    return {"id": NO_TOPIC, "name": rest.names[0], "colour": _GREY} | _shares(rest, 0)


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

    root = tree_of(topics, model._own_knowledge(), getattr(model, "namer", None))
    has_parents = any(child.children for child in root.children)
    return list(map(of_branch, root.children)) if has_parents else []


def _ids_under(node: Json) -> list[int]:
    own = [node["topic"]] if "topic" in node else []
    return own + [id_ for child in node["children"] for id_ in _ids_under(child)]


def quoted(topic: Json) -> dict[str, float]:
    """A listed topic's share to quote, with its interval."""
    return dict(topic.get("corrected") or topic["counted"])


def _shares(whole: Crosstab, at: int) -> Json:
    """A topic's size, its share as the model counted it, and any corrected one."""
    kinds = {"counted": whole.counted(), "corrected": whole.corrected}
    return {"size": int(whole.counts[0, at])} | {
        kind: {name: round(float(x[0, at]), 4) for name, x in zip(_FIGURES, figures, strict=True)}
        for kind, figures in kinds.items()
        if figures and not np.isnan(figures.value[0, at])
    }
