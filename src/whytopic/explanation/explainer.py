"""Take a model's score apart, or the difference of two scores."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.explanation.evidence import Evidence
from whytopic.explanation.explanation import Explanation
from whytopic.explanation.links import Linker, Tie, Tracer
from whytopic.explanation.settings import REASONS
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Decomposition
from whytopic.text.passages import Passage
from whytopic.text.tokenizer import Mention

_NAMED_TERMS = 3


@dataclass(frozen=True)
class Explainer:
    model: Model
    names: Sequence[str | None]  # of the topics
    knowledge: Knowledge | None  # None where the model's own pack is not at hand
    term_counts: TopicTermCounts | None = None  # of the texts of a fit
    trace: Tracer = Knowledge.paths

    def explain(
        self,
        text: str,
        topic: int | None = None,
        terms: int | None = None,
        against: int | None = None,
    ) -> tuple[Explanation, int | None]:
        """Why the text scores as it does for a topic, by default its best; and that topic.

        With `against`, the score is the topic's lead over that other one.
        """
        decomposed = self.model.scorer.decompose(text)
        raw = decomposed.scores.raw[0]
        if topic is None and not decomposed.scores.has_evidence[0]:
            return Explanation(text, None, 0.0, 0.0, 0.0, []), None
        if topic is None:
            topic = int(np.where(np.arange(len(raw)) == against, -np.inf, raw).argmax())
        if topic == against:
            raise InputError(f"{self.names[topic]!r} cannot be compared with itself.")
        own, baseline = self._parts(decomposed, topic)
        rival, rival_baseline = (
            (0 * own, 0) if against is None else self._parts(decomposed, against)
        )
        contributions = own - rival
        order = np.argsort(-contributions, kind="stable")
        order = order[contributions[order] != 0]
        kept, rest = np.split(order, [len(order) if terms is None else terms])
        concepts = decomposed.concepts[kept]
        ties = self._ties(concepts, (topic, own[kept]), (against, rival[kept]))
        passages = self._passages(decomposed, [topic] if against is None else [topic, against])
        amounts = zip(
            contributions[kept].tolist(), _are_minor(contributions)[kept].tolist(), strict=True
        )
        evidence = self._evidence(text, concepts, amounts, ties, passages)
        baseline += float(contributions[rest].sum()) - rival_baseline
        notes = [
            None if own.any() or against is not None else self._no_words(decomposed, topic),
            self.note(not np.array_equal(decomposed.baseline, self.model.scorer.table.baseline)),
        ]
        explanation = Explanation(
            text=text,
            label=self.names[topic],
            score=baseline + sum(item.contribution for item in evidence),
            baseline=baseline,
            confidence=float(self.model.calibrator(raw)[topic]),
            evidence=evidence,
            note=" ".join(filter(None, notes)) or None,
            against=None if against is None else self.names[against],
            passages=passages,
        )
        return explanation, topic

    def linker(self, topic: int) -> Linker:
        name = self.names[topic]
        return Linker(self.model, topic, name, self.knowledge, self.term_counts, self.trace)

    def note(self, is_corrected: bool) -> str | None:
        """What a reader must know of a text's baseline, and of the pack."""
        example = "This text was one of the examples. Its baseline makes its answer the given one."
        notes = [example] * bool(is_corrected) + [self._missing_pack] * (self.knowledge is None)
        return " ".join(notes) or None

    def _parts(self, decomposed: Decomposition, topic: int) -> tuple[Array, float]:
        """The contributions to a topic's best column, and that column's baseline."""
        column = self._column(decomposed, topic)
        return decomposed.contributions[:, column], float(decomposed.baseline[column])

    def _column(self, decomposed: Decomposition, topic: int) -> int:
        is_own = self.model.scorer.table.column_topics == topic
        return int(np.where(is_own, decomposed.columns, -np.inf).argmax())

    def _passages(self, decomposed: Decomposition, topics: list[int]) -> list[Passage]:
        """Those that the topics' scores are the mean of; none for a text that is read whole."""
        columns = [self._column(decomposed, topic) for topic in topics]
        is_used = np.asarray(decomposed.passage_weights[:, columns].any(axis=1))
        return list(compress(decomposed.passages, is_used)) if len(is_used) > 1 else []

    def _ties(
        self, concepts: Array, ours: tuple[int, Array], theirs: tuple[int | None, Array]
    ) -> list[tuple[Tie, str | None]]:
        """Each concept's tie, and in a comparison the name of the topic that it is about.

        That is the topic that the concept favours, unless it counts more against the other one.
        """
        (topic, own), (against, rival) = ours, theirs
        is_ours = np.abs(own) >= np.abs(rival)
        found: dict[int, tuple[Tie, str | None]] = {}
        for side, amounts, is_about in ((topic, own, is_ours), (against, rival, ~is_ours)):
            if side is None:
                continue
            name, rows = self.names[side], np.flatnonzero(is_about & (amounts > 0))
            linker = self.linker(side)
            ties = dict(zip(rows.tolist(), linker.ties(concepts[rows].tolist()), strict=True))
            for row in np.flatnonzero(is_about).tolist():
                found[row] = ties.get(row, Tie("against", [])), None if against is None else name
        return [found[row] for row in range(len(concepts))]

    def _evidence(
        self,
        text: str,
        concepts: Array,
        amounts: Iterable[tuple[float, bool]],  # each contribution, and whether it is minor
        ties: list[tuple[Tie, str | None]],
        passages: list[Passage],
    ) -> list[Evidence]:
        tokenizer = self.model.scorer.tokenizer
        mentions: dict[int, list[Mention]] = defaultdict(list)
        for first, last in passages or [Passage(0, len(text))]:
            for mention in tokenizer.mentions(text[first:last]):
                moved = mention._replace(start=first + mention.start, end=first + mention.end)
                mentions[mention.concept].append(moved)
        evidence = []
        for concept, (amount, minor), (tie, about) in zip(
            concepts.tolist(), amounts, ties, strict=True
        ):
            term, found = tokenizer.lexicon.terms[concept], mentions[concept]
            spans = [(mention.start, mention.end) for mention in found]
            guess, wording = spelling(text, term, spans, all(mention.guessed for mention in found))
            said: dict[str, Any] = {"guess": guess, "wording": wording, "about": about}
            said["meaning"] = self.knowledge.meaning(concept) if self.knowledge else None
            evidence.append(Evidence(term, spans, amount, minor=minor, **said, **tie._asdict()))
        return evidence

    def _no_words(self, decomposed: Decomposition, topic: int) -> str:
        """What the text's words do count for, where none has a weight for this topic."""
        raw = decomposed.scores.raw[0]
        if not decomposed.scores.has_evidence[0] or len(raw) < 2:
            return "The text has no word that counts."
        nearest = int(np.where(np.arange(len(raw)) == topic, -np.inf, raw).argmax())
        amounts, _ = self._parts(decomposed, nearest)
        strongest = [row for row in np.argsort(-amounts)[:_NAMED_TERMS] if amounts[row] > 0]
        terms = self.model.scorer.tokenizer.lexicon.terms
        words = ", ".join(terms[decomposed.concepts[row]] for row in strongest)
        rival = f"{self.names[nearest]}, with {raw[nearest]:.3g}" + f" ({words})" * bool(words)
        if raw[nearest] <= raw[topic]:
            return f"No label reaches the score of {raw[topic]:.3g}. The nearest is {rival}."
        return f"No word of the text counts for this. The best label is {rival}."

    @property
    def _missing_pack(self) -> str:
        pack = self.model.pack
        return (
            f"No paths are shown, because the pack that this model was made with ({pack.name}, "
            f"checksum {pack.checksum[:12]}) is not here. The scores do not need it."
        )


def spelling(
    text: str, term: str, spans: list[tuple[int, int]], is_guess: bool
) -> tuple[str | None, str | None]:
    """The text's own words for a term: as the typo that it guesses at, or as another wording."""
    if not spans or (term.isalnum() and not is_guess):
        return None, None
    written = " ".join(text[slice(*spans[0])].split())
    if is_guess:
        return written, None
    return None, None if written.lower().startswith(term) else written


def falls_short(label: str) -> str:
    return f"The terms are those for the nearest label, {label}, which falls short."


def _are_minor(contributions: Array) -> Array:
    """Whether each is a trifle beside the others in favour, or if it is against, beside all."""
    sizes = np.abs(contributions)
    in_favour, overall = (
        REASONS.minor_below(side.sum(), side.max(initial=0))
        for side in (sizes[contributions > 0], sizes)
    )
    return np.asarray(sizes < np.where(contributions > 0, in_favour, overall))
