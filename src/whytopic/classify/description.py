"""A label's description: its terms, senses and strongest words, read from the weight table."""

from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, largest_positive
from whytopic.classify.labels import Label, lineage
from whytopic.classify.wording import Wording, parse
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.model import Model

_COMMON = 20_000  # the words shown are among this many of the commonest


@dataclass(frozen=True, repr=False)
class Description:
    """What a label was taken to mean.

    Attributes:
        label: Its name.
        terms: Its own words, as the pack has them.
        senses: Definitions, where the context chose a sense.
        left_out: The words that it must not be taken for.
        ancestors: Its broader labels, broadest first.
        words: Those that speak most for it against the other labels.
        nearest: The label that those words would go to otherwise.
        unknown: Its words that the pack lacks, each with close spellings that the pack has.
    """

    label: str
    terms: list[str]
    senses: list[str]
    left_out: list[str]
    ancestors: list[str]
    words: list[str]
    nearest: str | None
    unknown: dict[str, list[str]]

    def __str__(self) -> str:
        parts = {
            "read as": self.terms,
            "not in the pack": list(self.unknown),
            "in the sense": self.senses,
            "leaving out": self.left_out,
            "under": self.ancestors,
            "strongest words": self.words,
            "nearest label": [self.nearest] if self.nearest else [],
        }
        lines = [f"  {name}: {', '.join(items)}" for name, items in parts.items() if items]
        return "\n".join([self.label, *lines])

    __repr__ = __str__


def describe(
    labels: tuple[Label, ...], topic: int, model: Model, knowledge: Knowledge | None, count: int
) -> Description:
    label, table, terms = labels[topic], model.scorer.table, model.scorer.tokenizer.lexicon.terms
    concepts = _showable(model, knowledge)
    weights = table.by_topic(table.rows(concepts))[:, : len(labels)]
    own, rivals = weights[:, topic], np.delete(weights, topic, axis=1)
    margin = own - rivals.max(axis=1, initial=0)
    score = margin / (1 + concepts / _COMMON * 2)  # of two telling words, show the commoner
    best = largest_positive(score, count)
    others = [other.name for other in labels if other is not label]
    return Description(
        label=label.name,
        terms=[terms[concept] for concept in model.label_concepts[topic]],
        senses=model.senses[topic] if model.senses else [],
        left_out=list(label.without),
        ancestors=lineage(label.name, {label.name: label for label in labels})[:-1],
        words=[terms[concept] for concept in concepts[best]],
        nearest=others[rivals[best].sum(axis=0).argmax()] if others and len(best) else None,
        unknown=_unknown_words(label, knowledge) if knowledge else {},
    )


def _unknown_words(label: Label, knowledge: Knowledge) -> dict[str, list[str]]:
    words = Wording(parse(label.wording, knowledge)).unknown
    return {word: knowledge.close_spellings(word) for word in words}


def _showable(model: Model, knowledge: Knowledge | None) -> Array:
    """Without the pack, there is no telling which words are slurs, so none are shown."""
    if knowledge is None:
        return np.zeros(0, int)
    counted = model.scorer.tokenizer.lexicon.counted[: len(knowledge.presentable)]
    return np.flatnonzero((knowledge.presentable & (counted > 0))[:_COMMON])
