"""Ways to look at a fitted model and its answers. Tables are Polars data frames."""

from whytopic.analysis.browsing import examples, overview, search
from whytopic.analysis.comparison import topic_changes
from whytopic.analysis.counting import (
    by_group,
    counts,
    group_differences,
    label_columns,
    over_time,
    trending,
)
from whytopic.analysis.described import as_topics
from whytopic.analysis.layout import text_map
from whytopic.analysis.summary import corrected_shares, save_tables, tables
from whytopic.analysis.tree import Branch, hierarchy
from whytopic.analysis.watching import Drift, watch

__all__ = [
    "Branch",
    "Drift",
    "as_topics",
    "by_group",
    "corrected_shares",
    "counts",
    "examples",
    "group_differences",
    "hierarchy",
    "label_columns",
    "over_time",
    "overview",
    "save_tables",
    "search",
    "tables",
    "text_map",
    "topic_changes",
    "trending",
    "watch",
]
