"""Give topics their words, their names and the paths behind the names."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, count

import numpy as np

from whytopic.discover.findings import Findings
from whytopic.discover.kinship import centres
from whytopic.discover.naming import Namer, roots
from whytopic.discover.words import distinct, is_vague, telling, top_words
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.lexicon import Lexicon
from whytopic.text.tokenizer import Tokenizer

_ADDED_WORDS = 5
_PATHS = 5
_GOAL_WORDS = 2
_VAGUE = "miscellaneous"


def described(
    findings: Findings,
    places: Iterable[int],
    knowledge: Knowledge,
    words: Mapping[int, list[int]] | None = None,
    *,
    keep_names: bool = False,
) -> Findings:
    """The findings with some topics described anew. A method may bring `words` of its own."""
    tally, lexicon = findings.tally, findings.model.scorer.tokenizer.lexicon
    topics, goals, places = list(findings.topics), list(findings.model.goals), list(places)
    to_name = {p for p in places if not (topics[p].name if keep_names else topics[p].named_by_user)}
    taken = {roots(topic.name) for place, topic in enumerate(topics) if place not in to_name}
    whole_corpus = centres(tally.summed([list(range(len(tally)))]), knowledge)[0] * (len(tally) > 1)
    namer = Namer(knowledge, lexicon, whole_corpus)
    for place in sorted(places, key=lambda place: -tally.texts[place]):
        concepts, merits = telling(tally, place, knowledge)
        used, counts = tally.of_topic(place)
        uses = counts[np.searchsorted(used, concepts)]
        top = words[place] if words else top_words(concepts, merits, uses, lexicon, knowledge)
        candidates = namer.candidates(concepts, merits, used)
        if place in to_name:
            names = candidates.names(top[0] if top else None, knowledge)
            name, named = _free_name(names, top, taken, lexicon)
            if is_vague(concepts, merits, knowledge) and roots(_VAGUE) not in taken:
                name, named = _VAGUE, []
            taken.add(roots(name))
        else:
            name, named = topics[place].name, Tokenizer(lexicon).concepts(topics[place].name)
        offered = np.array(top if words else candidates.concepts, int)
        added = offered[~np.isin(offered, used)].tolist()
        if not words:
            added = distinct(np.array(added, int), lexicon, knowledge, _ADDED_WORDS)
        paths = knowledge.paths([concept for concept in top if concept not in named], named)
        goals[place] = list(dict.fromkeys(named + top[:_GOAL_WORDS]))
        topics[place] = replace(
            topics[place],
            name=name,
            words=[lexicon.terms[concept] for concept in top],
            added=[lexicon.terms[concept] for concept in added],
            paths=sorted(filter(None, paths), key=len)[:_PATHS],
        )
    return replace(findings, model=replace(findings.model, goals=goals), topics=topics)


def _free_name(
    names: Iterable[list[int]], top: list[int], taken: set[frozenset[str]], lexicon: Lexicon
) -> tuple[str, list[int]]:
    """The best name that no other topic has, with its concepts; failing that, the top words."""
    for concepts in chain(names, [top[:2]]):
        name = " and ".join(lexicon.terms[concept] for concept in concepts) or "topic"
        if roots(name) not in taken:
            return name, concepts
    return next(new for n in count(2) if roots(new := f"{name} {n}") not in taken), concepts
