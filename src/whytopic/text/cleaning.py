"""Text cleaning: blank out tags, entities, addresses, @handles and the debris of exports.

Bytes are replaced one for one, so every span keeps its offsets. Candidate bytes are first marked
in a mask by branchless comparisons, which the compiler vectorises.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, interpreted_if_small, kernel, no_refcount
from whytopic.text import debris
from whytopic.text.addresses import email_at, handle_end, web_address_at
from whytopic.text.mojibake import PADDING
from whytopic.text.scanning import (
    ALPHANUMERIC,
    IN_WORD,
    LETTER,
    MAX_NAME_LENGTH,
    byte_at,
    code_of,
    empty_mask,
    is_among,
    is_digit,
    is_small,
    list_positions,
    mask_positions,
    name_code,
    run_end,
    run_start,
)

HASHTAG = 1  # the byte that takes the place of a hashtag's "#"

_MAX_TAG_LENGTH = 1000
_SPACE = 32
_BREAK = 124  # "|": unlike a space, it keeps the words on both sides from forming a phrase
_JOINERS = "\u200c\u200d"  # part of the spelling in Persian and Hindi
_STRAY_SIGN = 37  # "%": no letter, but still part of an address like "name+tag@host"


_BARE_ENTITIES = np.array([code_of(name) for name in ("amp", "apos", "gt", "lt", "nbsp", "quot")])
_LT, _GT = code_of("lt"), code_of("gt")


@inlined
def _bracket(text: Array, index: int, plain: int, escaped: int) -> int:
    """The length of the angle bracket at this offset, plain or as an entity; 0 for none."""
    if text[index] == plain:
        return 1
    is_entity = text[index] == ord("&") and byte_at(text, index + 3) == ord(";")
    return 4 if is_entity and name_code(text, index + 1, index + 3) == escaped else 0


@no_refcount
def _tag_end(text: Array, start: int) -> int:
    """Where the tag ends; 0 for prose in brackets, which has spaces but no attributes."""
    opening = _bracket(text, start, ord("<"), _LT)
    first = byte_at(text, start + opening)
    if not opening or not (LETTER[first] or first == ord("/") or first == ord("!")):
        return 0
    has_words, is_markup = False, first == ord("!")
    for index in range(start + opening, min(start + _MAX_TAG_LENGTH, len(text))):
        closing = _bracket(text, index, ord(">"), _GT)
        if closing:
            return index + closing if is_markup or not has_words else 0
        if _bracket(text, index, ord("<"), _LT):
            break
        has_words |= text[index] <= _SPACE and IN_WORD[byte_at(text, index + 1)]
        is_markup |= text[index] == ord("=")
    return 0


@no_refcount
def _is_name_symbol(text: Array, index: int) -> bool:
    """Whether this "+" or "#" belongs to a name like "C++" or "F#"."""
    if text[index] == ord("#"):
        start, end = index, index + 1
    else:
        start = index - 1 if byte_at(text, index - 1) == ord("+") else index
        end = start + 2
    return bool(
        byte_at(text, end - 1) == text[index]
        and LETTER[byte_at(text, start - 1)]
        and not IN_WORD[byte_at(text, start - 2)]
        and not ALPHANUMERIC[byte_at(text, end)]
    )


@inlined
def _address_at(text: Array, index: int) -> tuple[int, int]:
    """The e-mail or web address around a trigger. Its end is 0 if there is none."""
    if text[index] == ord(".") or text[index] == ord(":"):
        return web_address_at(text, index)
    return email_at(text, index)


@inlined
def _debris_at(text: Array, index: int) -> tuple[int, int]:
    """The debris around a trigger. Its end is 0 if there is none."""
    byte = text[index]
    if byte == ord(":") or byte == ord("."):
        return debris.line_label_at(text, index) if text[index + 1] <= _SPACE else (index, 0)
    if byte == ord("!"):
        return index, debris.image_end(text, index)
    if byte == ord("_"):
        return index, debris.fasttext_tag_end(text, index)
    if byte == ord("#"):
        return index, debris.spreadsheet_error_end(text, index)
    return index, debris.bracket_end(text, index)


@inlined
def _markup_at(text: Array, index: int, with_debris: bool) -> tuple[int, int, int]:
    """The start and end of the markup around a trigger, and the byte to blank it with."""
    byte = text[index]
    if LETTER[byte]:
        return index, debris.filler_end(text, index), _SPACE
    start, end = _address_at(text, index)
    if with_debris and not end:
        start, end = _debris_at(text, index)
    if end:
        return start, end, _BREAK
    if byte == ord("<") or byte == ord("&"):
        return index, _tag_end(text, index), _SPACE
    if byte == ord(";"):
        start = run_start(text, index, ALPHANUMERIC)
        if byte_at(text, start - 1) == ord("&") and index - start <= MAX_NAME_LENGTH:
            is_name = index - start > 1 and text[index - 1] >= ord("a")  # unlike "AT&T;"
            return start - 1, index + 1 if is_name else 0, _SPACE
        is_bare = is_among(name_code(text, start, index), _BARE_ENTITIES)
        return start, index + 1 if is_bare else 0, _SPACE
    if byte == ord("#") or byte == ord("+"):
        end = run_end(text, index + 1, ALPHANUMERIC)
        is_number = ord("0") <= byte_at(text, index + 1) <= ord("9") or byte_at(
            text, index + 1
        ) == ord("x")
        if byte == ord("#") and is_number and byte_at(text, end) == ord(";"):
            return index - (byte_at(text, index - 1) == ord("&")), end + 1, _SPACE
        is_hashtag = byte == ord("#") and IN_WORD[byte_at(text, index + 1)]
        blank = HASHTAG if is_hashtag else _STRAY_SIGN
        return index, 0 if _is_name_symbol(text, index) else index + 1, blank
    return index, handle_end(text, index) if byte == ord("@") else 0, _BREAK


@no_refcount
def _mark_triggers(buffer: Array, is_trigger: Array) -> None:
    for index in range(len(buffer) - 1):
        byte, after = buffer[index], buffer[index + 1]
        anywhere = (byte == ord(";")) | (byte == ord("+")) | (byte == ord("#"))
        opens = ((byte == ord("<")) | (byte == ord("&"))) & (after > _SPACE)
        joins = ((byte == ord(":")) | (byte == ord("@"))) & (after >= ord("/"))
        joins |= (byte == ord(".")) & (after >= ord("A"))
        # The other ways to write "@": "(at)", "[at]", "%40" and the full-width sign.
        disguises = ((byte == ord("(")) | (byte == ord("["))) & (after | 32 == ord("a"))
        disguises |= ((byte == ord("%")) & (after == ord("4"))) | ((byte == 0xEF) & (after == 0xBC))
        is_trigger[index] = anywhere | opens | joins | disguises


@no_refcount
def _mark_debris(buffer: Array, is_trigger: Array) -> None:
    if len(buffer) > 2:
        is_trigger[0] |= _may_start_debris(0, buffer[0], buffer[1], buffer[2])
    for index in range(len(buffer) - 3):
        window = buffer[index], buffer[index + 1], buffer[index + 2], buffer[index + 3]
        is_trigger[index + 1] |= _may_start_debris(*window)


@inlined
def _may_start_debris(before: int, byte: int, after: int, later: int) -> bool:
    opens = (byte == ord("[")) | (byte == ord("{")) | (byte == ord("(")) & (after >= ord("A"))
    opens |= ((byte == ord("!")) & (after >= ord("0"))) | ((byte == ord("_")) & (after == byte))
    ends_label = (after <= _SPACE) & ((byte == ord(":")) | (byte == ord(".")) & is_digit(before))
    starts_word = not is_small(before | 32)
    return bool(opens | ends_label | starts_word & debris.may_start_filler(byte, after, later))


@interpreted_if_small(lambda _, triggers, *rest: len(triggers))
@no_refcount
def _blank(
    buffer: Array, triggers: Array, bytes_before: Array, offsets: Array, with_debris: bool
) -> None:
    row = 0
    for number, trigger in enumerate(triggers):
        if buffer[trigger] == bytes_before[number]:  # else it was in markup that is gone
            while offsets[row + 1] <= trigger:
                row += 1
            text = buffer[offsets[row] : offsets[row + 1]]
            start, end, blank = _markup_at(text, trigger - offsets[row], with_debris)
            for index in range(start, end):
                text[index] = blank


def without_markup(source: Array, offsets: Array, with_debris: bool) -> Array:
    """A copy of texts that each end in a line break, with their markup blanked."""
    buffer, triggers = source.copy(), np.empty(len(source) + 16, np.int32)
    triggers = triggers[: _list_triggers(buffer, with_debris, triggers)]
    _blank(buffer, triggers, buffer[triggers], offsets, with_debris)
    return buffer


@kernel
def _list_triggers(buffer: Array, with_debris: bool, triggers: Array) -> int:
    is_trigger = empty_mask(len(buffer))
    _mark_triggers(buffer, is_trigger)
    if with_debris:
        _mark_debris(buffer, is_trigger)
    return list_positions(is_trigger.view(np.uint64), triggers)


def as_written(span: bytes) -> str:
    """A span of cleaned text as it can be shown: on one line, with no control character."""
    text = span.decode(errors="replace")
    if not text.isprintable():
        shown = (c if c.isprintable() or c in _JOINERS else " " for c in text if c not in PADDING)
        text = "".join(shown)
    return " ".join(text.split())


def address_spans(text: str, *, web: bool = True) -> list[tuple[int, int]]:
    """The start and end, in characters, of each e-mail and web address, in order.

    The tokenizer blanks the same addresses. Those within tags are found too. Without `web`, only
    e-mail addresses are given.

    Examples:
        >>> address_spans("Ask jürgen.müller@example.de, or see www.example.de/hilfe.")
        [(4, 28), (37, 57)]
    """
    buffer = np.frombuffer(bytearray(text.encode("utf-8", "surrogatepass") + b"\n"), np.uint8)
    spans = np.empty((len(buffer) // 2, 2), np.int64)
    spans = spans[: _list_addresses(buffer, web, spans)]
    if not text.isascii():
        spans = np.searchsorted(np.flatnonzero(buffer & 0xC0 != 0x80), spans)
    return [(start, end) for start, end in spans.tolist()]


@kernel
def _list_addresses(text: Array, web: bool, spans: Array) -> int:
    is_trigger = empty_mask(len(text))
    _mark_triggers(text, is_trigger)
    count = done = 0
    for trigger in mask_positions(is_trigger):
        if trigger >= done:
            start, end = _address_at(text, int(trigger)) if web else email_at(text, int(trigger))
            if end:
                spans[count, 0], spans[count, 1] = max(start, done), end
                count, done = count + 1, end
    return count
