"""Corrected shares, and the tables that sum up a coded corpus for a spreadsheet."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from whytopic.analysis.counting import weighted
from whytopic.analysis.sentiment import sentiment_sheets, with_sides
from whytopic.errors import InputError
from whytopic.io.atomic import replace_when_done
from whytopic.predictor import Predictor
from whytopic.results.axes import Axes
from whytopic.results.cells import read_answers
from whytopic.results.changes import Comparison, Moment
from whytopic.results.correction import corrected_counts, with_checked
from whytopic.results.summary import Summary
from whytopic.results.table import Results
from whytopic.results.trends import Period
from whytopic.text.corpus import Texts, as_sequence

if TYPE_CHECKING:
    from whytopic.opinion.model import SentimentModel


def corrected_shares(
    model: Predictor,
    texts: Texts,
    checked: Iterable[Any],
    *,
    weights: Iterable[Any] | None = None,
    confidence: float = 0.95,
) -> pl.DataFrame:
    """Estimate each label's true share, corrected for the model's errors.

    The texts that the model gave a label, and those that it did not, are two strata. The checked
    rows say how many of each truly have it (post-stratification). They must be drawn at random,
    and not be the examples that the model learned from. A correction that is within the sample's
    noise is shrunk, or dropped.

    Args:
        model: A classifier, or a fitted topic model.
        texts: All the texts.
        checked: For each text its true label or labels, `[]` or "none" if it has none, and None
            if it was not checked.
        weights: As for `counts`.
        confidence: The chance that a label's interval holds its true share of these texts.

    Returns:
        A row for each label: topic, name, the model's count and share, and the estimate with its
        interval from low to high. Those three are null for a label that the model gave to checked
        rows and no check did, since it may be newer than the check.

    Raises:
        InputError: No row is checked, apart from the model's own examples.

    Examples:
        >>> clf, texts = TopicClassifier(["space", "sport"]), ["A rocket", "A late goal"] * 50
        >>> checked = ["space", "sport", "space", "space"] * 10 + [None] * 60
        >>> corrected_shares(clf, texts, checked)["estimate"].round(2).to_list()
        [0.73, 0.27]
    """
    return corrected_counts(weighted(checked_results(model, texts, checked), weights), confidence)


def tables(
    model: Predictor,
    texts: Texts,
    *,
    times: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    checked: Iterable[Any] | None = None,
    weights: Iterable[Any] | None = None,
    sentiment: "bool | SentimentModel" = False,
    checked_praise: Iterable[Any] | None = None,
    checked_complaints: Iterable[Any] | None = None,
    every: Period | None = None,
    day_first: bool | None = None,
    since: Moment | None = None,
    waves: tuple[Moment, Moment] | None = None,
    hold_constant: Iterable[Any] | None = None,
) -> dict[str, pl.DataFrame]:
    """Sum up some texts in the tables that `--tables` adds to a workbook.

    Args:
        model: A classifier, or a fitted topic model.
        texts: The texts.
        times: A date for each text, which adds "Over time" and "Trends".
        groups: A value for each text, which adds "By group" and "Group differences".
        checked: As for `corrected_shares`, whose estimates then join the counts.
        weights: As for `counts`.
        sentiment: As for `results`. It adds "Sentiment" and "Quotes", also by group and over time.
        checked_praise: For each checked text, the labels that it truly praises.
        checked_complaints: And those that it complains of. The two correct "Sentiment".
        every: As for `over_time`.
        day_first: As for `over_time`.
        since: As for `trending`.
        waves: As for `trending`.
        hold_constant: As for `trending`.

    Returns:
        The tables by title, starting with "Codebook" and "Counts".

    Examples:
        >>> counts = tables(TopicClassifier(["space"]), ["A rocket", ""])["Counts"]
        >>> counts.row(0), counts.row(-1)
        (('space', 1, 1.0), ('(response rate)', None, 0.5))
    """
    strings = as_sequence(texts)
    results = weighted(checked_results(model, strings, checked, sentiment), weights)
    results = results.with_variables(time=times, group=groups, stratum=hold_constant)
    comparison = Comparison(since, waves, hold_constant is not None)
    axes = Axes(every=every, day_first=day_first, comparison=comparison)
    found = Summary(results, axes).tables()
    if sentiment:
        results = with_sides(results, checked_praise, checked_complaints)
        found |= sentiment_sheets(model, results, strings, axes)
    return found


def save_tables(tables: Mapping[str, pl.DataFrame], path: str | os.PathLike[str]) -> None:
    """Write a workbook with a sheet for each table, in which text stays text.

    Args:
        tables: The tables by title, such as those from `tables`, and your own rows.
        path: The .xlsx file. It appears whole or not at all.

    Examples:
        >>> save_tables(tables(TopicClassifier(["space"]), ["A rocket"]), "counts.xlsx")
    """
    from whytopic.io.writers.workbook import workbook

    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f"The tables go into a workbook. End {path} in .xlsx.")
    with replace_when_done(Path(path)) as new, new.open("wb") as file, workbook(file, {}, tables):
        pass  # there are no rows to go before the tables


def checked_results(
    model: Predictor,
    texts: Texts,
    checked: Iterable[Any] | None,
    sentiment: "bool | SentimentModel" = False,
) -> Results:
    """A model's results for some texts, with the true labels of any that were checked."""
    results = model.results(texts, sentiment=sentiment)
    if checked is None:
        return results
    truths = read_answers(checked, results.codebook, len(results), no_answer=())
    return with_checked(results, truths.topics)
