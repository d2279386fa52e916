"""A model's decisions by name: each text's answer, then the labels next in line."""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, grouped
from whytopic.results.codebook import NO_TOPIC, Codebook
from whytopic.scoring.model import Decisions


class Ranking(NamedTuple):
    """Each text's answer, then the labels next in line.

    Attributes:
        labels: Names, of shape (n_texts, top). The first column is `predict`'s answer.
        scores: Their probabilities, of the same shape; NaN for an empty rank.
    """

    labels: Array
    scores: Array


class Assignment(NamedTuple):
    """Each text's topic.

    Attributes:
        topics: Ids, of shape (n_texts,); -1 where a text has no usable word.
        scores: Their probabilities, of the same shape; NaN with the id -1.
    """

    topics: Array
    scores: Array


def ranked(codebook: Codebook, decisions: Decisions, top: int) -> Ranking:
    """Where a text may have one label and has none, its first rank is empty."""
    is_empty = (decisions.n_selected == 0) & (not codebook.multi_label)
    ranks = np.minimum(np.arange(top) - is_empty[:, None], decisions.topics.shape[1])
    topics = np.pad(decisions.topics, ((0, 0), (0, 1)), constant_values=NO_TOPIC)
    proba = np.pad(decisions.proba, ((0, 0), (0, 1)), constant_values=np.nan)
    labels = named(codebook, np.take_along_axis(topics, ranks, axis=1))
    if codebook.multi_label:
        labels[:, 0] = name_lists(codebook, decisions)
    return Ranking(labels, np.take_along_axis(proba, ranks, axis=1))


def named(codebook: Codebook, ids: Array) -> Array:
    """The name for each id, with the placeholder for no topic."""
    names = np.array([*codebook.names.values(), codebook.placeholder], object)
    return np.asarray(names[codebook.indices(ids)])


def name_lists(codebook: Codebook, decisions: Decisions) -> Array:
    """A list for each text, with the names of the topics that apply."""
    names = named(codebook, decisions.topics[decisions.applies])
    return np.fromiter(grouped(names, decisions.n_selected), object, len(decisions.topics))
