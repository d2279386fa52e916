"""Edits that change no weight: renaming, merging and reducing."""

from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from whytopic.arrays import Array
from whytopic.discover.columns import with_table
from whytopic.discover.description import described
from whytopic.discover.findings import EXAMPLES, Findings
from whytopic.discover.kinship import joins
from whytopic.discover.topic import Topic
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge


def renamed(findings: Findings, place: int, name: str, knowledge: Knowledge | None) -> Findings:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A topic's name must be some text, not {name!r}.")
    topics = list(findings.topics)
    for other in topics[:place] + topics[place + 1 :]:
        if other.name.strip().casefold() == name.strip().casefold():
            raise InputError(f"Topic {other.id} is already called {name!r}. Merge the two instead.")
    topics[place] = replace(topics[place], name=name, paths=[], named_by_user=True)
    findings = replace(findings, topics=topics)
    if knowledge is None:
        return findings
    words = findings.model.scorer.tokenizer.lexicon.find_all(topics[place].words).tolist()
    return described(findings, [place], knowledge, {place: words})


def merged(
    findings: Findings, groups: list[list[int]], knowledge: Knowledge
) -> tuple[Findings, Array]:
    """Each group of places as one topic, with the id of its first. Also each old place's new id."""
    grouped = set(chain(*groups))
    groups = sorted(groups + [[p] for p in range(len(findings.topics)) if p not in grouped])
    new_places = np.empty(len(findings.topics), int)
    for place, group in enumerate(groups):
        new_places[group] = place
    table = findings.model.scorer.table
    model = with_table(
        findings.model, replace(table, column_topics=new_places[table.column_topics])
    )
    result = replace(
        findings,
        model=replace(model, goals=[model.goals[group[0]] for group in groups]),
        topics=[_as_one([findings.topics[place] for place in group]) for group in groups],
        tally=findings.tally.summed(groups),
    )
    changed = [place for place, group in enumerate(groups) if len(group) > 1]
    return described(result, changed, knowledge), result.ids[new_places]


def closest_groups(findings: Findings, count: int, knowledge: Knowledge) -> list[list[int]]:
    """The groups of places whose merging leaves `count` topics."""
    groups: dict[int, list[int]] = {}
    for left, right, _ in joins(findings, knowledge)[: max(len(findings.topics) - count, 0)]:
        groups.pop(max(left[0], right[0]), None)
        groups[min(left[0], right[0])] = sorted(left + right)
    return list(groups.values())


def _as_one(topics: list[Topic]) -> Topic:
    named = next((topic for topic in topics if topic.named_by_user), topics[0])
    in_turn = chain(*zip_longest(*(topic.examples for topic in topics)))
    return replace(
        named,
        id=topics[0].id,
        size=sum(topic.size for topic in topics),
        examples=list(filter(None, in_turn))[:EXAMPLES],
    )
