"""Describe topics: their keywords, their names and the paths behind the names."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, count

import numpy as np

from whytopic.discover.representation.keywords import distinct, is_vague, salient_terms, top_words
from whytopic.discover.representation.naming import GraphNamer, roots
from whytopic.discover.topic_set import TopicSet
from whytopic.discover.topic_similarity import centroids
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.lexicon import Lexicon
from whytopic.text.tokenizer import Tokenizer

_ADDED_WORDS = 5
_PATHS = 5
_GOAL_WORDS = 2
_VAGUE = "miscellaneous"


def describe_topics(
    topic_set: TopicSet,
    indices: Iterable[int],
    knowledge: Knowledge,
    words: Mapping[int, list[int]] | None = None,
    *,
    keep_names: bool = False,
) -> TopicSet:
    """The topic set with some topics described anew. A method may bring `words` of its own."""
    term_counts, lexicon = topic_set.term_counts, topic_set.model.scorer.tokenizer.lexicon
    topics, label_concepts, indices = (
        list(topic_set.topics),
        list(topic_set.model.label_concepts),
        list(indices),
    )
    to_name = {
        p for p in indices if not (topics[p].name if keep_names else topics[p].named_by_user)
    }
    taken = {roots(topic.name) for index, topic in enumerate(topics) if index not in to_name}
    whole_corpus = centroids(term_counts.summed([list(range(len(term_counts)))]), knowledge)[0] * (
        len(term_counts) > 1
    )
    namer = GraphNamer(knowledge, lexicon, whole_corpus)
    for index in sorted(indices, key=lambda index: -term_counts.texts[index]):
        concepts, scores = salient_terms(term_counts, index, knowledge)
        is_word = lexicon.counted[concepts] > 0
        concepts, scores = concepts[is_word], scores[is_word]
        used, counts = term_counts.of_topic(index)
        uses = counts[np.searchsorted(used, concepts)]
        top = words[index] if words else top_words(concepts, scores, uses, lexicon, knowledge)
        candidates = namer.candidates(concepts, scores, used)
        if index in to_name:
            names = candidates.names(top[0] if top else None, knowledge)
            name, named = _free_name(names, top, taken, lexicon)
            if is_vague(concepts, scores, knowledge) and roots(_VAGUE) not in taken:
                name, named = _VAGUE, []
            taken.add(roots(name))
        else:
            name, named = topics[index].name, Tokenizer(lexicon).concepts(topics[index].name)
        offered = np.array(top if words else candidates.concepts, int)
        added = offered[~np.isin(offered, used)].tolist()
        if not words:
            added = distinct(np.array(added, int), lexicon, knowledge, _ADDED_WORDS)
        paths = knowledge.paths([concept for concept in top if concept not in named], named)
        label_concepts[index] = list(dict.fromkeys(named + top[:_GOAL_WORDS]))
        topics[index] = replace(
            topics[index],
            name=name,
            words=[lexicon.terms[concept] for concept in top],
            added=[lexicon.terms[concept] for concept in added],
            paths=sorted(filter(None, paths), key=len)[:_PATHS],
        )
    return replace(
        topic_set, model=replace(topic_set.model, label_concepts=label_concepts), topics=topics
    )


def _free_name(
    names: Iterable[list[int]], top: list[int], taken: set[frozenset[str]], lexicon: Lexicon
) -> tuple[str, list[int]]:
    """The best name that no other topic has, with its concepts; failing that, the top words."""
    for concepts in chain(names, [top[:2]]):
        name = " and ".join(lexicon.terms[concept] for concept in concepts) or "topic"
        if roots(name) not in taken:
            return name, concepts
    return next(new for n in count(2) if roots(new := f"{name} {n}") not in taken), concepts
