"""Text cleaning: blank out tags, entities, web and e-mail addresses, and e-mail boilerplate.

Bytes are replaced one for one, so every span keeps its offsets. Candidate bytes are first marked
in a mask by branchless comparisons, which the compiler vectorises.
"""

import re

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import kernel, no_refcount

_MAX_TAG_LENGTH = 1000
_MAX_NAME_LENGTH = 8
_SPACE = 32
_BREAK = 124  # "|": unlike a space, it keeps the words on both sides from forming a phrase
_STRAY_SIGN = 37  # "%": no letter, but still part of an address like "name+tag@host"

_GATHER = np.uint64(0x0102040810204080)  # multiplying by it packs eight flags into the top byte
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_BIT_POSITIONS = np.argsort(1 - _BITS, kind="stable").astype(np.int32)  # of each pattern's set bits
_COUNTS = _BITS.sum(axis=1, dtype=np.uint64)

_HEADERS = re.compile(r"\A\s*(?:[A-Za-z][\w-]{0,60}:.*\n(?:[ \t]+\S.*\n)*)+")
_KNOWN_HEADER = re.compile(r"^(?:from|to|subject|date|message-id):", re.I | re.M)
_SUBJECT = re.compile(r"^subject:(?:[ \t]*(?:re|fwd?|aw|tr) ?:)*(.*(?:\n[ \t]+\S.*)*)", re.I | re.M)
_QUOTED = re.compile(
    r"^[ \t]{0,8}(?:\w{0,3}>|\|).*"  # a quoted line
    r"|^(?:In article|In <).*"
    r"|^(?:On .{0,200}\n)?.{0,200}(?:wrote|writes|a écrit ?):[ \t\r]*$"
    r"|^Sent from my .{0,40}$",
    re.M,
)
_END_OF_BODY = re.compile(
    r"^(?:-- ?|-{2,20} ?Original Message ?-{2,20}|_{20,}|From: .*\n(?:Sent|Date): .*"
    r"|(?:(?:Best|Kind|Warm) )?(?:[Rr]egards|[Ww]ishes|Sincerely|Cheers|Cordialement),?)\r?$",
    re.M,
)


def _byte_set(characters: str) -> Array:
    return np.isin(np.arange(256), list(characters.encode()))


def _code(name: str) -> int:
    """A short name as one number, as `_name_code` reads it."""
    return int.from_bytes(name.encode(), "big")


_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_LETTER = _byte_set(_LETTERS)
_ALPHANUMERIC = _byte_set(_LETTERS + "0123456789")
_IN_WORD = _ALPHANUMERIC | (np.arange(256) >= 128)
_IN_HOST = _ALPHANUMERIC | _byte_set(".-_%+")
_IN_ADDRESS = _IN_HOST | _byte_set("/:?#[]@!$&*=~;,")

_BARE_ENTITIES = np.array([_code(name) for name in ("amp", "apos", "gt", "lt", "nbsp", "quot")])
_DOMAINS = np.array([_code(name) for name in ("com", "edu", "gov", "io", "org", "net", "uk")])
_WWW, _LT, _GT = _code("www"), _code("lt"), _code("gt")


