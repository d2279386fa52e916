"""Lexical weights: a query-likelihood model of each label, and a floor for its own terms."""

from collections import Counter
from itertools import chain, product

import numpy as np
from scipy.sparse import csr_array, vstack

from whytopic.arrays import Array, Sparse, padded
from whytopic.classify.semantic.background import common_vectors
from whytopic.classify.semantic.label_embedding import LabelEmbedding
from whytopic.classify.semantic.settings import LEXICAL
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.linalg import scaled
from whytopic.learning.vocabulary import Vocabulary
from whytopic.parallel import slices
from whytopic.scoring.table import WeightTable
from whytopic.text.hashing import MISSING
from whytopic.text.ngrams import concepts_of

_COSINES_AT_ONCE = 1_000_000


def synonyms(
    labels: list[LabelEmbedding], importance: Array, vocabulary: Vocabulary, knowledge: Knowledge
) -> Sparse:
    """Terms by labels: P(term | label), if a label generates its own terms and their synonyms.

    That is a translation model (Berger and Lafferty 1999).
    """
    each = [sorted({term for terms in label.own_terms for term in terms}) for label in labels]
    terms = np.array([term for terms in each for term in terms], int)
    columns = np.repeat(np.arange(len(labels)), [len(terms) for terms in each])
    lengths = np.sqrt(np.bincount(columns, importance[terms]) + 1e-6)
    own, rows = np.unique(terms, return_inverse=True)
    shares = importance[terms] / lengths[columns]
    by_label = csr_array((shares, (rows, columns)), (len(own), len(labels)))
    vectors = vocabulary.vectors.of(own) * (vocabulary.salience[own, None] > 0)
    for label in (label for label in labels if label.senses):  # its anchor has the sense meant
        vectors[np.isin(own, label.subjects[0])] = label.anchors[0]
    translations = _translations(own, vectors, len(vocabulary.salience), knowledge)
    return scaled(translations @ by_label, rows=importance)


def query_likelihood(synonyms: Sparse) -> Sparse:
    """Terms by labels: log(1 + P(term | label) / P(term | any label)).

    What many labels share, like "card" among banking intents, so counts for little.
    """
    anywhere = synonyms.sum(axis=1) / synonyms.shape[1] + LEXICAL.smoothing
    return scaled(synonyms, rows=1 / anywhere).log1p()


def own_term_floors(
    labels: list[LabelEmbedding], table: WeightTable, vocabulary: Vocabulary, knowledge: Knowledge
) -> Sparse:
    """Terms by labels: what a label's own terms lack of the weight that their rarity earns."""
    cells = {
        (term, column): len(terms)
        for column, label in enumerate(labels)
        for terms in sorted(label.own_terms, key=len, reverse=True)
        for term in terms
    }
    terms, columns = np.array(list(cells), int).reshape(-1, 2).T
    frequency = padded(knowledge.pack.frequency, len(table))[terms]
    floors = np.interp(np.log10(frequency + 1e-12), LEXICAL.log_frequencies, LEXICAL.word_floors)
    floors /= np.array(list(cells.values())) ** LEXICAL.floor_length_power
    floors *= vocabulary.tokenizer.lexicon.counted[terms]
    own, rows, sharers = np.unique(terms, return_inverse=True, return_counts=True)
    lacking = np.maximum(floors / sharers[rows] - table.rows(own)[rows, columns], 0) * (floors > 0)
    return csr_array((lacking, (terms, columns)), (len(table), len(labels)))


def phrase_weights(
    labels: list[LabelEmbedding], table: WeightTable, vocabulary: Vocabulary, least: float = 0
) -> Sparse:
    """Terms by labels: what a label needs to win its own phrases, and to score `least` on them.

    The weight goes to the bigrams that no other label has, so the words alone do not earn it.
    """
    is_bigram = _are_content_bigrams(vocabulary)
    sharers = Counter(term for label in labels for term in set(chain(*label.own_terms)))
    cells: dict[tuple[int, int], float] = {}
    for column, label in enumerate(labels):
        for terms in label.own_terms:
            bigrams = [term for term in terms if is_bigram[term] and sharers[term] == 1]
            scores = table.rows(np.array(terms)).sum(axis=0)
            lacking = least - scores[column]
            if bigrams:
                rival = np.delete(scores, column).max(initial=0)
                lacking = max(lacking, rival + LEXICAL.phrase_margin - scores[column])
            carriers = terms if len(terms) == 1 else bigrams
            for term in carriers:
                cells[term, column] = max(cells.get((term, column), 0), lacking / len(carriers))
            # Where labels do not compete, the phrase takes back what its words gave the others.
            for other, term in product(
                np.flatnonzero(scores > 1).tolist() if least else (), bigrams
            ):
                cells.setdefault((term, other), -scores[other] / len(bigrams))
    terms, columns = np.array(list(cells), int).reshape(-1, 2).T
    return csr_array((list(cells.values()), (terms, columns)), (len(table), len(labels)))


def _are_content_bigrams(vocabulary: Vocabulary) -> Array:
    """For each term, whether it is a bigram with a content word."""
    tokenizer, found = vocabulary.tokenizer, np.zeros(len(vocabulary.salience), bool)
    if ngrams := tokenizer.ngrams:
        found[ngrams.concepts] = tokenizer.lexicon.counted[concepts_of(ngrams.keys)].any(axis=1)
    return found


def importance(vocabulary: Vocabulary, knowledge: Knowledge) -> Array:
    """Smooth inverse frequency for words, a constant for function words, and 0 for bigrams."""
    frequency = padded(knowledge.pack.frequency, len(vocabulary.salience))
    importance: Array = LEXICAL.half_weight_frequency / (LEXICAL.half_weight_frequency + frequency)
    if ngrams := vocabulary.tokenizer.ngrams:
        is_single = concepts_of(ngrams.keys)[:, 0] == MISSING
        importance[ngrams.concepts] = is_single * LEXICAL.function_word
    return importance


def _translations(own: Array, vectors: Array, size: int, knowledge: Knowledge) -> Sparse:
    """Terms by own terms: 1 for the term itself, and a power of the cosine for common synonyms."""
    common, blocks = common_vectors(knowledge), []
    for block in slices(len(common), _COSINES_AT_ONCE // max(len(own), 1)):
        cosines = common[block] @ vectors.T
        blocks.append(csr_array(cosines * (cosines > LEXICAL.min_cosine)))
    similar, shape = vstack(blocks, "csr"), (size, len(own))
    similar.data = similar.data**LEXICAL.power - LEXICAL.min_cosine**LEXICAL.power
    similar.resize(*shape)
    return similar.maximum(csr_array((np.ones(len(own)), (own, np.arange(len(own)))), shape))
