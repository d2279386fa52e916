"""All that a report shows, as plain data. The page, the app and the images are drawn from it."""

import warnings
from dataclasses import dataclass

from whytopic import __version__, analysis, progress
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError, WhytopicWarning
from whytopic.report import outline
from whytopic.report.axes import Axes
from whytopic.report.census import Census
from whytopic.report.entries import Entries
from whytopic.report.masking import masked
from whytopic.report.outline import Json, Shown
from whytopic.report.page import as_json

MOST_BYTES = 9_000_000


@dataclass(frozen=True)
class Style:
    title: str
    show_texts: bool = True
    mask: bool = True
    explain: bool = True  # the app asks for each explanation when it is wanted

    @property
    def shown(self) -> Shown:
        return masked if self.mask else str


def contents(census: Census, axes: Axes, style: Style) -> Json:
    if not census.total:
        raise InputError("There are no texts to report on.")
    model = census.model
    if isinstance(model, TopicModel):
        topics = model
    else:
        with progress.listening(lambda *_: None):
            topics = analysis.as_topics(model, list(census.texts.values()))
    found = _overview(census, topics, axes, style)
    entries, room = Entries(style.shown), MOST_BYTES - len(as_json(found).encode())
    entries.fill(census, room, with_texts=style.show_texts, with_reasons=style.explain)
    entries.place(census, topics)
    return found | {"texts": entries.texts, "reasons": entries.reasons}


def _overview(census: Census, topics: TopicModel, axes: Axes, style: Style) -> Json:
    progress.report("Comparing the topics")
    model, members, shown, pack = census.model, census.members(), style.shown, topics.model.pack
    found: Json = {
        "title": shown(style.title),
        "noun": "topic" if isinstance(model, TopicModel) else "label",
        "total": census.total,
        "withoutTopic": census.without_topic(),
        "hasTexts": style.show_texts,
        "isMasked": style.mask,
        "topics": outline.topic_list(topics, members, shown),
        "tree": outline.tree(model, topics, shown),
        "version": __version__,
        "pack": pack.name,
        "credits": list(map(str, pack.credits)),
    }
    if len(members) and "time" in members.columns:
        column = {"column": shown(axes.time_column or "time")}
        try:
            found["time"] = column | outline.time_chart(topics, members, axes)
        except InputError as error:  # one bad date in a million must not cost the whole run
            warnings.warn(f"There is no time chart. {error}", WhytopicWarning, stacklevel=4)
    if len(members) and "group" in members.columns:
        column = {"column": shown(axes.group_column or "group")}
        found["groups"] = column | outline.group_chart(topics, members, shown)
    return found
