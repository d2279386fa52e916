"""A report's contents as plain data, from which the page, the app and the charts are drawn."""

import warnings
from dataclasses import dataclass

from whytopic import __version__, analysis, progress
from whytopic.analysis.summary import label_counts
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError, WhytopicWarning
from whytopic.report import outline
from whytopic.report.axes import Axes
from whytopic.report.entries import Entries, shown_part
from whytopic.report.outline import Json, as_json
from whytopic.report.predictions import Predictions
from whytopic.report.privacy import LEAST_TEXTS, Redactor, outside_the_mask, widespread

MOST_BYTES = 9_000_000


@dataclass(frozen=True)
class ReportOptions:
    """What a report shows and hides."""

    title: str
    show_texts: bool = True
    mask: bool = True
    explain: bool = True  # the app asks for each explanation when it is wanted


def contents(predictions: Predictions, axes: Axes, options: ReportOptions) -> Json:
    if not predictions.total:
        raise InputError("There are no texts to report on.")
    texts = list(predictions.texts.values())
    with progress.listening(lambda *_: None):
        topics = analysis.as_topics(predictions.model, texts, topics=predictions.sample["topics"])
    starts = list(map(shown_part, texts))
    visible = Redactor(options.mask).texts(starts)
    tests = [outside_the_mask(starts, visible)] if options.mask else []
    tests += [] if options.show_texts else [widespread(topics, texts)]
    shown = Redactor(options.mask, tuple(tests), 0 if options.show_texts else LEAST_TEXTS)
    found = _overview(predictions, topics, axes, options, shown)
    entries = Entries(predictions, {t["id"]: t["name"] for t in found["topics"]}, shown)
    room = MOST_BYTES - len(as_json(found).encode())
    entries.fill(visible if options.show_texts else None, room, with_reasons=options.explain)
    entries.add_coordinates(topics)
    return found | {"texts": entries.texts, "reasons": entries.reasons}


def _overview(
    predictions: Predictions,
    topics: TopicModel,
    axes: Axes,
    options: ReportOptions,
    shown: Redactor,
) -> Json:
    progress.report("Comparing the topics")
    model, rows, pack = predictions.model, predictions.rows(), topics.model.pack
    lengths = rows["topics"].list.len()
    found: Json = {
        "title": shown.text(options.title),
        "noun": model.noun,
        "total": predictions.total,
        "withoutTopic": int((lengths == 0).sum()),
        "withSeveral": int((lengths > 1).sum()),
        "checked": rows["checked"].count() if "checked" in rows.columns else 0,
        "hasTexts": options.show_texts,
        "isMasked": options.mask,
        "topics": outline.topic_list(topics, label_counts(model, rows), shown),
        "tree": outline.tree(model, topics, rows["topics"], shown),
        "version": __version__,
        "pack": pack.name,
        "credits": list(map(str, pack.credits)),
    }
    if "time" in rows.columns:
        column = {"column": shown.text(axes.time_column or "time")}
        try:
            found["time"] = column | outline.time_chart(model, rows, axes)
        except InputError as error:  # one bad date in a million must not cost the whole run
            warnings.warn(WhytopicWarning("There is no time chart. ", error), stacklevel=4)
    if "group" in rows.columns:
        column = {"column": shown.text(axes.group_column or "group")}
        found["groups"] = column | outline.group_chart(model, rows, shown)
    return found