@kernel
def empty_mask(size: int) -> Array:
    """A zero mask of more than `size` bytes, in whole groups of eight."""
    return np.zeros(size // 8 * 8 + 8, np.uint8)


@kernel
def mask_positions(mask: Array) -> Array:
    """`np.flatnonzero`, eight bytes at a time; Numba's own branches on each."""
    positions = np.empty(len(mask) + 8, np.int32)
    return positions[: _list_positions(mask.view(np.uint64), positions)]


@no_refcount
def _list_positions(groups: Array, positions: Array) -> int:
    count = np.uint64(0)
    for group in range(len(groups)):
        if groups[group]:
            pattern = groups[group] * _GATHER >> np.uint64(56)
            for slot in range(4):
                positions[count + np.uint64(slot)] = 8 * group + _BIT_POSITIONS[pattern, slot]
            if _COUNTS[pattern] > 4:
                for slot in range(4, 8):
                    positions[count + np.uint64(slot)] = 8 * group + _BIT_POSITIONS[pattern, slot]
            count += _COUNTS[pattern]
    return int(count)


@no_refcount
def _at(text: Array, index: int) -> int:
    return int(text[index]) if 0 <= index < len(text) else 0


@no_refcount
def _run_start(text: Array, end: int, allowed: Array) -> int:
    while end > 0 and allowed[text[end - 1]]:
        end -= 1
    return end


@no_refcount
def _run_end(text: Array, start: int, allowed: Array) -> int:
    while start < len(text) and allowed[text[start]]:
        start += 1
    return start


@no_refcount
def _name_code(text: Array, start: int, end: int) -> int:
    code = 0
    if end - start < _MAX_NAME_LENGTH:
        for index in range(start, end):
            code = code << 8 | text[index] | 32
    return code


@no_refcount
def _is_among(code: int, codes: Array) -> bool:
    found = False
    for other in codes:
        found |= other == code
    return found


@no_refcount
def _bracket(text: Array, index: int, plain: int, escaped: int) -> int:
    """The length of the angle bracket at this offset, plain or as an entity; 0 for none."""
    if text[index] == plain:
        return 1
    is_entity = text[index] == ord("&") and _at(text, index + 3) == ord(";")
    return 4 if is_entity and _name_code(text, index + 1, index + 3) == escaped else 0


@no_refcount
def _tag_end(text: Array, start: int) -> int:
    """Where the tag ends; 0 for prose in brackets, which has spaces but no attributes."""
    opening = _bracket(text, start, ord("<"), _LT)
    first = _at(text, start + opening)
    if not opening or not (_LETTER[first] or first == ord("/") or first == ord("!")):
        return 0
    has_words, is_markup = False, first == ord("!")
    for index in range(start + opening, min(start + _MAX_TAG_LENGTH, len(text))):
        closing = _bracket(text, index, ord(">"), _GT)
        if closing:
            return index + closing if is_markup or not has_words else 0
        if _bracket(text, index, ord("<"), _LT):
            break
        has_words |= text[index] <= _SPACE and _IN_WORD[_at(text, index + 1)]
        is_markup |= text[index] == ord("=")
    return 0


@no_refcount
def _is_name_symbol(text: Array, index: int) -> bool:
    """Whether this "+" or "#" belongs to a name like "C++" or "F#"."""
    if text[index] == ord("#"):
        start, end = index, index + 1
    else:
        start = index - 1 if _at(text, index - 1) == ord("+") else index
        end = start + 2
    return bool(
        _at(text, end - 1) == text[index]
        and _LETTER[_at(text, start - 1)]
        and not _IN_WORD[_at(text, start - 2)]
        and not _ALPHANUMERIC[_at(text, end)]
    )


@no_refcount
def _is_in_address(text: Array, index: int) -> bool:
    byte = text[index]
    if byte == ord(":"):
        return _at(text, index + 1) == ord("/") and _at(text, index + 2) == ord("/")
    if not (_ALPHANUMERIC[_at(text, index + 1)] and _IN_HOST[_at(text, index - 1)]):
        return False
    if byte == ord("@"):
        return True
    name_end = _run_end(text, index + 1, _ALPHANUMERIC)
    return _name_code(text, _run_start(text, index, _ALPHANUMERIC), index) == _WWW or (
        text[index + 1] >= ord("a")  # "profits fell.Net income rose" has no address
        and _is_among(_name_code(text, index + 1, name_end), _DOMAINS)
    )


@no_refcount
def _markup_at(text: Array, index: int) -> tuple[int, int, int]:
    """The start and end of the markup around a trigger, and the byte to blank it with."""
    byte = text[index]
    if byte == ord("<") or byte == ord("&"):
        return index, _tag_end(text, index), _SPACE
    if byte == ord(";"):
        start = _run_start(text, index, _ALPHANUMERIC)
        if _at(text, start - 1) == ord("&") and index - start <= _MAX_NAME_LENGTH:
            is_name = index - start > 1 and text[index - 1] >= ord("a")  # unlike "AT&T;"
            return start - 1, index + 1 if is_name else 0, _SPACE
        is_bare = _is_among(_name_code(text, start, index), _BARE_ENTITIES)
        return start, index + 1 if is_bare else 0, _SPACE
    if byte == ord("#") or byte == ord("+"):
        end = _run_end(text, index + 1, _ALPHANUMERIC)
        is_number = ord("0") <= _at(text, index + 1) <= ord("9") or _at(text, index + 1) == ord("x")
        if byte == ord("#") and is_number and _at(text, end) == ord(";"):
            return index - (_at(text, index - 1) == ord("&")), end + 1, _SPACE
        return index, 0 if _is_name_symbol(text, index) else index + 1, _STRAY_SIGN
    if _is_in_address(text, index):
        return _run_start(text, index, _IN_HOST), _run_end(text, index, _IN_ADDRESS), _BREAK
    return index, 0, _SPACE


@no_refcount
def _mark_triggers(buffer: Array, is_trigger: Array) -> None:
    for index in range(len(buffer) - 1):
        byte, after = buffer[index], buffer[index + 1]
        anywhere = (byte == ord(";")) | (byte == ord("+")) | (byte == ord("#"))
        opens = ((byte == ord("<")) | (byte == ord("&"))) & (after > _SPACE)
        joins = ((byte == ord(":")) | (byte == ord("@"))) & (after >= ord("/"))
        is_trigger[index] = anywhere | opens | joins | ((byte == ord(".")) & (after >= ord("A")))


@no_refcount
def _blank(buffer: Array, offsets: Array, triggers: Array, bytes_before: Array) -> None:
    row = 0
    for number, trigger in enumerate(triggers):
        if buffer[trigger] == bytes_before[number]:  # else it was in markup that is gone
            while offsets[row + 1] <= trigger:
                row += 1
            text = buffer[offsets[row] : offsets[row + 1]]
            start, end, blank = _markup_at(text, trigger - offsets[row])
            for index in range(start, end):
                text[index] = blank


@kernel
def blank_markup(buffer: Array, offsets: Array, is_trigger: Array) -> None:
    """Blank the markup of texts that each end in a line break. `is_trigger` is an empty mask."""
    _mark_triggers(buffer, is_trigger)
    triggers = mask_positions(is_trigger)
    _blank(buffer, offsets, triggers, buffer[triggers])


def clean_email(mail: str) -> str:
    """Blank an e-mail's headers, quotations and signature, but not its subject. Offsets stay."""
    head = ""
    headers = _HEADERS.match(mail)
    if headers and _KNOWN_HEADER.search(headers[0]):
        if subject := _SUBJECT.search(headers[0]):
            head = " " * subject.start(1) + subject[1]
        head = head.ljust(headers.end() - 1) + "|"
    body = mail[len(head) :]
    if end := _END_OF_BODY.search(body):
        body = body[: end.start()]
    return head + _QUOTED.sub(lambda quoted: "|" * len(quoted[0]), body)
