"""Segmentation of long texts into passages, at the ends of paragraphs and sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.text.corpus import lengths_of

# In characters.
_SHORT_TEXT = 600  # is one passage
POOLED_TEXT = 1400  # a shorter one is scored whole, since its passages are context for each other
_SHORTEST = 100  # a heading or a line like "Thank you." joins the next passage
_USUAL = 450
_LONGEST = 700

_CLOSE = "[\"'”’»)\\]]*"
# Each starts with a set of characters, which `re` finds far sooner than it tries a choice.
_PARAGRAPH_END = re.compile(rf"[\n.!?。！？؟](?:(?<=\n)|(?<!\n){_CLOSE})[ \t\r]*\n\s*")
_SENTENCE_END = re.compile(
    rf"[.!?؟।。！？](?:(?<=[。！？]){_CLOSE}|(?<!\b[A-Z].)(?<!\b[A-Z][a-z].){_CLOSE}\s+)"
)
_LINE_END, _SPACE, _ANYWHERE = re.compile(r"\n\s*"), re.compile(r"\s+"), re.compile(".{50}", re.S)


class Passage(NamedTuple):
    """A part of a text: `text[start:end]`."""

    start: int
    end: int


class Passages(NamedTuple):
    """The passages of several texts, in order. Every text has at least one."""

    texts: list[str]
    sources: Array  # the row of the text that each is from

    @classmethod
    def of(cls, texts: Sequence[str], longer_than: int = _SHORT_TEXT) -> "Passages":
        whole, counts, done = list(texts), np.ones(len(texts), int), 0
        parts: list[str] = []
        for row in np.flatnonzero(lengths_of(whole) > longer_than).tolist():
            cut = [whole[row][a:b] for a, b in passages_of(whole[row], longer_than)]
            parts += whole[done:row] + cut
            counts[row], done = len(cut), row + 1
        return cls(parts + whole[done:], np.repeat(np.arange(len(whole)), counts))

    @property
    def lengths(self) -> Array:
        return lengths_of(self.texts).astype(np.float64)


def passages_of(text: str, longer_than: int = _SHORT_TEXT) -> list[Passage]:
    """Passages that together cover the text, but for the white space between them."""
    if len(text) <= longer_than:
        return [Passage(0, len(text))]
    cuts = [0]
    for end in _ends(
        text, 0, len(text), (_PARAGRAPH_END, _SENTENCE_END, _LINE_END, _SPACE, _ANYWHERE)
    ):
        if min(end - cuts[-1], len(text) - end) >= _SHORTEST:
            cuts.append(end)
    spans = pairwise([*cuts, len(text)])
    return [Passage(start, start + len(text[start:end].rstrip())) for start, end in spans]


def _ends(text: str, start: int, end: int, patterns: Sequence[re.Pattern[str]]) -> Iterator[int]:
    """Cuts at the first pattern, and within what is still too long, at the later ones."""
    cuts = [match.end() for match in patterns[0].finditer(text, start, end)]
    if patterns[0] is not _PARAGRAPH_END and cuts:
        even = np.linspace(start, end, round((end - start) / _USUAL) + 1)[1:-1]
        nearest = np.rint(np.interp(even, cuts, np.arange(len(cuts)))).astype(int)
        cuts = [cuts[index] for index in np.unique(nearest)]
    for first, last in pairwise([start, *cuts, end]):
        if last - first > _LONGEST and len(patterns) > 1:
            yield from _ends(text, first, last, patterns[1:])
        else:
            yield last
