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
    clauses = {
        (texts[edit.row] or "")[slice(*edit.span)]: edit.sentiment
        for edit in filter(state.holds, state.learned_sentiments.values())
    }
    model = _fitted(table, question, tuple(clauses.items()), adapts=settings.fit)
    return Opinions(model, given=dict(given))


@lru_cache(2)
def _fitted(
    table: Table, question: str | None, corrections: tuple[tuple[str, str], ...], *, adapts: bool
) -> SentimentModel:
    """Each correction is the words of a mention, and their sentiment."""
    model, corpus = SentimentModel(question), table.texts(table.sample(SAMPLE_SIZE))
    model = model.fit(corpus) if adapts else model
    return model._corrected(dict(corrections), corpus) if corrections else model
