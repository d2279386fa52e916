"""A report's contents as plain data, from which the page, the app and the charts are drawn."""

import warnings
from dataclasses import dataclass

import numpy as np

from whytopic import __version__, progress
from whytopic.analysis.described import described
from whytopic.discover.topic_set import TopicSet
from whytopic.errors import InputError, WhytopicWarning
from whytopic.report import outline
from whytopic.report.chart_data import group_chart, time_chart
from whytopic.report.entries import Entries, shown_part
from whytopic.report.gathered import Gathered
from whytopic.report.outline import Json, as_json
from whytopic.report.privacy import LEAST_TEXTS, Redactor, outside_the_mask, widespread
from whytopic.report.sentiment import sentiment_contents
from whytopic.results.axes import Axes
from whytopic.results.summary import Summary

MOST_BYTES = 9_000_000


@dataclass(frozen=True)
class ReportOptions:
    """What a report shows and hides."""

    title: str
    show_texts: bool = True
    mask: bool = True
    explain: bool = True  # the app asks for each explanation when it is wanted
    fixed_colours: bool = False  # by id however many topics there are, so that no edit changes one


def contents(gathered: Gathered, axes: Axes, options: ReportOptions) -> Json:
    if not gathered.total:
        raise InputError("There are no texts to report on.")
    texts = list(gathered.texts.values())
    with progress.listening(lambda *_: None):
        topics = described(gathered.model, texts, gathered.sample)
    starts = list(map(shown_part, texts))
    visible = Redactor(options.mask).texts(starts)
    tests = [outside_the_mask(starts, visible)] if options.mask else []
    tests += (
        [] if options.show_texts else [widespread(topics, gathered.model._own_knowledge(), texts)]
    )
    shown = Redactor(options.mask, tuple(tests), 0 if options.show_texts else LEAST_TEXTS)
    found = _overview(gathered, topics, axes, options, shown)
    if "sentiment" in gathered.results.table.columns:
        found["sentiment"] = sentiment_contents(gathered, axes, shown, options.show_texts)
    entries = Entries(gathered, {t["id"]: t["name"] for t in found["topics"]}, shown)
    room = MOST_BYTES - len(as_json(found).encode())
    entries.fill(visible if options.show_texts else None, room, with_reasons=options.explain)
    entries.add_coordinates(topics)
    for topic in found["topics"]:
        topic |= entries.place_of(topic["id"])
    return found | {"texts": entries.texts, "reasons": entries.reasons}


def _overview(
    gathered: Gathered,
    topics: TopicSet,
    axes: Axes,
    options: ReportOptions,
    shown: Redactor,
) -> Json:
    progress.report("Comparing the topics")
    results, pack = gathered.results, topics.model.pack
    variables, summary = results.variables.columns, Summary(results, axes)
    listed = outline.topic_list(topics, summary.whole, shown, options.fixed_colours)
    found: Json = {
        "title": shown.text(options.title),
        "noun": results.codebook.noun,
        "total": gathered.total,
        "withoutTopic": results.without_topic(),
        "withSeveral": int((np.bincount(results.pairs()[0]) > 1).sum()),
        "skipped": dict(results.skip_counts().most_common()),
        "unit": summary.unit,
        "notes": shown.texts(summary.notes()),
        "hasTexts": options.show_texts,
        "isMasked": options.mask,
        "topics": listed,
        "noTopic": outline.no_topic(summary),
        "tree": outline.tree(gathered.model, topics, results, shown),
        "version": __version__,
        "pack": pack.name,
        "credits": list(map(str, pack.credits)),
    }
    ranked = [topic["id"] for topic in listed]
    if "time" in variables:
        try:
            found["time"] = time_chart(summary, ranked, shown)
        except InputError as error:  # bad dates must not cost the whole run
            warnings.warn(WhytopicWarning("There is no time chart. ", error), stacklevel=4)
    if "group" in variables:
        found["groups"] = group_chart(summary, ranked, shown)
    return found
