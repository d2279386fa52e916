"""Topic labelling: the best candidate that no other topic has, or several for a mixed topic."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.discover.representation.candidates import Candidates, ranked_candidates
from whytopic.discover.representation.grammar import stems
from whytopic.discover.representation.profiles import Profile, Profiler
from whytopic.discover.settings import NAMING
from whytopic.text.hashing import MISSING

_OFFERED = 4  # of a group's best candidates; others name it worse than its parts' names do
_MOST_PARTS = 3  # of a name like "sport, film and music"


class Name(NamedTuple):
    spelling: str
    vector: Array | None = None  # where its synonyms are to be kept from other topics


class Subtopic(NamedTuple):
    """One of the topics that make up a larger one."""

    topic: int  # its index
    name: str
    profile: Profile


class TakenNames:
    """The names in use. A new one has other stems than each, and is no synonym of any."""

    def __init__(self, names: Iterable[str], dimensions: int) -> None:
        self._stems = set(map(stems, names))
        self._vectors = np.zeros((0, dimensions), np.float32)

    def take(self, names: Iterable[Name]) -> str:
        """Take the first of these names that is free; failing that, the first with a number."""
        refused = []
        for name in names:
            if self._take(name):
                return name.spelling
            refused.append(name.spelling)
        return next(new for n in count(2) if self._take(Name(new := f"{refused[0]} {n}")))

    def _take(self, name: Name) -> bool:
        if stems(name.spelling) in self._stems:
            return False
        if name.vector is not None:
            if (self._vectors @ name.vector >= NAMING.synonym_cosine).any():
                return False
            self._vectors = np.vstack([self._vectors, name.vector])
        self._stems.add(stems(name.spelling))
        return True


def own_names(candidates: Candidates) -> Iterator[Name]:
    """A topic's candidates, best first. Only single words are checked for synonyms."""
    phrases = candidates.phrases
    is_word = (phrases.terms[:, 1] == MISSING) & (phrases.function_words == 0)
    for spelling, vector, alone in zip(phrases.spellings, candidates.vectors, is_word, strict=True):
        yield Name(spelling, vector if alone else None)


def covering_names(profiler: Profiler, parts: Sequence[Subtopic]) -> Iterator[Name]:
    """Names for several topics as one: by greedy set cover, a word or two for most of them."""
    offered = []
    for left_out, (first, uncovered) in product(
        (NAMING.max_uncovered, 0), _covers(profiler, parts)
    ):
        names, most = [first], left_out * _size(parts)
        while _size(uncovered) > most and len(names) < _MOST_PARTS:
            covers = _covers(profiler, uncovered)
            fresh = (
                cover
                for cover in covers
                if stems(cover[0]).isdisjoint(stems(" ".join(names))) or len(uncovered) == 1
            )
            name, uncovered = next(fresh, ("", []))
            names += filter(None, [name])
        if _size(uncovered) > most:
            names[-1] = "more"
        offered.append(_listed(names))
        yield Name(offered[-1])
    yield Name(f"{offered[0]} ({len(parts)} topics)")


def _listed(names: list[str]) -> str:
    """Names as a list in prose, in which no item comes twice."""
    items = (item for name in names for item in name.replace(" and ", ", ").split(", "))
    *others, last = {stems(item): item for item in items}.values()
    return f"{', '.join(others)} and {last}" if others else last


def _covers(profiler: Profiler, parts: Sequence[Subtopic]) -> Iterator[tuple[str, list[Subtopic]]]:
    """Names for the largest part and perhaps others, best first, with the parts left out."""
    largest = max(parts, key=lambda part: part.profile.size)
    if len(parts) > 1:
        profile = profiler.profile([part.topic for part in parts])
        candidates = ranked_candidates(profiler, profile)
        covered = _covered(profiler, candidates, parts)
        is_good = (covered.sum(axis=1) > 1) & covered[:, parts.index(largest)]
        rows = np.flatnonzero(is_good[:_OFFERED])
        sizes = covered[rows] @ [part.profile.size for part in parts]
        for row in rows[np.argsort(-sizes, kind="stable")]:
            left = [part for part, is_in in zip(parts, covered[row], strict=True) if not is_in]
            yield candidates.phrases.spellings[row], left
    yield largest.name, [part for part in parts if part is not largest]


def _covered(profiler: Profiler, candidates: Candidates, parts: Sequence[Subtopic]) -> Array:
    """Candidates by parts: whether the texts often have it, or it is a broad term near them."""
    terms = candidates.phrases.terms
    terms = np.where(terms == MISSING, terms[:, :1], terms)
    rates = np.column_stack(
        [part.profile.uses(terms).min(axis=1) / max(part.profile.size, 1) for part in parts]
    )
    centroids = np.array([part.profile.centroid for part in parts]).T
    cosines = candidates.vectors @ centroids
    is_broad = (terms[:, 0] == terms[:, 1]) & (
        profiler.priors.breadth[terms[:, 0]] >= NAMING.covering_breadth
    )
    is_near = cosines >= NAMING.covering_cosine
    is_used = rates >= 0.5
    has_noun = ~profiler.priors.is_no_noun[terms].all(axis=1, keepdims=True)
    return np.asarray(has_noun & (is_used | is_near & is_broad[:, None]))


def _size(parts: Sequence[Subtopic]) -> float:
    return sum(part.profile.size for part in parts)
