"""Give topics their words, their names and the paths behind the names."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from whytopic.discover.findings import Findings
from whytopic.discover.naming import name_candidates
from whytopic.discover.words import TOP_WORDS, distinct, telling
from whytopic.knowledge.lookup import Knowledge

_ADDED_WORDS = 5
_PATHS = 5
_GOAL_WORDS = 3


def described(
    findings: Findings,
    places: Iterable[int],
    knowledge: Knowledge,
    words: Mapping[int, list[int]] | None = None,
) -> Findings:
    """The findings with some topics described anew. A method may bring `words` of its own."""
    tally, lexicon = findings.tally, findings.model.scorer.reader.lexicon
    topics, goals, places = list(findings.topics), list(findings.model.goals), list(places)
    taken = {
        topic.name.casefold()
        for place, topic in enumerate(topics)
        if topic.named_by_user or place not in places
    }
    for place in sorted(places, key=lambda place: -tally.texts[place]):
        topic = topics[place]
        concepts, merits = telling(tally, place, knowledge)
        top = words[place] if words else distinct(concepts, lexicon, knowledge, TOP_WORDS)
        spelt = [lexicon.terms[concept] for concept in top]
        candidates = name_candidates(concepts, merits, knowledge)
        if topic.named_by_user:
            name = topic.name
        else:
            options = (lexicon.terms[concept] for concept in candidates if concept not in top[:1])
            name = _first_free(options, spelt, taken)
            taken.add(name.casefold())
        named = findings.model.scorer.reader.concepts(name)
        if (whole := lexicon.terms.index(name)) >= 0:
            named = [whole]
        own = tally.of_topic(place)[0]
        offered = np.array(top if words else candidates[: 10 * _ADDED_WORDS], int)
        added = distinct(offered[~np.isin(offered, own)], lexicon, knowledge, TOP_WORDS)
        paths = list(filter(None, knowledge.paths(top, named)))[:_PATHS]
        goals[place] = list(dict.fromkeys(named + top[:_GOAL_WORDS]))
        topics[place] = replace(
            topic,
            name=name,
            words=spelt,
            added=[lexicon.terms[concept] for concept in added],
            paths=paths,
        )
    return replace(findings, model=replace(findings.model, goals=goals), topics=topics)


def _first_free(options: Iterable[str], words: list[str], taken: set[str]) -> str:
    plain = ", ".join(words[:2]) or "topic"
    for names in (options, [plain], (f"{plain} ({number})" for number in count(2))):
        for name in names:
            if name.casefold() not in taken:
                return name
    raise AssertionError("the numbers never run out")
