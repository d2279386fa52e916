"""Which sense of an ambiguous word a label has.

A word's vector is mostly its usual sense, and that stands unless the context clearly suits one of
the senses that the pack defines better.
"""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.tokenizer import Tokenizer

_CLEAR_FIT, _CLEAR_LEAD = 0.25, 0.12  # cosines
_NEAREST_LABELS = 12


class Sense(NamedTuple):
    definition: str
    direction: Array


def sense_meant(
    concept: int, knowledge: Knowledge, others: Array, use: Array | None = None
) -> Sense | None:
    """`others` are the other labels' directions; `use` is that of the texts that have the word."""
    senses = _senses(concept, knowledge)
    if not senses:
        return None
    directions = np.array([sense.direction for sense in senses])
    own = knowledge.vectors.of([concept])

    def among_labels(candidates: Array) -> Array:
        return np.asarray(np.sort(candidates @ others.T)[:, -_NEAREST_LABELS:].mean(axis=1))

    contests = [(among_labels(directions), among_labels(own))] if len(others) else []
    if use is not None:  # texts that another label accounts for say nothing of this one
        contests.insert(0, (directions @ use, np.vstack([own, others]) @ use))
    for fits, rivals in contests:
        if fits.max() > max(_CLEAR_FIT, rivals.max() + _CLEAR_LEAD):
            return senses[int(fits.argmax())]
    return None


def _senses(concept: int, knowledge: Knowledge) -> list[Sense]:
    pack, terms = knowledge.pack, knowledge.lexicon.terms
    word, tokenizer = terms[concept], Tokenizer(pack.lexicon)
    headwords = [concept, pack.lexicon.find(word.removesuffix("s"))]  # "windows" may mean "window"
    senses = []
    for place in np.flatnonzero(np.isin(pack.sense_concepts, headwords)).tolist():
        definition = pack.senses[place]
        cues = [cue for cue in tokenizer.concepts(definition) if word not in terms[cue].split()]
        direction = unit_rows(pack.salience[cues] @ pack.vectors.of(cues))
        senses.append(Sense(definition.split(": ", 1)[-1], direction))
    return senses
