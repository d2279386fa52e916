"""The table's terms, and what is known of each before training: its roles and its valences."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.errors import require
from whytopic.knowledge.lookup import Knowledge
from whytopic.opinion.build import sources
from whytopic.opinion.terms import BAD, EMOJI, GOOD, ROLES

_COMMON_WORDS = 40_000
_MIN_USES = 3  # in the training texts, of a word that is not common
_POLAR = 0.25  # the valence from which a word is good or bad

# Kernel ridge regression of valence on word vectors.
_LANDMARKS, _KERNEL_SHARPNESS, _LINEAR_PART = 2500, 3.0, 0.3
_WRITTEN_WEIGHT, _UNLISTED_WEIGHT = 3.0, 0.15  # of a word, where one of a public lexicon has 1
_PUBLIC_SCALE = 0.35  # each public lexicon's share of a valence


class Vocabulary(NamedTuple):
    """Valences are from -1 to 1."""

    terms: list[str]  # the first stands for every unknown word
    roles: Array
    written: Array  # NaN where the model-written lexicon lacks the term
    public: Array  # terms by public lexicons; 0 where the written one or the grammar has the term
    inferred: Array  # from the valences of similar words

    @property
    def valences(self) -> Array:
        """All sources in one number. The written lexicon overrules the others."""
        others = (_PUBLIC_SCALE * self.public.sum(axis=1) + self.inferred) * (2 / 3)
        return np.where(np.isnan(self.written), others, self.written)


def vocabulary(texts: list[str], public: list[dict[str, float]]) -> Vocabulary:
    grammar: Counter[str] = Counter()
    for role, entries in sources.sections("grammar.txt").items():
        for entry in entries:
            grammar[sources.spelling(entry)] |= 1 << ROLES.index(role)
    lexicons = [sources.written_valences(), *public]
    counts = Counter(word for text in texts for word in sources.spelling(text).split())
    words = require("wordfreq", "packs").top_n_list("en", _COMMON_WORDS)
    words = [*words, *(word for word, count in counts.most_common() if count >= _MIN_USES)]
    words = [word for word in words if word.isascii() and word.isalpha()]
    terms = list(dict.fromkeys(["", *grammar, *words, *(t for some in lexicons for t in some)]))
    is_emoji = [len(term) == 1 and not term.isalnum() for term in terms]
    roles = np.array([grammar[term] for term in terms]) | EMOJI * np.array(is_emoji)

    listed = _looked_up(terms, lexicons)
    is_open = np.isnan(listed[:, 0]) & (roles == 0)
    inferred = _inferred(terms, listed, roles == 0) * (is_open | (np.abs(listed[:, 0]) > 0))
    found = Vocabulary(
        terms, roles, listed[:, 0], np.nan_to_num(listed[:, 1:]) * is_open[:, None], inferred
    )
    polarity = GOOD * (found.valences > _POLAR) | BAD * (found.valences < -_POLAR)
    return found._replace(roles=roles | polarity)


def _looked_up(terms: list[str], lexicons: list[dict[str, float]]) -> Array:
    """Terms by lexicons: the valence of the term, or else of its lemma, or else NaN."""
    lemmatize = require("simplemma", "packs").lemmatize
    lemmas = (lemmatize(term, "en").lower() if term.isalpha() else term for term in terms)
    pairs = zip(terms, lemmas, strict=True)
    return np.array([[some.get(a, some.get(b, np.nan)) for some in lexicons] for a, b in pairs])


def _inferred(terms: list[str], listed: Array, is_content: Array) -> Array:
    """The valence that each term's vector in the built-in pack suggests."""
    knowledge = Knowledge.load()
    concepts = knowledge.lexicon.find_all(terms)
    has_vector = (concepts >= 0) & is_content
    vectors = unit_rows(knowledge.vectors.of(concepts.clip(min=0))) * has_vector[:, None]
    is_written, is_listed = ~np.isnan(listed[:, 0]), ~np.isnan(listed).all(axis=1)
    targets = np.where(is_written, listed[:, 0], _PUBLIC_SCALE * np.nansum(listed[:, 1:], axis=1))
    weights = np.select([is_written, is_listed], [_WRITTEN_WEIGHT, 1.0], _UNLISTED_WEIGHT)

    candidates = np.flatnonzero(is_listed & has_vector)
    landmarks = vectors[np.random.default_rng(0).choice(candidates, _LANDMARKS, replace=False)]
    kernels = np.exp(_KERNEL_SHARPNESS * (vectors @ landmarks.T - 1))
    features = np.hstack([kernels, _LINEAR_PART * vectors]) * has_vector[:, None]
    weighted = features * weights[:, None].astype(np.float32)
    gram = weighted.T @ features + np.eye(features.shape[1])
    return np.asarray(features @ np.linalg.solve(gram, weighted.T @ targets.astype(np.float32)))
