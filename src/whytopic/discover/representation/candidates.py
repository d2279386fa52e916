"""Candidate names for a topic, ranked by a linear model of how well each describes it.

They are the topic's own terms and phrases, and the subjects that its terms lead up to in the graph,
along edges like "is a kind of" and "is used in the context of".
"""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest, largest_positive, runs, unit_rows
from whytopic.discover.representation.priors import upward_edges
from whytopic.discover.representation.profiles import Phrases, Profile, Profiler
from whytopic.discover.settings import NAME_WEIGHTS, NAMING
from whytopic.text.hashing import MISSING


class Candidates(NamedTuple):
    """Names for a topic, best first."""

    phrases: Phrases
    vectors: Array
    scores: Array


class _Flow(NamedTuple):
    concepts: Array
    amounts: Array


def ranked_candidates(profiler: Profiler, profile: Profile) -> Candidates:
    phrases, vectors, features = described_candidates(profiler, profile)
    scores = np.dot(list(vars(NAME_WEIGHTS).values()), [features[n] for n in vars(NAME_WEIGHTS)])
    order = np.argsort(-scores, kind="stable")
    return Candidates(phrases.at(order), vectors[order], scores[order])


def described_candidates(
    profiler: Profiler, profile: Profile
) -> tuple[Phrases, Array, dict[str, Array]]:
    """The candidates, their vectors, and their features by the names in `NameWeights`."""
    is_known = profile.concepts < profiler.knowledge.graph.size
    start = _Flow(profile.concepts[is_known], profile.weights[is_known])
    above = _upward(profiler, start)
    own, subjects = profile.concepts[: NAMING.own_terms], _subjects(profiler, profile, start, above)
    lone = profiler.words(np.append(own, subjects[~np.isin(subjects, own)]), profile)
    phrases = Phrases(*map(np.concatenate, zip(lone, profile.phrases, strict=True)))

    is_term = phrases.terms != MISSING
    terms, lengths = np.where(is_term, phrases.terms, phrases.terms[:, :1]), is_term.sum(axis=1)
    words, places = np.unique(terms, return_inverse=True)
    each = profiler.knowledge.vectors.of(words)
    vectors = unit_rows(np.einsum("it,itk->ik", profiler.salience[terms] * is_term, each[places]))
    directions = np.array([profile.centroid, profiler.direction(profile.counts, profile.index)])
    cosines = np.where(vectors.any(axis=1), directions @ vectors.T, NAMING.unknown_cosine)
    # Each topic term's highest cosine with any term of the candidate.
    nearness = np.maximum(each @ profile.vectors.T, words[:, None] == profile.concepts)
    nearness = nearness[places].max(axis=1)
    is_within = (terms[:, None, :, None] == terms[None, :, None, :]).any(axis=3).all(axis=2)
    in_longer = (is_within & (lengths > lengths[:, None])) * phrases.uses

    # A topic is narrow if its top terms hold most of the total score, and otherwise broad.
    scores, priors, size = profile.scores, profiler.priors, profile.size
    narrowness = scores[:3].sum() / (scores.sum() + 1e-12)
    is_phrase = lengths + phrases.function_words > 1
    has_capital = np.array([spelling != spelling.lower() for spelling in phrases.spellings], bool)
    as_subject = np.interp(narrowness, NAMING.broad_range, [1, 0]) * ~is_phrase
    as_unused = as_subject * np.exp(-phrases.uses / max(size, 1) / NAMING.rare_share)
    features = {
        "cosine": cosines[0],
        "common_cosine": cosines[1],
        "coverage": nearness @ profile.weights,
        "core_coverage": (nearness * nearness * nearness) @ scores**2 / (scores @ scores + 1e-12),
        "f_measure": 2 * phrases.uses / (size + phrases.totals + 1e-12),
        "term_recall": np.sqrt(profile.uses(terms).min(axis=1) / max(size, 1)),
        "fragment": np.minimum(in_longer.max(axis=1, initial=0) / (phrases.uses + 1), 1),
        "phrase": is_phrase,
        "narrow_phrase": is_phrase * narrowness,
        "third_term": lengths > 2,
        "function_word": phrases.function_words**2,
        "negation": phrases.is_negated,
        "no_noun": priors.is_no_noun[terms].all(axis=1) & ~has_capital,
        "common_word": ~(is_phrase | has_capital) * narrowness * priors.familiarity[terms[:, 0]],
        "wide_coverage": as_subject * nearness.sum(axis=1) / max(len(scores), 1),
        "proper_noun": priors.is_proper[terms].any(axis=1),
        "capital": has_capital,
        "generality": as_subject * priors.generality[terms[:, 0]],
        "unused": as_unused,
        "general_unused": as_unused * priors.generality[terms[:, 0]],
        "corpus_cosine": as_subject * (vectors @ profiler.corpus_direction),
        "domain": as_subject * priors.domain[terms[:, 0]],
        "support": as_subject * np.sqrt((terms[:, :1] == above.concepts) @ above.amounts),
    }
    return phrases, vectors, features


def _subjects(profiler: Profiler, profile: Profile, start: _Flow, above: _Flow) -> Array:
    """The best broader terms within two edges, each close to several of the topic's words."""
    knowledge, priors = profiler.knowledge, profiler.priors
    near = _on_topic(profiler, profile, above)
    far = _on_topic(profiler, profile, _upward(profiler, near))
    reached, indices = np.unique(np.concatenate([start[0], near[0], far[0]]), return_inverse=True)
    support = np.bincount(indices, np.concatenate([start[1] / 2, near[1], far[1] / 2]))
    kept = knowledge.presentable[reached] & (profiler.salience[reached] > 0)
    if foreign := profiler.lexicon.foreign:  # texts in German get a German name
        language = np.bincount(foreign.positions(profile.concepts), minlength=1).argmax()
        kept &= foreign.positions(reached) == language
    reached, support = reached[kept], support[kept]
    vectors = knowledge.vectors.of(reached)
    prior = priors.noun[reached] + priors.familiarity[reached] + priors.breadth[reached] / 2
    scores = vectors @ (profile.centroid - NAMING.contrast * profiler.corpus_direction)
    scores += NAMING.support * np.log(support) + NAMING.prior * prior
    best = largest(scores + NAMING.domain * priors.domain[reached], NAMING.subjects)
    # One word alone may lead to a sense that the texts do not use, as "Cocoa" does to "chocolate".
    cosines = vectors[best] @ profile.vectors[: NAMING.witnesses].T
    is_shared = (cosines >= NAMING.witness_cosine).sum(axis=1) >= NAMING.min_witnesses
    return np.asarray(reached[best][is_shared])


def _upward(profiler: Profiler, flow: _Flow) -> _Flow:
    """One step of spreading activation, to the terms that receive most."""
    upward = upward_edges(profiler.knowledge)
    edges, sources = runs(upward.indptr, flow.concepts)
    reached, inverse = np.unique(upward.indices[edges], return_inverse=True)
    amounts = np.bincount(inverse, flow.amounts[sources] * upward.data[edges], len(reached))
    best = largest_positive(amounts, NAMING.beam)
    return _Flow(reached[best], amounts[best])


def _on_topic(profiler: Profiler, profile: Profile, flow: _Flow) -> _Flow:
    """Damp the activation of terms that are unlike the topic: they come from wrong senses."""
    likeness = profiler.knowledge.vectors.of(flow.concepts) @ profile.centroid
    return _Flow(flow.concepts[likeness > 0], (flow.amounts * likeness)[likeness > 0])
