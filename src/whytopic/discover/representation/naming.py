"""Topic labelling: the best candidate that no other topic has, or several for a mixed topic."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.discover.representation.candidates import Candidates, ranked_candidates
from whytopic.discover.representation.profiles import Profile, Profiler
from whytopic.discover.settings import NAMING
from whytopic.text.hashing import MISSING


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


def stems(name: str) -> frozenset[str]:
    """What "computer games" and "game computing" have in common."""
    words = name.casefold().replace("-", " ").replace(",", " ").split()
    return frozenset(w[: NAMING.stem_letters] if w.isalpha() else w for w in words)


def own_names(candidates: Candidates) -> Iterator[Name]:
    """A topic's candidates, best first. Only single words are checked for synonyms."""
    phrases = candidates.phrases
    is_word = (phrases.terms[:, 1] == MISSING) & (phrases.function_words == 0)
    for spelling, vector, alone in zip(phrases.spellings, candidates.vectors, is_word, strict=True):
        yield Name(spelling, vector if alone else None)


def is_loose(candidates: Candidates, profile: Profile) -> bool:
    """Whether the best candidate is neither near to the topic nor in many of its texts."""
    vectors, uses = candidates.vectors, candidates.phrases.uses
    if not len(uses) or not vectors[0].any():
        return False
    is_far = vectors[0] @ profile.centroid < NAMING.loose_cosine
    return bool(is_far and uses[0] < NAMING.loose_share * profile.size)


def covering_names(profiler: Profiler, parts: Sequence[Subtopic]) -> Iterator[Name]:
    """Names for several topics as one: by greedy set cover, a word or two for most of them."""
    offered = []
    for first, uncovered in _covers(profiler, parts):
        names, total = [first], _size(parts)
        while _size(uncovered) > NAMING.max_uncovered * total and len(names) < NAMING.max_parts:
            covers = _covers(profiler, uncovered)
            fresh = (
                cover
                for cover in covers
                if stems(cover[0]).isdisjoint(stems(" ".join(names))) or len(uncovered) == 1
            )
            name, uncovered = next(fresh, ("", []))
            names += filter(None, [name])
        if _size(uncovered) > NAMING.max_uncovered * total:
            names[-1] = "more"
        offered.append(" and ".join(filter(None, [", ".join(names[:-1]), names[-1]])))
        yield Name(offered[-1])
    yield Name(f"{offered[0]} ({len(parts)} topics)")


def _covers(profiler: Profiler, parts: Sequence[Subtopic]) -> Iterator[tuple[str, list[Subtopic]]]:
    """Names for some of the parts, best first, each with the parts that it leaves out."""
    if len(parts) > 1:
        profile = profiler.profile([part.topic for part in parts])
        candidates = ranked_candidates(profiler, profile)
        covered = _covered(profiler, candidates, profile, parts)
        shares = covered @ [part.profile.size for part in parts] / max(_size(parts), 1)
        scores = candidates.scores + NAMING.covering_gain * shares
        is_good = (covered.sum(axis=1) > 1) & (scores >= scores.max(initial=0) - NAMING.margin)
        for row in np.argsort(-scores, kind="stable"):
            if is_good[row]:
                left = [part for part, is_in in zip(parts, covered[row], strict=True) if not is_in]
                yield candidates.phrases.spellings[row], left
    for part in sorted(parts, key=lambda part: -part.profile.size):
        yield part.name, [other for other in parts if other is not part]


def _covered(
    profiler: Profiler, candidates: Candidates, whole: Profile, parts: Sequence[Subtopic]
) -> Array:
    """Candidates by parts: whether the texts often have it, or it is a broad term near them."""
    terms = candidates.phrases.terms
    terms = np.where(terms == MISSING, terms[:, :1], terms)
    rates = np.column_stack(
        [part.profile.uses(terms).min(axis=1) / max(part.profile.size, 1) for part in parts]
    )
    centroids = np.array([part.profile.centroid for part in parts]).T
    least = np.maximum(NAMING.covering_ratio * whole.centroid @ centroids, NAMING.covering_cosine)
    is_broad = (terms[:, 0] == terms[:, 1]) & (
        profiler.priors.breadth[terms[:, 0]] >= NAMING.covering_breadth
    )
    is_near = (candidates.vectors @ centroids >= least) & is_broad[:, None]
    has_noun = ~profiler.priors.is_no_noun[terms].all(axis=1, keepdims=True)
    return np.asarray((rates >= NAMING.covering_share) & has_noun | is_near)


def _size(parts: Sequence[Subtopic]) -> float:
    return sum(part.profile.size for part in parts)
