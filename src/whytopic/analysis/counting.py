"""Counts of each topic's texts: in all, by group and over time."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeAlias

import polars as pl

from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError
from whytopic.predictor import Predictor
from whytopic.results.axes import as_variable
from whytopic.results.cells import read_answers
from whytopic.results.changes import Changes, Comparison, Moment
from whytopic.results.columns import indicator_columns
from whytopic.results.counts import topic_counts
from whytopic.results.groups import differences_in, group_table
from whytopic.results.long_texts import with_parts
from whytopic.results.table import Results
from whytopic.results.trends import Period, Timeline

ModelOrResults: TypeAlias = Predictor | Results


def counts(
    model: ModelOrResults,
    topics: Iterable[Any] | None = None,
    *,
    weights: Iterable[Any] | None = None,
) -> pl.DataFrame:
    """Count each topic's texts. With several labels a text, the shares may add up to over 1.

    Here and in the other tables, shares are of the answers: blanks and non-answers are left out.
    `topics` alone cannot tell those from texts with no label, so pass `model.results(texts)`.

    Args:
        model: The `Results` for the texts, or else a classifier or a fitted topic model.
        topics: With a model, what its `predict` gave; by default, a topic model's `labels_`.
        weights: A survey weight for each text, which goes into every share and interval.

    Returns:
        A row for each topic, largest first: topic, name, count, and share of the answers.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"], multi_label=True)
        >>> counts(clf, [["space", "sport"], ["sport"], [], []]).rows()
        [(1, 'sport', 2, 0.5), (0, 'space', 1, 0.25)]
    """
    return topic_counts(weighted(results_of(model, topics), weights))


def label_columns(model: ModelOrResults, topics: Iterable[Any] | None = None) -> pl.DataFrame:
    """Give each topic a column, with 1 for the texts that have it and 0 for the others.

    Args:
        model: The `Results` for the texts, or else a classifier or a fitted topic model.
        topics: With a model, what its `predict` gave; by default, a topic model's `labels_`.

    Returns:
        A row for each text, and a column for each topic, under its name.

    Examples:
        >>> label_columns(TopicClassifier(["space", "sport"]), ["sport", None]).rows()
        [(0, 1), (0, 0)]
    """
    return indicator_columns(results_of(model, topics))


def by_group(
    model: ModelOrResults,
    groups: Iterable[Any],
    *,
    topics: Iterable[Any] | None = None,
    weights: Iterable[Any] | None = None,
) -> pl.DataFrame:
    """Count each topic's texts in each group.

    Args:
        model: The `Results` for the texts, or else a classifier or a fitted topic model.
        groups: A value for each text. Those that differ only in case or spacing are one group.
        topics: With a model, what its `predict` gave; by default, a topic model's `labels_`.
        weights: As for `counts`.

    Returns:
        A row for each group and topic: group, topic, name, count, and share of the group's answers.

    Examples:
        >>> clf = TopicClassifier(["space"])
        >>> by_group(clf, ["a", "a", "b"], topics=["space", None, None]).rows()
        [('a', 0, 'space', 1, 0.5), ('b', 0, 'space', 0, 0.0)]
    """
    results = weighted(results_of(model, topics), weights)
    return group_table(results.with_variables(group=groups)).long()


def group_differences(
    model: ModelOrResults,
    groups: Iterable[Any],
    *,
    topics: Iterable[Any] | None = None,
    weights: Iterable[Any] | None = None,
    confidence: float = 0.95,
) -> pl.DataFrame:
    """Rank the topics whose share in a group differs from their share in the other groups.

    Args:
        model: The `Results` for the texts, or else a classifier or a fitted topic model.
        groups: A value for each text. Texts without one are left out.
        topics: With a model, what its `predict` gave; by default, a topic model's `labels_`.
        weights: As for `counts`.
        confidence: The chance that all the intervals hold at once.

    Returns:
        A row for each group and topic, the surest differences first: group, topic, name, count,
        share, others (the share in the other groups), difference with its interval from low to
        high, and direction: "higher", "lower", or null where the difference may be noise.

    Examples:
        >>> clf, topics = TopicClassifier(["space"]), ["space"] * 30 + [None] * 70
        >>> table = group_differences(clf, ["a"] * 50 + ["b"] * 50, topics=topics)
        >>> table.select("group", "share", "others", "direction").row(0)
        ('a', 0.6, 0.0, 'higher')
    """
    results = weighted(results_of(model, topics), weights)
    return differences_in(group_table(results.with_variables(group=groups)), confidence)


def over_time(
    model: ModelOrResults,
    times: Iterable[Any],
    every: Period | None = None,
    *,
    topics: Iterable[Any] | None = None,
    weights: Iterable[Any] | None = None,
    day_first: bool | None = None,
) -> pl.DataFrame:
    """Count each topic's texts in each period.

    Args:
        model: The `Results` for the texts, or else a classifier or a fitted topic model.
        times: A date for each text, as a date or in any usual spelling. Texts without one are
            left out.
        every: The period. By default, the shortest that gives a readable number of them.
        topics: With a model, what its `predict` gave; by default, a topic model's `labels_`.
        weights: As for `counts`.
        day_first: How to read 03/04/2025, where the other dates do not settle it.

    Returns:
        A row for each period and topic: period, topic, name, count, and share of the period's
        answers. Where most texts are long, it is the mean of their `shares`, by passage.

    Examples:
        >>> clf, dates = TopicClassifier(["space"]), ["2025-03-01", "2026-03-01"]
        >>> over_time(clf, dates, "year", topics=["space", None])["count"].to_list()
        [1, 0]
    """
    results = _dated(model, topics, times, weights)
    return Timeline.of(results, every, day_first, name_of(times) or "times").table.long()


def trending(
    model: ModelOrResults,
    times: Iterable[Any],
    every: Period | None = None,
    *,
    topics: Iterable[Any] | None = None,
    weights: Iterable[Any] | None = None,
    day_first: bool | None = None,
    since: Moment | None = None,
    waves: tuple[Moment, Moment] | None = None,
    groups: Iterable[Any] | None = None,
    hold_constant: Iterable[Any] | None = None,
    confidence: float = 0.95,
) -> pl.DataFrame:
    """Rank the topics whose share of the later texts differs from that of the earlier ones.

    Args:
        model: The `Results` for the texts, or else a classifier or a fitted topic model.
        times: As for `over_time`. With `waves`, they may be names, such as "Wave 2".
        every: As for `over_time`. By default the texts are halved, between two such periods.
        topics: As for `over_time`.
        weights: As for `counts`.
        day_first: As for `over_time`.
        since: Compare the texts from this date on with those before it.
        waves: Compare only these two: years, quarters, months, days, or names among the `times`.
        groups: A value for each text. A change in their mix may explain a trend.
        hold_constant: A value for each text. Both sides are compared with one mix of these.
        confidence: The chance that all the intervals hold at once.

    Returns:
        A row for each topic, the surest changes first: topic, name, since (where the later texts
        start), the shares before and after, change with its interval from low to high, and
        direction: "rising", "falling", or null where the change may be noise. `groups` adds
        before_within and after_within, the shares with their mix held constant, and due_to_mix.
        With only one period, there are no rows.

    Examples:
        >>> clf, topics = TopicClassifier(["space"]), [None] * 70 + ["space"] * 30
        >>> table = trending(clf, ["2025-03-01"] * 50 + ["2026-03-01"] * 50, topics=topics)
        >>> table.select("before", "after", "direction").row(0)
        (0.0, 0.6, 'rising')
    """
    results = _dated(model, topics, times, weights)
    results = results.with_variables(group=groups, stratum=hold_constant)
    comparison = Comparison(since, waves, hold_constant is not None)
    timeline = comparison.timeline(results, every, day_first, name_of(times) or "times")
    return Changes.of(results, timeline, comparison, day_first, confidence).table


def results_of(model: ModelOrResults, topics: Iterable[Any] | None = None) -> Results:
    """The results that a function's `model` and `topics` stand for."""
    if topics is not None:
        # These are a model's own answers, so any numbers are in its own order.
        codebook = replace(model.codebook, is_reordered=False)
        return Results.of_topics(codebook, read_answers(topics, codebook).topics)
    if isinstance(model, Results):
        return model
    if not isinstance(model, TopicModel):
        raise InputError("A classifier keeps no texts. Pass `classifier.results(texts)`.")
    return model._own_results()


def weighted(results: Results, weights: Iterable[Any] | None) -> Results:
    if weights is None:
        return results
    return results.with_variables(weight=as_variable("weight", weights))


def name_of(column: object) -> str | None:
    name = getattr(column, "name", None)
    return name if isinstance(name, str) else None


def _dated(
    model: ModelOrResults,
    topics: Iterable[Any] | None,
    times: Iterable[Any],
    weights: Iterable[Any] | None,
) -> Results:
    results = weighted(results_of(model, topics), weights).with_variables(time=times)
    if topics is None and isinstance(model, TopicModel) and hasattr(model, "_seen"):
        return with_parts(results, model._own_texts(), model.shares)
    return results
