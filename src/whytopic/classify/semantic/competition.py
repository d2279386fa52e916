"""The component for several labels a text: each term speaks for its nearest label alone."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from whytopic.arrays import Sparse, SparseRows, padded
from whytopic.classify.semantic.background import general_language
from whytopic.classify.semantic.label_embedding import LabelEmbedding
from whytopic.classify.semantic.settings import NEAREST
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.vocabulary import Vocabulary
from whytopic.parallel import in_parallel, slices
from whytopic.text.tokenizer import Tokenizer

_NEGLIGIBLE = 1e-3


class _Part(NamedTuple):
    """A word that says only part of what a phrase does, like "staff" of "staff shortage"."""

    concept: int
    label: int  # that the terms nearest to it speak for
    max_weight: float


def nearest_label_weights(
    labels: list[LabelEmbedding], vocabulary: Vocabulary, knowledge: Knowledge
) -> Sparse:
    """Terms by labels: a term's similarity to each label, shared out in favour of the nearest."""
    size, anchors = len(vocabulary.salience), np.vstack([label.anchors for label in labels])
    anchor_labels = np.repeat(np.arange(len(labels)), [len(label.anchors) for label in labels])
    anchored, firsts = np.unique(anchor_labels, return_index=True)
    directions = np.array([label.direction for label in labels])
    reach = SparseRows.by_column(size, [label.reach for label in labels])

    parts = _parts(labels, vocabulary, knowledge)
    part_vectors = vocabulary.vectors.of([part.concept for part in parts])

    def weigh(block: slice) -> Sparse:
        terms = np.arange(block.start, block.stop)
        vectors = vocabulary.vectors.of(terms)
        similarity = vectors @ directions.T * (1 - NEAREST.anchor_share)
        closest = np.zeros(len(terms), np.float32)
        if len(anchors):
            nearest = np.maximum.reduceat(vectors @ anchors.T, firsts, axis=1)
            similarity[:, anchored] += NEAREST.anchor_share * nearest
            closest = nearest.max(axis=1)
        similarity += NEAREST.expansion_weight * reach.dense_rows(terms)
        strength = np.maximum(similarity - NEAREST.min_similarity, 0) ** NEAREST.power
        shares = strength**2 / (np.sum(strength**2, axis=1, keepdims=True) + 1e-12)
        weights = strength * shares * vocabulary.salience[terms, None]
        strongest = weights.sum(axis=1)
        for part, cosines in zip(parts, part_vectors @ vectors.T, strict=True):
            is_nearer = cosines > closest
            weights[is_nearer], closest[is_nearer] = 0, cosines[is_nearer]
            weights[is_nearer, part.label] = np.minimum(strongest[is_nearer], part.max_weight)
        return csr_array(weights * (weights > _NEGLIGIBLE))

    return vstack(in_parallel(weigh, slices(size, 4096)), "csr")


def _parts(
    labels: list[LabelEmbedding], vocabulary: Vocabulary, knowledge: Knowledge
) -> list[_Part]:
    """Words that several labels' phrases share, and the much commoner word of a phrase.

    Between two labels, a shared word goes to the one whose other words are more often meant.
    Otherwise a part is too weak to give a label on its own.
    """
    frequency = padded(knowledge.pack.frequency, len(vocabulary.salience))
    general = general_language(knowledge)
    rests: dict[int, dict[int, list[int]]] = defaultdict(dict)
    words = Tokenizer(knowledge.lexicon.literal(forms=True, phrases=False))
    for column, label in enumerate(labels):
        for subject in label.subjects:
            for concept in subject:
                rests[concept][column] = [other for other in subject if other != concept]
                if " " in (term := vocabulary.tokenizer.lexicon.terms[concept]):
                    for word in words.concepts(term):
                        rests[word][column] = [concept]
    on_their_own = {terms[0] for label in labels for terms in label.own_terms if len(terms) == 1}

    def breadth(words: list[int]) -> float:
        cosines = (general.vectors @ vocabulary.vectors.of(words).T).min(axis=1, initial=1)
        return bool(words) * float(general.shares @ np.maximum(cosines - NEAREST.related_cosine, 0))

    parts = []
    for word, by_label in rests.items():
        if word in on_their_own:
            continue
        column = max(by_label, key=lambda column: breadth(by_label[column]))
        is_common = frequency[word] > NEAREST.commoner_ratio * frequency[by_label[column]].min(
            initial=1
        )
        if len(by_label) > 1 or is_common:
            parts.append(_Part(word, column, np.inf if len(by_label) == 2 else NEAREST.part_weight))
    return parts
