"""Label embeddings: each label as vectors and graph terms, in the context of the others."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.labels import lineage
from whytopic.classify.method import Task
from whytopic.classify.semantic.expansion import Expander, Expansion
from whytopic.classify.semantic.own_terms import own_terms
from whytopic.classify.semantic.senses import disambiguate
from whytopic.classify.semantic.settings import LABELS
from whytopic.classify.wording import Subject, Wording
from whytopic.learning.vocabulary import Vocabulary
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class LabelEmbedding:
    """A label in vectors and terms. One that only its examples define has no anchors."""

    concepts: list[int]
    subjects: Sequence[list[int]]
    anchors: Array  # one for each subject
    expansions: list[Expansion]
    excluded: list[int]
    senses: list[str]  # definitions, where the context chose a word's sense
    own_terms: list[list[int]]  # of each of its phrases

    @cached_property
    def direction(self) -> Array:
        widened = [
            anchor + expansion.direction
            for anchor, expansion in zip(self.anchors, self.expansions, strict=True)
        ]
        return unit_rows(unit_rows(np.reshape(widened, self.anchors.shape)).sum(axis=0))

    @cached_property
    def reach(self) -> tuple[Array, Array]:
        """The terms that its expansions reach, and their weights."""
        reached = np.concatenate([np.zeros(0, int), *(x.concepts for x in self.expansions)])
        shares = np.concatenate([np.zeros(0), *(x.weights for x in self.expansions)])
        concepts, inverse = np.unique(reached, return_inverse=True)
        return concepts, np.bincount(inverse, shares, len(concepts)) ** LABELS.expansion_power


def _terms_of(subject: Subject, tokenizer: Tokenizer) -> list[int]:
    """Its concepts, and the words that only their pieces give a meaning."""
    unread = tokenizer.lexicon.find_all(word for word, read in subject.unknown.items() if not read)
    return subject.concepts + [term for term in unread.tolist() if term >= 0]


def embed_labels(
    task: Task,
    wordings: list[Wording],
    vocabulary: Vocabulary,
    without: Collection[str],
    context_of: Callable[[int], Array | None],
) -> list[LabelEmbedding]:
    """Embed the labels. `context_of` gives the direction of the texts that have a concept."""
    knowledge = task.knowledge
    salience, vectors, tokenizer = vocabulary.salience, vocabulary.vectors, vocabulary.tokenizer

    def anchors_of(subjects: Sequence[list[int]]) -> Array:
        sums = [(salience[subject] + 1e-3) @ vectors.of(subject) for subject in subjects]
        return unit_rows(np.reshape(sums, (len(sums), vectors.dimensions)).astype(np.float32))

    subjects = [[_terms_of(subject, tokenizer) for subject in w.subjects] for w in wordings]
    subjects = [[terms for terms in label if terms] for label in subjects]
    plain = [anchors_of(label) for label in subjects]
    centres = unit_rows(np.array([anchors.sum(axis=0) for anchors in plain]))
    topic_of = {label.name: topic for topic, label in enumerate(task.labels)}
    by_name = {label.name: label for label in task.labels}
    expander = Expander(knowledge, sum(map(len, plain)), without)

    labels = []
    for topic, (wording, anchors) in enumerate(zip(wordings, plain, strict=True)):
        others, senses = np.delete(centres, topic, axis=0), []
        for anchor, subject in zip(anchors, subjects[topic], strict=True):
            if (
                subjects[topic] == [wording.concepts]
                and len(subject) == 1
                and (sense := disambiguate(subject[0], knowledge, others, context_of(subject[0])))
            ):
                anchor[:] = unit_rows(LABELS.word_weight * anchor + sense.direction)
                senses.append(sense.definition)
        ancestors = [topic_of[name] for name in lineage(task.labels[topic].name, by_name)[:-1]]
        anchors = unit_rows(
            anchors + LABELS.ancestor_weight * unit_rows(centres[ancestors].sum(axis=0))
        )
        for unwanted in anchors_of([subject.concepts for subject in wording.without]):
            overlap = np.maximum(anchors @ unwanted, 0)[:, None]
            anchors = unit_rows(anchors - LABELS.exclusion_weight * overlap * unwanted)
        expansions = [
            expander.expand(subject, anchor)
            for subject, anchor in zip(subjects[topic], anchors, strict=True)
        ]
        excluded = [s.concepts[0] for s in wording.without if len(s.concepts) == 1]
        own = own_terms(tokenizer, wording)
        words = [term for terms in own for term in terms if tokenizer.lexicon.counted[term]]
        concepts = list(dict.fromkeys(wording.concepts + words))
        labels.append(
            LabelEmbedding(concepts, subjects[topic], anchors, expansions, excluded, senses, own)
        )
    if task.catch_all == len(labels):
        labels.append(LabelEmbedding([], [], anchors_of([]), [], [], [], []))
    return labels
