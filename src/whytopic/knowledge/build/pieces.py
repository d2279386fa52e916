"""Word-piece vectors, trained so that a word's pieces add up to the word's own vector.

That is the bag-of-subwords model of Zhao, Mudgal and Liang (2018), fitted by ridge regression. It
needs only the pack: `python -m whytopic.knowledge.build.pieces` trains the built-in one's anew.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import cg

from whytopic.arrays import Array, Strings, largest_positive
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import Pack, read_pack, write_pack
from whytopic.knowledge.pieces import PieceVectors
from whytopic.knowledge.vectors import quantise
from whytopic.text.hashing import empty_table
from whytopic.text.lexicon import COUNTS
from whytopic.text.pieces import MIN_WORD, Parts, Pieces
from whytopic.text.words import split_texts

_MOST_PIECES = 20_000
_LENGTHS = range(2, 8)
_MIN_WORDS = 4  # that have a piece
_COMMON = 25_000  # terms; the short ones among them are pieces too
_PENALTY = 1.5  # keeps a piece of few or unlike words near zero


def with_pieces(pack: Pack) -> Pack:
    """The pack with word pieces, unless it has too few words to learn any from."""
    terms = list(pack.lexicon.terms)[: len(pack.vectors.codes)]
    is_read = (pack.lexicon.roles == COUNTS) & (pack.frequency > 0)
    concepts = np.flatnonzero([is_read[c] and term.isalpha() for c, term in enumerate(terms)])
    words = [terms[concept] for concept in concepts]
    short = {word for word in words[:_COMMON] if 2 < len(word) < MIN_WORD}
    spellings = _choose(words, short)
    if not spellings:
        return pack
    parts = _parts(spellings, words)
    design = csr_array((np.ones(len(parts.tokens)), parts[:2]), (len(words), len(spellings)))
    targets = design.T @ (pack.vectors.of(concepts) * pack.salience[concepts, None])
    normal = (design.T @ design + _PENALTY * eye_array(len(spellings))).tocsr()
    scaling = eye_array(len(spellings)) * (1 / normal.diagonal())
    vectors = np.column_stack([cg(normal, axis, rtol=1e-3, M=scaling)[0] for axis in targets.T])
    salience: Array = np.linalg.norm(vectors, axis=1)
    pieces = PieceVectors(Strings.of(spellings), quantise(vectors), salience)
    # A short word's pieces say less than the word that it may be a typo for.
    return replace(pack, pieces=pieces, lexicon=replace(pack.lexicon, shortest_typo=MIN_WORD))


def _choose(words: list[str], short: set[str]) -> list[str]:
    """Frequent runs of letters, pruned in steps to those that segmentation uses most."""
    runs = Counter(w[at : at + n] for w in words for n in _LENGTHS for at in range(len(w) - n + 1))
    spellings = sorted(short | {run for run, count in runs.items() if count >= _MIN_WORDS})
    for most in (3 * _MOST_PIECES, 2 * _MOST_PIECES, _MOST_PIECES) if spellings else ():
        uses = np.bincount(_parts(spellings, words).concepts, minlength=len(spellings))
        uses = np.where([spelling in short for spelling in spellings], np.inf, uses)
        spellings = [spellings[piece] for piece in np.sort(largest_positive(uses, most))]
    return spellings


def _parts(spellings: list[str], words: list[str]) -> Parts:
    """Each word's pieces, as if the pack had no whole words."""
    pieces, split = Pieces(Strings.of(spellings), np.arange(len(spellings))), split_texts(words)
    parts = pieces.parts_of(split, split.rows[:-1], empty_table(0), only_words=False)
    return parts._replace(tokens=split.rows.searchsorted(parts.tokens))


if __name__ == "__main__":
    write_pack(with_pieces(read_pack(locate(BUILT_IN))), locate(BUILT_IN))
