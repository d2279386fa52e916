"""Take a model's score apart, and find the links behind its parts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from whytopic.arrays import Array
from whytopic.explanation.explanation import Evidence, Explanation, Link
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.model import Model
from whytopic.text.tokenizer import Mention

Tracer: TypeAlias = Callable[[Knowledge, list[int], list[int]], list[list[Edge]]]
"""Gives the path from each of some concepts to any of a topic's label concepts."""

_SIMILAR = 0.2  # the least cosine that is called similar in meaning


@dataclass(frozen=True)
class Explainer:
    model: Model
    names: Sequence[str | None]  # of the topics
    knowledge: Knowledge | None  # None where the model's own pack is not at hand
    trace: Tracer = Knowledge.paths

    def explain(
        self, text: str, topic: int | None = None, terms: int | None = None
    ) -> tuple[Explanation, int | None]:
        """Why the text scores as it does for a topic, by default its best; and that topic."""
        decomposed = self.model.scorer.decompose(text)
        raw = decomposed.scores.raw[0]
        if topic is None and not decomposed.scores.has_evidence[0]:
            return Explanation(text, None, 0.0, 0.0, 0.0, []), None
        topic = int(raw.argmax()) if topic is None else topic
        table = self.model.scorer.table
        column = int(np.where(table.column_topics == topic, decomposed.columns, -np.inf).argmax())
        contributions = decomposed.contributions[:, column]
        order = np.argsort(-contributions, kind="stable")
        order = order[contributions[order] != 0]
        kept, rest = np.split(order, [len(order) if terms is None else terms])
        evidence = self._evidence(text, decomposed.concepts[kept], contributions[kept], topic)
        baseline = float(table.baseline[column] + contributions[rest].sum())
        explanation = Explanation(
            text=text,
            label=self.names[topic],
            score=baseline + sum(item.contribution for item in evidence),
            baseline=baseline,
            confidence=float(self.model.calibrator(raw)[topic]),
            evidence=evidence,
            note=None if self.knowledge else self._missing_pack,
        )
        return explanation, topic

    def _evidence(
        self, text: str, found: Array, contributions: Array, topic: int
    ) -> list[Evidence]:
        concepts, amounts = found.tolist(), contributions.tolist()
        tokenizer = self.model.scorer.tokenizer
        mentions: dict[int, list[Mention]] = defaultdict(list)
        for mention in tokenizer.mentions(text):
            mentions[mention.concept].append(mention)
        links = self._links(
            concepts, int((contributions > 0).sum()), self.model.label_concepts[topic]
        )
        return [
            Evidence(
                term=tokenizer.lexicon.terms[concept],
                spans=[(mention.start, mention.end) for mention in mentions[concept]],
                contribution=amount,
                path=path,
                link=link,
                guess=_guess(text, mentions[concept]),
            )
            for concept, amount, (link, path) in zip(concepts, amounts, links, strict=True)
        ]

    def _links(
        self, concepts: list[int], in_favour: int, targets: list[int]
    ) -> list[tuple[Link, list[Edge]]]:
        """How each concept is tied to the targets. Only those in favour are given paths."""
        if self.knowledge is None:
            return [("label" if concept in targets else "unavailable", []) for concept in concepts]
        paths = self.trace(self.knowledge, concepts[:in_favour], targets)
        paths += [[] for _ in concepts[in_favour:]]
        vectors = self.knowledge.vectors
        cosines = np.einsum("ik,jk->ij", vectors.of(concepts), vectors.of(targets))
        remote: Link = "learned" if self.model.learned else "weak"
        links: list[tuple[Link, list[Edge]]] = []
        for concept, path, cosine in zip(concepts, paths, cosines.max(1, initial=0), strict=True):
            if concept in targets:
                links.append(("label", []))
            elif path:
                links.append(("path", path))
            else:
                links.append(("similar" if cosine >= _SIMILAR else remote, []))
        return links

    @property
    def _missing_pack(self) -> str:
        pack = self.model.pack
        return (
            f"No paths are shown, because the pack that this model was made with ({pack.name}, "
            f"checksum {pack.checksum[:12]}) is not here. The scores do not need it."
        )


def _guess(text: str, mentions: list[Mention]) -> str | None:
    """The text's spelling, unless it also has the word spelt right."""
    is_guess = all(mention.guessed for mention in mentions)
    return text[mentions[0].start : mentions[0].end] if is_guess else None
