"""A project's sentiment: how its texts are read, and the user's corrections of mentions."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from whytopic.errors import WhytopicWarning
from whytopic.io.table import Table
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.opinion.model import SentimentModel
from whytopic.opinion.opinions import GivenSentiment, Opinions
from whytopic.opinion.question import assumed
from whytopic.results.codebook import NO_TOPIC
from whytopic.web.projects.state import State


def opinions_of(state: State, table: Table, texts: Mapping[int, str | None]) -> Opinions | None:
    """`texts` has those of the corrected rows. A text's copies share its corrections."""
    settings = state.started.settings
    if not settings.sentiment:
        return None
    question, said = assumed(settings.question or None, table.text_columns)
    warnings.warn(WhytopicWarning(said), stacklevel=1)
    given = defaultdict(list)
    for edit in filter(state.holds, state.sentiments.values()):
        topic = NO_TOPIC if edit.label == NO_TOPIC else state.root(edit.label)
        given[texts[edit.row] or ""].append(GivenSentiment(edit.sentiment, topic, *edit.span))
    return Opinions(_fitted(table, question, adapts=settings.fit), given=dict(given))


@lru_cache(1)
def _fitted(table: Table, question: str | None, *, adapts: bool) -> SentimentModel:
    model = SentimentModel(question)
    return model.fit(table.texts(table.sample(SAMPLE_SIZE))) if adapts else model
