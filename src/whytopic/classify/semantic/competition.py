"""Zero-shot weights for multi-label classification: each term speaks for its nearest label."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse, SparseRows
from whytopic.classify.semantic.label_embedding import LabelEmbedding
from whytopic.classify.semantic.settings import MULTI_LABEL as SETTINGS
from whytopic.classify.semantic.weighting import background
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.vocabulary import Vocabulary
from whytopic.parallel import in_parallel, slices
from whytopic.text.tokenizer import Tokenizer


class _Part(NamedTuple):
    """A word that says only part of what a phrase does, like "staff" of "staff shortage"."""

    concept: int
    label: int  # that the terms nearest to it speak for
    max_weight: float


def nearest_label_weights(
    labels: list[LabelEmbedding], vocabulary: Vocabulary, knowledge: Knowledge
) -> Sparse:
    """Terms by labels. A term's similarity to its nearest label counts, less part of the next."""
    size, anchors = len(vocabulary.salience), np.vstack([label.anchors for label in labels])
    anchor_labels = np.repeat(np.arange(len(labels)), [len(label.anchors) for label in labels])
    anchored, firsts = np.unique(anchor_labels, return_index=True)
    directions = np.array([label.direction for label in labels])
    reach = SparseRows.by_column(size, [label.reach for label in labels])
    parts = _parts(labels, knowledge)
    part_vectors = knowledge.vectors.of([part.concept for part in parts])

    def weigh(block: slice) -> tuple[Array, Array, Array]:
        terms = block.start + np.flatnonzero(vocabulary.salience[block])
        vectors, rows = vocabulary.vectors.of(terms), np.arange(len(terms))
        nearest = np.zeros((len(terms), len(labels)), np.float32)
        if len(anchors):
            nearest[:, anchored] = np.maximum.reduceat(vectors @ anchors.T, firsts, axis=1)
        similarity = SETTINGS.anchor_share * nearest + SETTINGS.expansion_weight * reach.dense_rows(
            terms
        )
        similarity += (1 - SETTINGS.anchor_share) * vectors @ directions.T
        strength = np.maximum(similarity - SETTINGS.min_similarity, 0) ** SETTINGS.power
        best = strength.argmax(axis=1)
        weights, strength[rows, best] = strength[rows, best], 0
        weights = weights - SETTINGS.rival_share * strength.max(axis=1)
        weights *= SETTINGS.weight * vocabulary.salience[terms]
        closest = nearest.max(axis=1)
        for part, cosines in zip(parts, part_vectors @ vectors.T, strict=True):
            is_nearer = cosines > closest
            best[is_nearer], closest[is_nearer] = part.label, cosines[is_nearer]
            weights[is_nearer] = np.minimum(weights[is_nearer], part.max_weight)
        return terms[weights > 0], best[weights > 0], weights[weights > 0]

    blocks = in_parallel(weigh, slices(size, 4096))
    terms, columns, weights = map(np.concatenate, zip(*blocks, strict=True))
    return csr_array((weights, (terms, columns)), (size, len(labels)))


def _parts(labels: list[LabelEmbedding], knowledge: Knowledge) -> list[_Part]:
    """Words that several labels' phrases share, and the much commoner word of a phrase.

    Between two labels, a shared word goes to the one whose other words are more often meant.
    Otherwise a part is too weak to give a label on its own.
    """
    frequency, general = knowledge.pack.frequency, background(knowledge)
    rests: dict[int, dict[int, list[int]]] = defaultdict(dict)
    words = Tokenizer(knowledge.lexicon.literal(forms=True, phrases=False))
    for column, label in enumerate(labels):
        for subject in label.subjects:
            for concept in subject:
                rests[concept][column] = [other for other in subject if other != concept]
                if " " in (term := knowledge.lexicon.terms[concept]):
                    for word in words.concepts(term):
                        rests[word][column] = [concept]
    on_their_own = {terms[0] for label in labels for terms in label.own_terms if len(terms) == 1}

    def breadth(words: list[int]) -> float:
        cosines = (general.vectors @ knowledge.vectors.of(words).T).min(axis=1, initial=1)
        return bool(words) * float(
            general.shares @ np.maximum(cosines - SETTINGS.related_cosine, 0)
        )

    parts = []
    for word, by_label in rests.items():
        if word in on_their_own:
            continue
        column = max(by_label, key=lambda column: breadth(by_label[column]))
        is_common = frequency[word] > SETTINGS.commoner_ratio * frequency[by_label[column]].min(
            initial=1
        )
        if len(by_label) > 1 or is_common:
            parts.append(
                _Part(word, column, np.inf if len(by_label) == 2 else SETTINGS.part_weight)
            )
    return parts
