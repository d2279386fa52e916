"""Explain a model's score, or the difference of two scores, by its terms and their ties."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.explanation.evidence import Evidence
from whytopic.explanation.explanation import Explanation
from whytopic.explanation.links import Linker, Tie, Tracer
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.explanation.terms import Spans, Term, located
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.decomposition import Decomposition
from whytopic.scoring.model import Model
from whytopic.text.corpus import chunks
from whytopic.text.passages import Passage
from whytopic.text.tokenizer import BLANK, NO_USABLE_WORD, NON_ANSWER

_NAMED_TERMS = 3


class Brief(NamedTuple):
    """A text's score for a topic, and its strongest terms in favour, without the minor ones."""

    topic: int  # -1 where no word counts
    score: float
    evidence: list[tuple[Evidence, float, Spans]]  # a reason, its contribution, and where it is
    passages: list[Passage]
    note: str | None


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
        parts = Decomposition(self.model.scorer, [text])
        raw = parts.raw[0]
        if topic is None and not parts.has_evidence[0]:
            return Explanation(text, None, 0.0, 0.0, 0.0, [], self._unread([text])[0]), None
        if topic is None:
            topic = int(np.where(np.arange(len(raw)) == against, -np.inf, raw).argmax())
        if topic == against:
            raise InputError(f"{self.names[topic]!r} cannot be compared with itself.")
        columns = [parts.columns(side) for side in (topic, against) if side is not None]
        lines, baseline = parts.contributions(columns[0]), float(parts.baselines(columns[0])[0])
        own, rival = lines.amounts, 0 * lines.amounts
        if against is not None:
            rival = parts.contributions(columns[1]).amounts
            baseline -= float(parts.baselines(columns[1])[0])
        lines = lines._replace(amounts=own - rival)
        order = np.argsort(-lines.amounts, kind="stable")
        order = order[lines.amounts[order] != 0]
        kept, rest = np.split(order, [len(order) if terms is None else terms])
        baseline += float(lines.amounts[rest].sum())
        [passages] = parts.passages(*columns)
        found = located(self.model.scorer.tokenizer, [text], lines.take(kept), [passages])
        ties = self._compared(found, (topic, own[kept]), (against, rival[kept]))
        evidence = [
            self._evidence(term, tie, about=about, minor=minor)
            for term, (tie, about), minor in zip(
                found, ties, lines.are_minor[kept].tolist(), strict=True
            )
        ]
        is_mute = against is None and not own.any()
        notes = [
            (self._unread([text])[0] or self._no_words(parts, topic)) if is_mute else None,
            self._note(parts.is_corrected[0]),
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

    def briefs(self, texts: Sequence[str], topics: Array, terms: int) -> list[Brief]:
        """The main part of `explain` for many texts, each for its topic or, at -1, for its best.

        Texts with the same reason share its `Evidence`, so that has no spans and no contribution.
        """
        scorer, briefs, found = self.model.scorer, list[Brief](), list[tuple[Brief, Term]]()
        for chunk in chunks(texts):
            parts = Decomposition(scorer, texts[chunk])
            columns = parts.columns(topics[chunk])
            own = np.where(parts.has_evidence, scorer.table.column_topics[columns], topics[chunk])
            lines, passages = parts.contributions(columns).in_favour(), parts.passages(columns)
            lines = lines.take((lines.ranks < terms) & ~lines.are_minor & (own[lines.rows] >= 0))
            scores = np.where(own >= 0, parts.scores(columns), 0).tolist()
            notes = list(map(self._note, parts.is_corrected))
            mute = np.flatnonzero(~parts.has_evidence).tolist()
            for row, why in zip(mute, self._unread([texts[chunk][x] for x in mute]), strict=True):
                notes[row] = why or notes[row]
            rows = zip(own.tolist(), scores, passages, notes, strict=True)
            briefs += [Brief(topic, score, [], used, note) for topic, score, used, note in rows]
            for term in located(scorer.tokenizer, texts[chunk], lines, passages):
                found.append((briefs[chunk.start + term.row], term))
        ties = self._ties(sorted({(brief.topic, term.concept) for brief, term in found}))
        shared: dict[tuple[int, int, str | None, str | None], Evidence] = {}
        for brief, term in found:
            if (key := (brief.topic, term.concept, term.guess, term.wording)) not in shared:
                shared[key] = self._evidence(term._replace(spans=[], amount=0.0), ties[key[:2]])
            brief.evidence.append((shared[key], term.amount, term.spans))
        return briefs

    def _note(self, is_corrected: bool) -> str | None:
        """What a reader must know of a text's baseline, and of the pack."""
        example = "This text was one of the examples. Its baseline makes its answer the given one."
        notes = [example] * bool(is_corrected) + [self._missing_pack] * (self.knowledge is None)
        return " ".join(notes) or None

    def _ties(self, pairs: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Tie]:
        """The tie of each pair of a topic and a concept that counts for it."""
        by_topic, ties = defaultdict(list), dict[tuple[int, int], Tie]()
        for topic, concept in pairs:
            by_topic[topic].append(concept)
        for topic, concepts in by_topic.items():
            sources = self.knowledge, self.term_counts, self.trace
            found = Linker(self.model, topic, self.names[topic], *sources).ties(concepts)
            ties |= {(topic, concept): tie for concept, tie in zip(concepts, found, strict=True)}
        return ties

    def _compared(
        self, terms: list[Term], ours: tuple[int, Array], theirs: tuple[int | None, Array]
    ) -> list[tuple[Tie, str | None]]:
        """Each term's tie, and in a comparison the name of the topic that it is about.

        That is the topic that the term favours, unless it counts more against the other one.
        """
        (topic, own), (against, rival) = ours, theirs
        is_ours = np.abs(own) >= np.abs(rival)
        sides = np.where(is_ours, topic, topic if against is None else against).tolist()
        pairs = list(zip(sides, (term.concept for term in terms), strict=True))
        ties = self._ties(compress(pairs, np.where(is_ours, own, rival) > 0))
        return [
            (ties.get(pair, Tie("against", [])), None if against is None else self.names[pair[0]])
            for pair in pairs
        ]

    def _evidence(self, term: Term, tie: Tie, **said: Any) -> Evidence:
        said |= {"guess": term.guess, "wording": term.wording} | tie._asdict()
        meaning = self.knowledge.meaning(term.concept) if self.knowledge else None
        return Evidence(term.word, term.spans, term.amount, meaning=meaning, **said)

    def _unread(self, texts: list[str]) -> list[str | None]:
        """For each text that has words but was skipped, a sentence that says why."""
        notes: dict[str | None, str | None] = dict.fromkeys([None, BLANK, NO_USABLE_WORD])
        notes[NON_ANSWER] = "The text is a non-answer, so it was not read."
        reasons = self.model.scorer.tokenizer.skip_reasons(texts) if texts else []
        return [notes.get(x, f"The text is {x}, which the pack cannot read.") for x in reasons]

    def _no_words(self, parts: Decomposition, topic: int) -> str:
        """What the text's words do count for, where none has a weight for this topic."""
        raw = parts.raw[0]
        if not parts.has_evidence[0] or len(raw) < 2:
            return "The text has no word that counts."
        nearest = int(np.where(np.arange(len(raw)) == topic, -np.inf, raw).argmax())
        strongest = parts.contributions(parts.columns(nearest)).in_favour().concepts[:_NAMED_TERMS]
        words = ", ".join(self.model.scorer.tokenizer.lexicon.terms[x] for x in strongest.tolist())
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


def falls_short(label: str) -> str:
    return f"The terms are those for the nearest label, {label}, which falls short."
