"""Word sense disambiguation for one-word labels, by the vectors of definitions.

A word's vector is mostly its usual sense, and that stands unless the context clearly suits one of
the senses that the pack defines better.
"""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.semantic.settings import LABELS
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.tokenizer import Tokenizer


class Sense(NamedTuple):
    definition: str
    direction: Array


def disambiguate(
    concept: int, knowledge: Knowledge, others: Array, context: Array | None = None
) -> Sense | None:
    """The sense that suits the other labels' directions, or the `context` of the word's texts."""
    senses = _senses(concept, knowledge)
    if not senses:
        return None
    directions = np.array([sense.direction for sense in senses])
    own = knowledge.vectors.of([concept])

    def among_labels(candidates: Array) -> Array:
        return np.asarray(np.sort(candidates @ others.T)[:, -LABELS.context_labels :].mean(axis=1))

    comparisons = [(among_labels(directions), among_labels(own))] if len(others) else []
    if context is not None:  # texts that another label accounts for say nothing of this one
        comparisons.insert(0, (directions @ context, np.vstack([own, others]) @ context))
    for cosines, rivals in comparisons:
        if cosines.max() > max(LABELS.min_sense_cosine, rivals.max() + LABELS.min_sense_margin):
            return senses[int(cosines.argmax())]
    return None


def _senses(concept: int, knowledge: Knowledge) -> list[Sense]:
    pack, terms = knowledge.pack, knowledge.lexicon.terms
    word, tokenizer = terms[concept], Tokenizer(pack.lexicon)
    headwords = [concept, pack.lexicon.find(word.removesuffix("s"))]  # "windows" may mean "window"
    senses = []
    for index in np.flatnonzero(np.isin(pack.sense_concepts, headwords)).tolist():
        definition = pack.senses[index]
        cues = [cue for cue in tokenizer.concepts(definition) if word not in terms[cue].split()]
        direction = unit_rows(pack.salience[cues] @ pack.vectors.of(cues))
        senses.append(Sense(definition.split(": ", 1)[-1], direction))
    return senses
