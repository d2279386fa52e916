"""The main reasons for many texts' topics at once, as `explain` would give them one by one."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.explanation.evidence import Evidence
from whytopic.explanation.explainer import Explainer, spelling
from whytopic.explanation.links import Tie
from whytopic.explanation.settings import REASONS
from whytopic.scoring.scorer import Scorer, Support
from whytopic.text.corpus import chunks
from whytopic.text.passages import Passage

Spans = list[tuple[int, int]]


class Brief(NamedTuple):
    """A text's score for a topic, and its strongest terms in favour, without the minor ones."""

    topic: int  # -1 where no word counts
    score: float
    evidence: list[tuple[Evidence, float, Spans]]  # a reason, its contribution, and where it is
    passages: list[Passage]
    note: str | None


class _Term(NamedTuple):
    row: int
    concept: int
    amount: float
    spans: Spans
    is_guess: bool


def briefs(explainer: Explainer, texts: Sequence[str], topics: Array, terms: int) -> list[Brief]:
    """Explain each text for its topic, or for its best one where that is -1.

    A term is tied to a topic only once, and texts with the same reason share its `Evidence`,
    whose own spans and contribution are therefore empty.
    """
    scorer, found, strongest = explainer.model.scorer, list[Brief](), list[_Term]()
    for chunk in chunks(texts):
        support = scorer.support(texts[chunk], topics[chunk])
        passages = _used_passages(scorer, texts[chunk], support)
        strongest += _terms(scorer, texts[chunk], _main(support, terms), passages, chunk.start)
        parts = support.topics.tolist(), support.scores.tolist(), passages, support.is_corrected
        found += [
            Brief(topic, score * (topic >= 0), [], used, explainer.note(is_corrected))
            for topic, score, used, is_corrected in zip(*parts, strict=True)
        ]
    ties = _ties(explainer, {(found[term.row].topic, term.concept) for term in strongest})
    words = {concept: scorer.tokenizer.lexicon.terms[concept] for _, concept in ties}
    reasons: dict[tuple[int, int, str | None, str | None], Evidence] = {}
    for row, concept, amount, spans, is_guess in strongest:
        brief, word = found[row], words[concept]
        guess, wording = spelling(texts[row], word, spans, is_guess)
        if (key := (brief.topic, concept, guess, wording)) not in reasons:
            tie = ties[brief.topic, concept]._asdict()
            reasons[key] = Evidence(word, [], 0.0, guess=guess, wording=wording, **tie)
        brief.evidence.append((reasons[key], amount, spans))
    return found


def _used_passages(scorer: Scorer, texts: Sequence[str], support: Support) -> list[list[Passage]]:
    """Those that each score is the mean of; none for a text that is read whole."""
    edges = pairwise(support.sources.searchsorted(np.arange(len(texts) + 1)).tolist())
    return [
        list(compress(scorer.passages(text), support.is_used[a:b])) if b - a > 1 else []
        for text, (a, b) in zip(texts, edges, strict=True)
    ]


def _main(support: Support, count: int) -> Support:
    rows, amounts = support.rows, support.amounts
    least = REASONS.minor_below(np.bincount(rows, amounts)[rows], amounts[rows.searchsorted(rows)])
    return support.only((support.ranks < count) & (amounts >= least))


def _terms(
    scorer: Scorer,
    texts: Sequence[str],
    support: Support,
    passages: list[list[Passage]],
    first_row: int,
) -> list[_Term]:
    """Find where each of the supporting concepts stands."""
    pieces = [
        (row, *piece)
        for row, used in enumerate(passages)
        for piece in used or [Passage(0, len(texts[row]))]
    ]
    mentions = scorer.tokenizer.mention_columns([texts[row][a:b] for row, a, b in pieces])
    rows, offsets, _ = np.array(pieces, np.int64).reshape(-1, 3)[mentions.rows].T
    width = len(scorer.table) + 1  # an unknown word is -1
    cells, wanted = rows * width + mentions.concepts, support.rows * width + support.concepts
    order = np.flatnonzero(np.isin(cells, wanted))
    order = order[np.argsort(cells[order], kind="stable")]
    starts, ends = ((offsets + side)[order].tolist() for side in (mentions.starts, mentions.ends))
    spans, guessed = list(zip(starts, ends, strict=True)), mentions.guessed[order].tolist()
    edges = (cells[order].searchsorted(wanted, side) for side in ("left", "right"))
    columns = first_row + support.rows, support.concepts, support.amounts, *edges
    return [
        _Term(row, concept, amount, spans[a:b], all(guessed[a:b]))
        for row, concept, amount, a, b in zip(*(c.tolist() for c in columns), strict=True)
    ]


def _ties(explainer: Explainer, pairs: set[tuple[int, int]]) -> dict[tuple[int, int], Tie]:
    by_topic: dict[int, list[int]] = {}
    for topic, concept in sorted(pairs):
        by_topic.setdefault(topic, []).append(concept)
    return {
        (topic, concept): tie
        for topic, concepts in by_topic.items()
        for concept, tie in zip(concepts, explainer.linker(topic).ties(concepts), strict=True)
    }
