"""Ways to look at a fitted `TopicModel`. Tables are Polars data frames."""

from whytopic.analysis.browsing import as_topics, examples, overview, search
from whytopic.analysis.layout import text_map
from whytopic.analysis.tree import Branch, hierarchy
from whytopic.analysis.trends import by_group, over_time

__all__ = [
    "Branch",
    "as_topics",
    "by_group",
    "examples",
    "hierarchy",
    "over_time",
    "overview",
    "search",
    "text_map",
]
