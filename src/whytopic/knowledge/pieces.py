"""The vectors of a pack's word pieces."""

from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, Strings, freeze_array
from whytopic.stored import stored


@stored("piece vectors")
@dataclass(frozen=True, eq=False, repr=False)
class PieceVectors:
    """Pieces of words, in the space of the pack's terms. `build/pieces.py` trains them."""

    spellings: Strings
    codes: Array  # quantised like the terms' vectors
    salience: Array  # near 0 for a piece that words on any subject have

    def __post_init__(self) -> None:
        freeze_array(self, "codes", np.int8, len(self.spellings), None)
        freeze_array(self, "salience", np.float32, len(self.spellings))
