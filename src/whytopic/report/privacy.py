"""Which of a model's words may be shown beside texts that are masked or left out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from whytopic.analysis.tree import Branch
from whytopic.discover.topic import Topic
from whytopic.discover.topic_set import TopicSet
from whytopic.knowledge.lookup import Knowledge
from whytopic.report.masking import all_masked, masked

LEAST_TEXTS = 5  # that must have a word, for a report without texts to show it

WordTest = Callable[[str], bool]
"""Whether a word, a phrase or a name may be shown."""

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Redactor:
    """Turns a user's text, and a model's words, into what may be shown of them."""

    mask: bool
    tests: tuple[WordTest, ...] = ()
    least_texts: int = 0  # the name of a smaller topic would tell what its few texts say

    def text(self, text: str) -> str:
        return masked(text) if self.mask else text

    def texts(self, texts: list[str]) -> list[str]:
        return all_masked(texts) if self.mask else texts

    def words(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if all(test(word) for test in self.tests)]

    def name(self, topic: Topic | Branch, fallback: str) -> str:
        """A model's name for some texts, or else the first of their words that may be shown."""
        words = topic.words + (topic.added if isinstance(topic, Topic) else [])
        name = " and ".join(self.words([topic.name]) or self.words(words)[:2])
        return name if name and topic.size >= self.least_texts else fallback

    def names(self, topics: list[Topic]) -> dict[int, str]:
        """Each topic's name by its id. Those that the user gave stay as they are."""
        names = {t.id: t.name for t in topics if t.named_by_user or self.name(t, "") == t.name}
        for topic in topics:
            if topic.id not in names:
                name = self.name(topic, plain := f"topic {topic.id}")
                names[topic.id] = plain if name in names.values() else name
        return names


def outside_the_mask(texts: list[str], visible: list[str]) -> WordTest:
    """A test that fails the pieces of addresses and numbers. `visible` has the masked texts."""
    hidden: set[str] = set()
    for text, shown in zip(texts, visible, strict=True):
        if text != shown:
            hidden |= set(_WORD.findall(text.casefold())) - set(_WORD.findall(shown.casefold()))

    def test(term: str) -> bool:
        # Digits may come from a text that is not among these.
        suspects = (w for w in _WORD.findall(term.casefold()) if w in hidden or w.isdecimal())
        return masked(term) == term and all(_have(word, visible, 1) for word in suspects)

    return test


def widespread(topics: TopicSet, knowledge: Knowledge, texts: list[str]) -> WordTest:
    """A test that fails the words that only a few different texts have."""
    distinct = list({" ".join(text.casefold().split()): text for text in texts}.values())
    tokenizer, fitted = topics.model.scorer.tokenizer, topics.term_counts.totals
    frequency = np.bincount(tokenizer.matrix(distinct).indices, minlength=len(tokenizer.lexicon))
    pack_size = len(knowledge.lexicon)

    def test(term: str) -> bool:
        for concept, start, end, _ in tokenizer.mentions(term):
            is_stop_word = concept >= 0 and not tokenizer.lexicon.counted[concept]
            if concept >= 0 and frequency[concept] >= LEAST_TEXTS:
                continue
            word = term[start:end]
            is_unused = 0 <= concept < pack_size and not (frequency[concept] or fitted[concept])
            # A name may come from the graph, and then it tells of no one text.
            is_from_pack = (is_unused or is_stop_word) and not _have(word, distinct, 1)
            if not (word == "and" or is_from_pack or _have(word, distinct, LEAST_TEXTS)):
                return False
        return True

    return test


def _have(word: str, texts: list[str], least: int) -> bool:
    """Whether at least so many of the texts have a word."""
    pattern, found = re.compile(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", re.IGNORECASE), 0
    for text in texts:
        found += word.lower() in text.lower() and bool(pattern.search(text))
        if found >= least:
            return True
    return False
