"""What is said of a score's terms, apart from their ties: where they stand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whytopic.scoring.decomposition import Contributions
from whytopic.text.passages import Passage
from whytopic.text.tokenizer import Tokenizer

Spans = list[tuple[int, int]]


class Term(NamedTuple):
    """A concept of one text."""

    row: int
    concept: int
    word: str
    amount: float
    spans: Spans
    guess: (
        str | None
    )  # the text's own spelling, where the concept is a guess at a typo, or a piece of it
    wording: str | None  # or its own words, where it has several and spells them otherwise


def located(
    tokenizer: Tokenizer, texts: Sequence[str], lines: Contributions, passages: list[list[Passage]]
) -> list[Term]:
    """The term of each line, with its spans in the passages that count."""
    pieces = [
        (row, *piece)
        for row, used in enumerate(passages)
        for piece in used or [Passage(0, len(texts[row]))]
    ]
    mentions = tokenizer.mention_columns([texts[row][a:b] for row, a, b in pieces])
    rows, offsets, _ = np.array(pieces, np.int64).reshape(-1, 3)[mentions.rows].T
    width = len(tokenizer.lexicon) + 1  # an unknown word is -1
    cells, wanted = rows * width + mentions.concepts, lines.rows * width + lines.concepts
    order = np.flatnonzero(np.isin(cells, wanted))
    order = order[np.argsort(cells[order], kind="stable")]
    starts, ends = ((offsets + side)[order].tolist() for side in (mentions.starts, mentions.ends))
    spans, guessed = list(zip(starts, ends, strict=True)), mentions.guessed[order].tolist()
    edges = (cells[order].searchsorted(wanted, side) for side in ("left", "right"))
    words = {x: tokenizer.lexicon.terms[x] for x in np.unique(lines.concepts).tolist()}
    words |= tokenizer.spellings_in(texts)
    terms = []
    for row, concept, amount, a, b in zip(*(x.tolist() for x in (*lines, *edges)), strict=True):
        spelled = _spelling(texts[row], words[concept], spans[a:b], all(guessed[a:b]))
        terms.append(Term(row, concept, words[concept], amount, spans[a:b], *spelled))
    return terms


def _spelling(text: str, term: str, spans: Spans, is_guess: bool) -> tuple[str | None, str | None]:
    if not spans or (term.isalnum() and not is_guess):
        return None, None
    written = " ".join(text[slice(*spans[0])].split())
    if is_guess:
        return written, None
    return None, None if written.lower().startswith(term) else written
