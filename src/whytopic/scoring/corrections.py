"""Corrections: the labelled examples that a table gets wrong, each with a baseline of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from whytopic.arrays import Array, freeze_array
from whytopic.stored import stored
from whytopic.text.corpus import PackedTexts


def fingerprints(texts: Iterable[str]) -> Array:
    """A number for each text, by which a model knows its examples again without holding them."""
    hashes = (blake2b(text.encode("utf-8", "replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(hashes), "<u8")


@stored("corrections")
@dataclass(frozen=True, eq=False, repr=False)
class Corrections:
    fingerprints: Array  # sorted
    sketches: Array  # quick hashes, which spare most texts the fingerprint
    offsets: Array  # what each text adds to the baseline of each column
    is_answered: Array  # False for a text that gets no topic at all

    def __post_init__(self) -> None:
        freeze_array(self, "fingerprints", np.uint64, None)
        freeze_array(self, "sketches", np.uint16, len(self.fingerprints))
        freeze_array(self, "offsets", np.float32, len(self.fingerprints), None)
        freeze_array(self, "is_answered", np.bool_, len(self.fingerprints))

    @classmethod
    def of(cls, texts: list[str], offsets: Array, is_answered: Array) -> "Corrections":
        keys, rows = np.unique(fingerprints(texts), return_index=True)
        return cls(keys, _sketches(texts)[rows], offsets[rows], is_answered[rows])

    def plus(self, later: "Corrections") -> "Corrections":
        """Both sets. A text that is in both gets the sum of its offsets."""
        both = np.append(later.fingerprints, self.fingerprints)
        keys, firsts, places = np.unique(both, return_index=True, return_inverse=True)
        offsets = np.zeros((len(keys), self.offsets.shape[1]), np.float32)
        np.add.at(offsets, places, np.vstack([later.offsets, self.offsets]))
        sketches = np.append(later.sketches, self.sketches)[firsts]
        is_answered = np.append(later.is_answered, self.is_answered)[firsts]
        return Corrections(keys, sketches, offsets, is_answered)

    def without(self, keys: Array) -> "Corrections | None":
        """Those of other texts than these fingerprints, if any are left."""
        kept = ~np.isin(self.fingerprints, keys)
        parts = self.fingerprints, self.sketches, self.offsets, self.is_answered
        return Corrections(*(part[kept] for part in parts)) if kept.any() else None

    def widened(self, width: int, offset: float = 0) -> "Corrections":
        """These corrections for a table with more columns at its end."""
        added = (0, 0), (0, width - self.offsets.shape[1])
        return replace(self, offsets=np.pad(self.offsets, added, constant_values=offset))

    def find(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """The rows of the texts that have a correction, and the index of each one's."""
        rows = np.flatnonzero(np.isin(_sketches(texts), self.sketches, kind="table"))
        keys = fingerprints(texts[row] for row in rows.tolist())
        indices = np.minimum(self.fingerprints.searchsorted(keys), len(self.fingerprints) - 1)
        is_found = self.fingerprints[indices] == keys
        return rows[is_found], indices[is_found]


def _sketches(texts: Sequence[str]) -> Array:
    packed = PackedTexts.of(texts)
    sketches = lengths = np.diff(packed.offsets)
    for fifth in range(1, 5):
        sketches = sketches * 31 + packed.buffer[packed.offsets[:-1] + lengths * fifth // 5]
    return sketches.astype(np.uint16)
