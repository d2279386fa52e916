"""What each label is taken to mean, in the light of the others."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.fields import Explorer, Field
from whytopic.classify.labels import Wording, lineage, read_label
from whytopic.classify.method import Task
from whytopic.classify.senses import sense_meant
from whytopic.parallel import slices

_OWN_SHARE = 0.5  # of a word's vector, beside the sense that is meant
_ANCESTORS_SHARE = 0.35
_LEFT_OUT_SHARE = 0.5
_APART, _CROWDED = 0.5, 0.8  # the mean cosine of a label with its nearest


@dataclass(frozen=True, eq=False)
class Meaning:
    """A label in vectors and terms. One that only its examples define has no anchors."""

    concepts: list[int]
    anchors: Array  # one for each subject
    fields: list[Field]
    left_out: list[int]
    senses: list[str]  # definitions, where the context chose a word's sense

    @cached_property
    def direction(self) -> Array:
        widened = [
            anchor + field.direction
            for anchor, field in zip(self.anchors, self.fields, strict=True)
        ]
        return unit_rows(unit_rows(np.reshape(widened, self.anchors.shape)).sum(axis=0))


def crowding_of(meanings: list[Meaning]) -> float:
    """From 0, for labels that are far apart, to 1 for fine-grained ones like support intents."""
    directions = np.array([meaning.direction for meaning in meanings])
    if len(directions) < 2:
        return 0.0
    blocks = slices(len(directions), 1000)
    nearest = [np.partition(directions[block] @ directions.T, -2)[:, -2] for block in blocks]
    return float(np.interp(np.concatenate(nearest).mean(), [_APART, _CROWDED], [0, 1]))


def interpret(
    task: Task,
    without: Collection[str] = (),
    exemplified: Collection[int] = (),
    use_of: Callable[[int], Array | None] = lambda concept: None,
) -> list[Meaning]:
    """`use_of` gives the direction of a corpus's texts that have a concept."""
    knowledge = task.knowledge
    salience, vectors = knowledge.pack.salience, knowledge.vectors

    def anchors_of(subjects: list[list[int]]) -> Array:
        sums = [(salience[subject] + 1e-3) @ vectors.of(subject) for subject in subjects]
        return unit_rows(np.reshape(sums, (len(sums), vectors.dimensions)).astype(np.float32))

    wordings = [
        Wording([], [])
        if label.is_catch_all
        else read_label(label, knowledge, has_examples=topic in exemplified)
        for topic, label in enumerate(task.labels)
    ]
    plain = [anchors_of(wording.subjects) for wording in wordings]
    centres = unit_rows(np.array([anchors.sum(axis=0) for anchors in plain]))
    topic_of = {label.name: topic for topic, label in enumerate(task.labels)}
    by_name = {label.name: label for label in task.labels}
    explorer = Explorer(knowledge, sum(map(len, plain)), without)

    meanings = []
    for topic, (wording, anchors) in enumerate(zip(wordings, plain, strict=True)):
        others, senses = np.delete(centres, topic, axis=0), []
        for anchor, subject in zip(anchors, wording.subjects, strict=True):
            if len(wording.concepts) == 1 and (
                sense := sense_meant(subject[0], knowledge, others, use_of(subject[0]))
            ):
                anchor[:] = unit_rows(_OWN_SHARE * anchor + sense.direction)
                senses.append(sense.definition)
        ancestors = [topic_of[name] for name in lineage(task.labels[topic].name, by_name)[:-1]]
        anchors = unit_rows(anchors + _ANCESTORS_SHARE * unit_rows(centres[ancestors].sum(axis=0)))
        for unwanted in anchors_of(wording.without):
            overlap = np.maximum(anchors @ unwanted, 0)[:, None]
            anchors = unit_rows(anchors - _LEFT_OUT_SHARE * overlap * unwanted)
        fields = [
            explorer.field(subject, anchor)
            for subject, anchor in zip(wording.subjects, anchors, strict=True)
        ]
        left_out = [subject[0] for subject in wording.without if len(subject) == 1]
        meanings.append(Meaning(wording.concepts, anchors, fields, left_out, senses))
    if task.catch_all == len(meanings):
        meanings.append(Meaning([], anchors_of([]), [], [], []))
    return meanings
