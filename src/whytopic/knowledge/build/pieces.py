"""Word-piece vectors, trained so that a word's pieces add up to the word's own vector.

That is the bag-of-subwords model of Zhao, Mudgal and Liang (2018), fitted by ridge regression. It
needs only the pack: `python -m whytopic.knowledge.build.pieces` trains the built-in one's anew.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import cg

from whytopic.arrays import Strings, largest_positive, unit_rows
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import Pack, read_pack, write_pack
from whytopic.knowledge.pieces import PieceVectors
from whytopic.knowledge.vectors import quantise
from whytopic.text.characters import fold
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
    none = PieceVectors(Strings.of([]), pack.vectors.codes[:0], np.zeros(0))
    pieces = extended(none, pack, range(len(pack.vectors.codes)), _MOST_PIECES)
    if not len(pieces.spellings):
        return pack
    # A short word's pieces say less than the word that it may be a typo for.
    return replace(pack, pieces=pieces, lexicon=replace(pack.lexicon, shortest_typo=MIN_WORD))


def extended(old: PieceVectors, pack: Pack, terms: range, most: int) -> PieceVectors:
    """The old pieces, with at most so many more that are learned from some of a pack's terms."""
    spelt, is_read = list(pack.lexicon.terms), (pack.lexicon.roles == COUNTS) & (pack.frequency > 0)
    concepts = [concept for concept in terms if is_read[concept] and spelt[concept].isalpha()]
    words, known = [spelt[concept] for concept in concepts], set(map(fold, old.spellings))
    short = {word for word in words[:_COMMON] if 2 < len(word) < MIN_WORD}
    spellings = [piece for piece in _choose(words, short, most) if fold(piece) not in known]
    if not spellings:
        return old
    parts, first = _parts([*old.spellings, *spellings], words), len(old.spellings)
    design = csr_array(
        (np.ones(len(parts.tokens)), parts[:2]), (len(words), first + len(spellings))
    )
    residuals = pack.vectors.of(concepts) * pack.salience[concepts, None]
    residuals -= design[:, :first] @ (unit_rows(old.codes.astype(float)) * old.salience[:, None])
    design = design[:, first:]
    normal = (design.T @ design + _PENALTY * eye_array(len(spellings))).tocsr()
    scaling, targets = eye_array(len(spellings)) * (1 / normal.diagonal()), design.T @ residuals
    vectors = np.column_stack([cg(normal, axis, rtol=1e-3, M=scaling)[0] for axis in targets.T])
    return PieceVectors(
        old.spellings + Strings.of(spellings),
        np.vstack([old.codes, quantise(vectors)]),
        np.append(old.salience, np.linalg.norm(vectors, axis=1)),
    )


def _choose(words: list[str], short: set[str], most: int) -> list[str]:
    """Frequent runs of letters, pruned in steps to those that segmentation uses most."""
    runs = Counter(w[at : at + n] for w in words for n in _LENGTHS for at in range(len(w) - n + 1))
    spellings = sorted(short | {run for run, count in runs.items() if count >= _MIN_WORDS})
    for size in (3 * most, 2 * most, most) if spellings else ():
        uses = np.bincount(_parts(spellings, words).concepts, minlength=len(spellings))
        uses = np.where([spelling in short for spelling in spellings], np.inf, uses)
        spellings = [spellings[piece] for piece in np.sort(largest_positive(uses, size))]
    return spellings


def _parts(spellings: list[str], words: list[str]) -> Parts:
    """Each word's pieces, as if the pack had no whole words."""
    pieces, split = Pieces(Strings.of(spellings), np.arange(len(spellings))), split_texts(words)
    parts = pieces.parts_of(split, split.rows[:-1], empty_table(0), only_words=False)
    return parts._replace(tokens=split.rows.searchsorted(parts.tokens))


if __name__ == "__main__":
    write_pack(with_pieces(read_pack(locate(BUILT_IN))), locate(BUILT_IN))
