"""Word segmentation of Chinese and Japanese, by ICU's dictionaries. Needs the `cjk` extra."""

import numpy as np

from whytopic.arrays import Array, runs
from whytopic.errors import require
from whytopic.text.words import Words

_FIRST_LEAD_BYTE = 0xE3  # of kana and ideographs in UTF-8
_HONG_KONG = str.maketrans("衞敍藴", "衛敘蘊")  # ICU lacks the words with these variants


def segment_cuts(words: Words, rows: Array) -> Array:
    """The offsets at which to cut the unspaced runs of these texts into words."""
    found = runs(words.rows, rows)[0]
    found = found[words.buffer[words.starts[found]] >= _FIRST_LEAD_BYTE]
    if not len(found):
        return np.zeros(0, np.int32)
    breaker, source = require("icu4py.breakers", "cjk").WordBreaker, words.buffer.tobytes()
    cuts: list[int] = []
    spans = zip(words.starts[found].tolist(), words.ends[found].tolist(), strict=True)
    unspaced = [(start, source[start:end].decode()) for start, end in spans]
    starts = (start for start, _ in unspaced)
    offset, is_first = 0, True
    lines = "\n".join(text for _, text in unspaced).translate(_HONG_KONG)
    for piece in breaker(lines, "zh"):  # it serves both
        if piece == "\n":
            is_first = True
            continue
        if is_first:
            offset, is_first = next(starts), False
        else:
            cuts.append(offset)
        offset += len(piece.encode())
    return np.array(cuts, np.int32)
