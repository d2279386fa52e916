"""Describe topics: their keywords, their names and the paths behind the names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from whytopic.discover.representation.candidates import Candidates, ranked_candidates
from whytopic.discover.representation.keywords import distinct, is_vague, top_terms, top_words
from whytopic.discover.representation.naming import (
    Name,
    Subtopic,
    TakenNames,
    covering_names,
    own_names,
)
from whytopic.discover.representation.profiles import Profile, Profiler
from whytopic.discover.topic import Namer, Representation, Topic
from whytopic.discover.topic_set import TopicSet
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.hashing import MISSING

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
    namer: Namer | None = None,
    merged: Mapping[int, Iterator[Name]] | None = None,
) -> TopicSet:
    """The topic set with some topics described anew.

    A method may bring `words` of its own. `merged` has the names for topics that had several parts.
    """
    profiler, topics = _profiler(topic_set, knowledge), list(topic_set.topics)
    indices, offers = list(indices), []
    for index in indices:
        topic, profile = topics[index], profiler.profile([index])
        candidates = ranked_candidates(profiler, profile)
        if not (keep_names and topic.worded_by_user):
            own = (words or {}).get(index)
            topics[index] = _with_words(topic, profiler, profile, candidates, own)
        if not (topic.name if keep_names else topic.named_by_user):
            names = _names(topics[index], profile, candidates)
            offers.append(
                (-candidates.scores.max(initial=0), index, merged[index] if merged else names)
            )
    to_name = {index for _, index, _ in offers}
    kept = (topic.name for index, topic in enumerate(topics) if index not in to_name)
    taken = TakenNames(kept, knowledge.vectors.dimensions)
    # Of two topics that want one name, the one that it suits better gets it.
    for _, index, names in sorted(offers):
        topics[index] = _named(topics[index], names, namer, taken)
    return with_paths(replace(topic_set, topics=topics), indices, knowledge)


def with_paths(topic_set: TopicSet, indices: list[int], knowledge: Knowledge) -> TopicSet:
    """The topic set with the paths from some topics' words to their names, as those now are."""
    topics, label_concepts = list(topic_set.topics), list(topic_set.model.label_concepts)
    lexicon = topic_set.model.scorer.tokenizer.lexicon
    words = iter(lexicon.find_all(w for index in indices for w in topics[index].words).tolist())
    names = lexicon.tokens([topics[index].name for index in indices])
    for index, (first, end) in zip(indices, pairwise(names.words.rows), strict=True):
        top = [concept for concept in islice(words, len(topics[index].words)) if concept != MISSING]
        named = [
            concept for concept in names.concepts[first:end].tolist() if lexicon.counted[concept]
        ]
        paths = knowledge.paths([concept for concept in top if concept not in named], named)
        # A name of the user's, like "Tier 2", may say nothing of the subject.
        goals = named + top[:_GOAL_WORDS] * (topics[index].named_by_user or not named)
        label_concepts[index] = list(dict.fromkeys(goals))
        topics[index] = replace(topics[index], paths=sorted(filter(None, paths), key=len)[:_PATHS])
    model = replace(topic_set.model, label_concepts=label_concepts)
    return replace(topic_set, model=model, topics=topics)


class GroupDescriber:
    """Describes groups of a model's topics, as parents or for merging."""

    def __init__(
        self, topic_set: TopicSet, knowledge: Knowledge, namer: Namer | None = None
    ) -> None:
        self._namer = namer
        self._taken = TakenNames((t.name for t in topic_set.topics), knowledge.vectors.dimensions)
        self._topics, self._profiler = topic_set.topics, _profiler(topic_set, knowledge)

    def names(self, group: Sequence[int]) -> Iterator[Name]:
        """Names that cover most of the texts of the topics at these indices, best first."""
        parts = [Subtopic(i, self._topics[i].name, self._profiler.profile([i])) for i in group]
        return covering_names(self._profiler, parts)

    def describe(self, group: list[int]) -> Topic:
        """The topics at these indices as one, with its words and a name that is still free."""
        profile = self._profiler.profile(group)
        words = top_words(self._profiler, profile, top_terms(self._profiler, profile))
        topic = replace(Topic.joining([self._topics[index] for index in group]), words=words)
        return _named(topic, self.names(group), self._namer, self._taken)


def _profiler(topic_set: TopicSet, knowledge: Knowledge) -> Profiler:
    return Profiler(topic_set.term_counts, topic_set.model.scorer.tokenizer.lexicon, knowledge)


def _with_words(
    topic: Topic,
    profiler: Profiler,
    profile: Profile,
    candidates: Candidates,
    own: list[int] | None,
) -> Topic:
    """With its top words, or the method's `own`, and the words that knowledge added."""
    lexicon, phrases = profiler.lexicon, candidates.phrases
    if own is None:
        words = top_words(profiler, profile, top_terms(profiler, profile))
        unused = phrases.terms[phrases.uses == 0, 0]
        added = distinct(unused, lexicon, profiler.knowledge, _ADDED_WORDS)
    else:
        words = [lexicon.terms[concept] for concept in own]
        added = np.array(own, int)[profile.uses(np.array(own, int)) == 0].tolist()
    terms = [lexicon.terms[concept] for concept in added]
    return replace(topic, words=words, added=terms, worded_by_user=False)


def _names(topic: Topic, profile: Profile, candidates: Candidates) -> Iterator[Name]:
    """Names in order. The top two words come last."""
    pair = Name(" and ".join([word for word in topic.words if " and " not in word][:2]) or "topic")
    return chain([Name(_VAGUE)] * is_vague(profile), own_names(candidates), [pair])


def _named(topic: Topic, names: Iterator[Name], namer: Namer | None, taken: TakenNames) -> Topic:
    """With what the namer gives, if anything. If another topic has its name, ours is appended."""
    name, words = _checked(namer(list(topic.words), list(topic.examples)) if namer else None)
    if given := " ".join((name or "").split()):
        names = chain([Name(given)], (Name(f"{given} ({own.spelling})") for own in names))
    if words:
        topic = replace(topic, words=list(words), worded_by_user=True)
    return replace(topic, name=taken.take(names))


def _checked(given: object) -> Representation:
    name, words = given if isinstance(given, Representation) else (given, None)
    are_words = isinstance(words, list | tuple) and all(isinstance(word, str) for word in words)
    if not isinstance(name, str | None) or not (words is None or are_words):
        raise InputError(
            "`namer` must return a string, a `Representation` of a string and strings, or "
            f"None, not {given!r:.80}."
        )
    return Representation(name, words)
