"""Where e-mail addresses, web addresses and @handles start and end, in UTF-8.

Each function looks around one trigger byte, and gives the end 0 if nothing is there.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.text.scanning import (
    ALPHANUMERIC,
    byte_at,
    byte_set,
    code_of,
    decode,
    is_among,
    name_code,
    run_end,
    run_start,
)

_IN_HOST = ALPHANUMERIC | byte_set("._-")
_IN_MAILBOX = _IN_HOST | byte_set("%+'=")
_IN_URL = _IN_MAILBOX | byte_set("/:?#[]@!$&*~;,")
_PUNCTUATION = byte_set(".,;:!?'-]")  # at an address's end, it belongs to the sentence
_MAX_MAILBOX_LENGTH = 256  # bytes

_DOMAINS = np.array([code_of(name) for name in ("com", "edu", "gov", "io", "org", "net", "uk")])
_WWW = code_of("www")
# Each "@" is a row of bytes in lower case, with zeros after it.
_AT_SIGNS = np.array(
    [
        list(sign.encode().ljust(9, b"\0"))
        for sign in ("@", "＠", "%40", "(at)", "[at]", "&#64;", "&#064;", "&#x40;", "&commat;")
    ],
    np.uint8,
)
_STARTS_AT_SIGN = np.isin(np.arange(256), _AT_SIGNS[:, 0])
_APOSTROPHE = 0x2019
_INVISIBLE = np.array([0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF])


@no_refcount
def _is_allowed(code_point: int, allowed: Array, wide: bool) -> bool:
    """East Asian letters count only with `wide`, since no space parts them from an address."""
    if code_point < 128:
        return bool(allowed[code_point])
    if code_point == _APOSTROPHE:
        return bool(allowed[ord("'")])
    if _is_wide(code_point):
        return wide
    return 0xC0 <= code_point < 0x2000 or is_among(code_point, _INVISIBLE)


@no_refcount
def _is_wide(code_point: int) -> bool:
    return 0x3040 <= code_point < 0xD800


@no_refcount
def _before(text: Array, end: int) -> tuple[int, int]:
    """The code point that ends at an offset, and its start."""
    start = end - 1
    while start > max(0, end - 4) and text[start] & 0xC0 == 0x80:
        start -= 1
    return (decode(text, start, end)[0], start) if end > 0 else (0, 0)


@no_refcount
def _start(text: Array, end: int, allowed: Array, wide: bool) -> int:
    start = end
    while end - start < _MAX_MAILBOX_LENGTH:
        code_point, earlier = _before(text, start)
        if not _is_allowed(code_point, allowed, wide):
            break
        start = earlier
    while start < end and _PUNCTUATION[text[start]]:
        start += 1
    return start


@no_refcount
def _end(text: Array, start: int, allowed: Array, wide: bool) -> int:
    end = start
    while end < len(text):
        code_point, later = decode(text, end, len(text))
        if not _is_allowed(code_point, allowed, wide):
            break
        end = later
    while end > start and _PUNCTUATION[text[end - 1]]:
        end -= 1
    return end


@no_refcount
def _at_sign_end(text: Array, index: int) -> int:
    for sign in _AT_SIGNS:
        if text[index] == sign[0]:
            length = 1
            while sign[length] and byte_at(text, index + length) | 32 == sign[length] | 32:
                length += 1
            if not sign[length]:
                return index + length
    return 0


@no_refcount
def email_at(text: Array, index: int) -> tuple[int, int]:
    """The e-mail address whose "@", however it is written, starts here."""
    host = _at_sign_end(text, index) if _STARTS_AT_SIGN[text[index]] else 0
    is_spelt_out = text[index] == ord("(") or text[index] == ord("[")
    if not host or host >= len(text):
        return index, 0
    if is_spelt_out:
        index -= byte_at(text, index - 1) == ord(" ")
        host += text[host] == ord(" ") and host + 1 < len(text)
    wide_mailbox = _is_wide(_before(text, index)[0])
    start = _start(text, index, _IN_MAILBOX, wide_mailbox)
    end = _end(text, host, _IN_HOST, _is_wide(decode(text, host, len(text))[0]))
    if start == index or end == host:
        return index, 0
    has_dot = False
    for position in range(host, end):
        has_dot |= text[position] == ord(".")
    needs_dot = is_spelt_out or wide_mailbox or _PUNCTUATION[text[index - 1]]  # "back.@handle"
    return start, end if has_dot or not needs_dot else 0


@no_refcount
def web_address_at(text: Array, index: int) -> tuple[int, int]:
    """The web address that has this ":" or "." in it. It may turn out to be an e-mail address."""
    if text[index] == ord(":"):
        if byte_at(text, index + 1) != ord("/") or byte_at(text, index + 2) != ord("/"):
            return index, 0
        return run_start(text, index, ALPHANUMERIC), _end(text, index, _IN_URL, False)
    name_end = run_end(text, index + 1, ALPHANUMERIC)
    is_address = name_code(text, run_start(text, index, ALPHANUMERIC), index) == _WWW or (
        byte_at(text, index + 1) >= ord("a")  # "profits fell.Net income rose" has no address
        and (
            is_among(name_code(text, index + 1, name_end), _DOMAINS)
            or _is_country_with_path(text, index + 1, name_end)
        )
    )
    start = _start(text, index, _IN_MAILBOX, False) if is_address else index
    if start == index or name_end == index + 1:
        return index, 0
    return start, _end(text, index, _IN_URL, False)


@no_refcount
def _is_country_with_path(text: Array, start: int, end: int) -> bool:
    """Whether this is the "ly" of "bit.ly/x"."""
    has_path = byte_at(text, end) == ord("/") and ALPHANUMERIC[byte_at(text, end + 1)]
    return bool(end - start == 2 and has_path)


@no_refcount
def handle_end(text: Array, index: int) -> int:
    """The end of the handle whose "@" is here."""
    return _end(text, index + 1, _IN_HOST, False)
