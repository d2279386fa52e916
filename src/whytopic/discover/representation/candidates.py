"""Candidate names for a topic, ranked by a linear model of how well each describes it.

They are the topic's own terms and phrases, and the subjects that its terms lead up to in the graph,
along edges like "is a kind of" and "is used in the context of".
"""

import re
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest, largest_positive, runs, unit_rows
from whytopic.discover.representation.grammar import has_object, has_verb_be, is_boilerplate
from whytopic.discover.representation.priors import upward_edges
from whytopic.discover.representation.profiles import Phrases, Profile, Profiler
from whytopic.discover.settings import FITTED, KEYWORDS, NAMING
from whytopic.text.hashing import MISSING

_PARTICIPLE = re.compile(r"\w{2}[^e\s]ed$")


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
    scores = np.dot(list(FITTED["names"].values()), [features[name] for name in FITTED["names"]])
    order = np.argsort(-scores, kind="stable")
    return Candidates(phrases.at(order), vectors[order], scores[order])


def described_candidates(
    profiler: Profiler, profile: Profile
) -> tuple[Phrases, Array, dict[str, Array]]:
    """The candidates, their vectors, and their features."""
    is_known = profile.concepts < profiler.knowledge.graph.size
    start = _Flow(profile.concepts[is_known], profile.weights[is_known])
    above = _upward(profiler, start)
    own = profile.concepts[: NAMING.candidates]
    subjects = _subjects(profiler, profile, start, above)
    lone = profiler.words(np.append(own, subjects[~np.isin(subjects, own)]), profile)
    phrases = Phrases(*map(np.concatenate, zip(lone, profile.phrases, strict=True)))

    is_term = phrases.terms != MISSING
    terms, lengths = np.where(is_term, phrases.terms, phrases.terms[:, :1]), is_term.sum(axis=1)
    words, places = np.unique(terms, return_inverse=True)
    each = profiler.knowledge.vectors.of(words)
    vectors = unit_rows(np.einsum("it,itk->ik", profiler.salience[terms] * is_term, each[places]))

    # A topic is narrow if its top terms hold most of the total score, and otherwise broad.
    scores, priors, size = profile.scores, profiler.priors, max(profile.size, 1)
    narrowness = scores[:3].sum() / (scores.sum() + 1e-12)
    is_word = lengths + phrases.function_words == 1
    last = terms[np.arange(len(terms)), lengths - 1]
    has_capital = np.array([spelling != spelling.lower() for spelling in phrases.spellings], bool)
    is_participle = np.array([bool(_PARTICIPLE.search(x)) for x in phrases.spellings], bool)
    has_no_head = priors.is_no_noun[last] & ~has_capital
    as_subject = np.exp(-NAMING.narrow_decay * narrowness) * is_word
    counts, rivals = profile.counts, np.delete(profiler.centroids, profile.group, axis=0)
    terms_a_text = counts.totals @ profiler.salience / max(counts.size, 1)
    margin = vectors @ profile.centroid - (rivals @ vectors.T).max(axis=0, initial=0)
    features = {
        "cosine with common terms": vectors @ profiler.direction(counts, profile.index),
        # One text's use of a word says nothing of the others.
        "f-measure": 2 * np.maximum(phrases.uses - 1, 0) / (size + phrases.totals),
        "recall of rarest term": np.sqrt(np.maximum(profile.uses(terms).min(axis=1) - 1, 0) / size),
        "phrase": ~is_word,
        "phrase, if narrow": ~is_word * narrowness,
        "verb and object": np.array(list(map(has_object, phrases.spellings)), bool),
        "word, in long texts": is_word * np.log1p(terms_a_text),
        "capital": has_capital,
        "common word, if narrow": (is_word & ~has_capital) * narrowness * priors.familiarity[last],
        "familiarity": priors.familiarity[terms].min(axis=1),
        "domain": is_word * priors.domain[last],
        "domain's margin over other topics": is_word * priors.domain[last] * margin,
        "subject": as_subject,
        "subject's domain": as_subject * priors.domain[last],
        "subject's support": as_subject * np.sqrt((terms[:, :1] == above.concepts) @ above.amounts),
    }
    # A field that the texts seldom name, and that is as near to another topic, is too wide.
    is_kept = (margin > 0) | np.isin(last, own) | ~is_word
    is_kept &= (phrases.uses >= min(2, size)) | np.isin(last, subjects)
    is_in_pack = (np.abs(each).sum(axis=1)[places] > 0).all(axis=1)
    is_poor = np.array(list(map(is_boilerplate, phrases.spellings, is_in_pack)), bool)
    is_poor |= is_word & (has_no_head | is_participle)  # "declined", "strategic"
    is_poor |= is_word & np.isin(last, profile.collocations.terms)  # "Studio"
    is_statement = is_participle | np.array(list(map(has_verb_be, phrases.spellings)), bool)
    is_poor |= has_no_head & ~is_statement & ((lengths > 2) | priors.is_modifier[last])
    is_kept &= ~is_poor | is_poor[is_kept].all()
    return phrases.at(is_kept), vectors[is_kept], {n: x[is_kept] for n, x in features.items()}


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
    likeness = vectors @ (profile.centroid - profiler.corpus_direction / 2)
    prior = priors.noun[reached] + priors.familiarity[reached] + priors.breadth[reached]
    best = largest(likeness + NAMING.prior * (np.log(support) + prior), NAMING.candidates)
    # One word alone may lead to a sense that the texts do not use, as "Cocoa" does to "chocolate".
    cosines = vectors[best] @ profile.vectors[: NAMING.candidates].T
    is_shared = (cosines >= NAMING.witness_cosine).sum(axis=1) >= NAMING.min_witnesses
    return np.asarray(reached[best][is_shared])


def _upward(profiler: Profiler, flow: _Flow) -> _Flow:
    """One step of spreading activation, to the terms that receive most."""
    upward = upward_edges(profiler.knowledge)
    edges, sources = runs(upward.indptr, flow.concepts)
    reached, inverse = np.unique(upward.indices[edges], return_inverse=True)
    amounts = np.bincount(inverse, flow.amounts[sources] * upward.data[edges], len(reached))
    best = largest_positive(amounts, KEYWORDS.candidates)
    return _Flow(reached[best], amounts[best])


def _on_topic(profiler: Profiler, profile: Profile, flow: _Flow) -> _Flow:
    """Damp the activation of terms that are unlike the topic: they come from wrong senses."""
    likeness = profiler.knowledge.vectors.of(flow.concepts) @ profile.centroid
    return _Flow(flow.concepts[likeness > 0], (flow.amounts * likeness)[likeness > 0])
