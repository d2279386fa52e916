"""Mojibake, such as "cafÃ©": UTF-8 that was read in another encoding and saved again.

ftfy repairs it. Each repaired character is padded to the bytes that it replaces, so every span
keeps its offsets.
"""

import re
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import interpreted_if_small, kernel, no_refcount
from whytopic.text.characters import is_word_character
from whytopic.text.scanning import empty_mask, mask_positions

PADDING = "\u00ad\u2060"  # invisible within a word; two and three bytes long

_NON_ASCII = re.compile(rb"[\x80-\xff]+")
_LOST_QUOTE = re.compile("â€(?![^\0-\x7f])")  # Windows-1252 has no character for its last byte


def repaired(buffer: Array) -> Array:
    """A buffer of texts with its mojibake repaired; the same buffer if it has none."""
    suspects = np.empty(len(buffer) // 2, np.int32)
    suspects = suspects[: _list_suspects(buffer, suspects)]
    if not len(suspects):
        return buffer
    content, end = bytearray(buffer), 0
    for start in suspects.tolist():
        if start >= end and (run := _NON_ASCII.match(content, start)):
            while start and content[start - 1] > 0x7F:
                start -= 1
            end = run.end()
            before = bytes(content[max(start - 1, 0) : start]).strip(b"\n")
            content[start:end] = _repaired_run(before, bytes(content[start:end]))
    return buffer if content == buffer.data else np.frombuffer(content, np.uint8)


@lru_cache(maxsize=4096)
def _repaired_run(before: bytes, run: bytes) -> bytes:
    """Repair some non-ASCII characters. The one before tells "groß“" from mojibake."""
    from ftfy import fix_encoding

    garbled = run.decode("utf-8", "surrogatepass")
    fixed = fix_encoding(before.decode() + _LOST_QUOTE.sub("â€\x9d", garbled))[len(before) :]
    if not 0 < len(fixed) < len(garbled):
        return run
    # Each byte of a repaired character was one garbled character, or several if garbled twice.
    sizes = list(accumulate((len(_encoded(character)) for character in fixed), initial=0))
    cuts = [round(size * len(garbled) / sizes[-1]) for size in sizes]
    widths = (len(_encoded(garbled[start:end])) for start, end in pairwise(cuts))
    return b"".join(map(_padded, fixed, widths))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _padded(character: str, width: int) -> bytes:
    room = width - len(_encoded(character))
    if room < 0 or character == "’":  # spaces join the parts of "don’t", as its apostrophe does
        return b" " * width
    if is_word_character(character) and room != 1:
        character += PADDING[0] * (room // 2 - room % 2) + PADDING[1] * (room % 2)
    return _encoded(character).ljust(width)


@interpreted_if_small(lambda buffer, _: len(buffer))
@kernel
def _list_suspects(buffer: Array, suspects: Array) -> int:
    mask = empty_mask(len(buffer))
    _mark_suspects(buffer, mask)
    count = 0
    for position in mask_positions(mask):
        suspects[count] = position
        count += 1
    return count


@no_refcount
def _mark_suspects(buffer: Array, mask: Array) -> None:
    """Mark a lead byte that was read as a letter before a continuation byte's symbol.

    Those are "Â" to "ô" in Windows-1252, and mostly "‚" or "√" in Mac Roman.
    """
    for index in range(len(buffer) - 3):
        first, second, third = buffer[index], buffer[index + 1], buffer[index + 2]
        is_symbol = (third == 0xC2) | (third == 0xC5) | (third == 0xC6) | (third == 0xCB)
        is_windows = (
            (first == 0xC3) & (second >= 0x82) & (second <= 0xB4) & (is_symbol | (third == 0xE2))
        )
        mask[index] = is_windows | (first == 0xE2) & (third == 0x9A) & (buffer[index + 3] > 0x7F)
