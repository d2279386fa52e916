"""Ways to look at a fitted model and its answers. Tables are Polars data frames."""

from whytopic.analysis.browsing import examples, overview, search
from whytopic.analysis.correction import corrected_shares
from whytopic.analysis.counting import counts, label_columns
from whytopic.analysis.groups import by_group, group_differences
from whytopic.analysis.label_view import as_topics
from whytopic.analysis.layout import text_map
from whytopic.analysis.summary import save_tables, tables
from whytopic.analysis.tree import Branch, hierarchy
from whytopic.analysis.trends import over_time, trending

__all__ = [
    "Branch",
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
    "trending",
]
