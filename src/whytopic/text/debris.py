"""Where the debris of exports and transcripts starts and ends, in UTF-8.

That is placeholders ("[deleted]"), wiki markup ("{color:red}"), fastText's tags, speakers' labels
and spoken fillers. Each function looks around one trigger byte, and gives the end 0 if nothing
is there.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, no_refcount
from whytopic.text.scanning import (
    ALPHANUMERIC,
    IN_WORD,
    LETTER,
    byte_at,
    byte_set,
    is_digit,
    is_small,
    run_end,
    run_start,
)

# What a word may be. The lists are model-written.
_STANDS_IN, _QUALIFIES, _MACRO, _ATTACHES, _FILE_TYPE, _ERROR = 1, 2, 4, 8, 16, 32
_FILLER, _HESITATION, _DISCOURSE, _SPEAKER, _ROLE, _SCHEME = 64, 128, 256, 512, 1024, 2048
_WORDS = {
    _STANDS_IN: "deleted removed omitted redacted censored unavailable available withheld"
    " anonymized anonymised truncated snip snipped inaudible unintelligible indistinct"
    " indiscernible unclear crosstalk laughter laughs laughing chuckles applause cheers cheering"
    " coughs sighs silence pause noise playing overlapping sic user username url link name email"
    " attached edited",
    _QUALIFIES: "no not by and of the this was a abstract title text content comment post message"
    " media image photo video audio sticker gif document contact card description author reddit"
    " moderator moderators address phone number background long music upbeat speech blank"
    " file",
    _MACRO: "color panel code noformat quote anchor expand toc status info note warning tip",
    _ATTACHES: "image cid attached attachment inaudible crosstalk",
    _FILE_TYPE: "png jpg jpeg gif svg bmp webp heic mp mov pdf",
    _ERROR: "name value ref div num null spill calc",
    _FILLER: "uh um uhm erm ehm hm mhm huh uhuh uhum yep yup",
    _HESITATION: "er eh m",  # "err" and "mm" are words too, so these need a comma or a hyphen
    _DISCOURSE: "right wel like so okay ok yeah sure alright",
    _SPEAKER: "speaker spk participant respondent interviewer interviewe moderator facilitator",
    _ROLE: "interviewer interviewe moderator facilitator respondent participant",
    _SCHEME: "http https",
}
_SLOTS = 1024
_MAX_NOTE, _MAX_MARKUP = 60, 300  # bytes
_IN_FILE_NAME = IN_WORD | byte_set("._-() ")
_IN_TAG = np.arange(256) > ord(" ")
_IN_LINK = _IN_TAG & ~byte_set("]")
_IN_NUMBER = byte_set("0123456789 _#")
_PAUSE = byte_set(",.-?! ")
_CLOSER = np.zeros(256, np.uint8)
_CLOSER[list(b"[<({")] = list(b"]>)}")
_FASTTEXT = np.frombuffer(b"__label__", np.uint8)


def _word_table() -> Array:
    """Rows of a word's key and its kinds, with linear probing."""
    table = np.zeros((_SLOTS, 2), np.int64)
    for kind, words in _WORDS.items():
        for word in words.split():
            key = 0
            for before, letter in zip(" " + word, word, strict=False):
                key = key if letter == before else (key * 131 + ord(letter)) % 2**48
            slot = key % _SLOTS
            while table[slot, 0] not in (0, key):
                slot = (slot + 1) % _SLOTS
            table[slot] = key, table[slot, 1] | kind
    return table


_TABLE = _word_table()


@no_refcount
def _word_at(text: Array, start: int) -> tuple[int, int]:
    """The kinds of the word here, and its end. Repeated letters count once, as in "ummm"."""
    key, before, end = 0, 0, start
    while LETTER[byte_at(text, end)]:
        letter = int(np.int64(text[end])) | 32
        key = key if letter == before else (key * 131 + letter) & (2**48 - 1)
        before, end = letter, end + 1
    slot = key & (_SLOTS - 1)
    while _TABLE[slot, 0] and _TABLE[slot, 0] != key:
        slot = (slot + 1) & (_SLOTS - 1)
    return int(_TABLE[slot, 1]) * (byte_at(text, end) < 128 or text[end] == 0xE2), end


@no_refcount
def _closed_at(text: Array, start: int, closer: int, most: int) -> int:
    """The offset after the next `closer` on this line."""
    for index in range(start, min(start + most, len(text))):
        if text[index] == closer or text[index] == ord("\n"):
            return index + 1 if text[index] == closer else 0
    return 0


@no_refcount
def bracket_end(text: Array, start: int) -> int:
    """A placeholder, a transcriber's note, a macro, or a mention of a user or a file."""
    opener, closer, first = text[start], _CLOSER[text[start]], byte_at(text, start + 1)
    if not closer:
        return 0
    if opener == ord("[") and (first == ord("~") or first == ord("^")):
        is_name = IN_WORD[byte_at(text, start + 2)]
        return _closed_at(text, start, closer, _MAX_MARKUP) if is_name else 0
    kinds, index = _word_at(text, start + 1 + (first == ord(" ")))
    after = byte_at(text, index)
    has_value = after == ord(":") and (opener != ord("{") or byte_at(text, index + 1) != ord(" "))
    if opener == ord("{"):
        is_macro = kinds & _MACRO and (has_value or after == closer)
        return _closed_at(text, index, closer, _MAX_MARKUP) if is_macro else 0
    if has_value and kinds & _ATTACHES:
        return _closed_at(text, index, closer, _MAX_MARKUP)
    if opener == ord("[") and has_value and kinds & _SCHEME:  # Jira's "[URL|URL|smart-link]"
        end = run_end(text, index, _IN_LINK)
        return end + 1 if byte_at(text, end) == closer else 0
    # "[Music]" is a note where it is the whole text, and else may be a subject's tag.
    stands_in = opener == ord("[") and start == 0
    stands_in &= _closed_at(text, start, closer, _MAX_NOTE) == len(text) - 1
    while kinds & (_STANDS_IN | _QUALIFIES) and index < min(start + _MAX_NOTE, len(text)):
        stands_in |= bool(kinds & _STANDS_IN)
        while index < len(text) and text[index] != closer and not IN_WORD[text[index]]:
            index = run_end(text, index + 1, _IN_NUMBER)  # past the time in "[inaudible 01:02]"
        if byte_at(text, index) == closer:
            is_call = opener == ord("(") and IN_WORD[byte_at(text, start - 1)]  # "open(url)"
            return index + 1 if stands_in and not is_call else 0
        kinds, index = _word_at(text, index)
    return 0


@no_refcount
def image_end(text: Array, start: int) -> int:
    """Jira's "!screenshot.png|width=640!", or Markdown's "![screenshot]"."""
    if byte_at(text, start + 1) == ord("["):
        end = _closed_at(text, start, ord("]"), _MAX_MARKUP)
        return end if byte_at(text, end) == ord("(") else 0
    name_end = run_end(text[: start + _MAX_MARKUP], start + 1, _IN_FILE_NAME)
    extension = run_start(text, name_end, ALPHANUMERIC)
    is_file = byte_at(text, extension - 1) == ord(".") and _word_at(text, extension)[0] & _FILE_TYPE
    return _closed_at(text, name_end, ord("!"), _MAX_MARKUP) if is_file else 0


@no_refcount
def spreadsheet_error_end(text: Array, start: int) -> int:
    """ "#NAME?", "#REF!" or "#DIV/0!"."""
    kinds, end = _word_at(text, start + 1)
    is_error = kinds & _ERROR and not is_small(text[end - 1])
    end += 2 * (byte_at(text, end) == ord("/"))
    return end + 1 if is_error and byte_at(text, end) in (33, 63) else 0


@no_refcount
def fasttext_tag_end(text: Array, start: int) -> int:
    for offset, byte in enumerate(_FASTTEXT):
        if byte_at(text, start + offset) != byte:
            return 0
    return run_end(text, start, _IN_TAG)


@no_refcount
def line_label_at(text: Array, index: int) -> tuple[int, int]:
    """The "Speaker 2:", "Interviewer:" or Jira's "h2." that ends here, at the start of a line."""
    name_end = run_start(text, index, _IN_NUMBER)
    start = run_start(text, name_end, LETTER)
    if LETTER[byte_at(text, start - 2)] and text[start - 1] != ord("\n"):
        return index, 0
    if text[index] == ord("."):
        is_first = not IN_WORD[byte_at(text, start - 1)] and byte_at(text, start - 1) != ord(" ")
        is_label = is_first and text[start] == ord("h") and index - start == 2
    else:
        is_numbered = is_digit(byte_at(text, index - 1))
        is_label = bool(_word_at(text, start)[0] & (_SPEAKER if is_numbered else _ROLE))
    return start, index + 1 if is_label else 0


@inlined
def may_start_filler(first: int, second: int, third: int) -> bool:
    """A branchless test of a word's first three bytes. Capitals, as in "HMM", are acronyms."""
    first |= 32
    is_u = (first == ord("u")) & ((second == ord("h")) | (second == ord("m")))
    is_h = (first == ord("h")) & ((second == ord("m")) | (second == ord("u")) & (third == ord("h")))
    is_m = (first == ord("m")) & ((second == ord("h")) | (second == ord("m")))
    is_e = (first == ord("e")) & ((second == ord("h")) | (second == ord("r")))
    return bool(is_u | is_h | is_m | is_e | (first == ord("y")) & (third == ord("p")))


@no_refcount
def filler_end(text: Array, start: int) -> int:
    """A filled pause, with the discourse markers that trail it: "Um, well, right."."""
    kinds, end = _word_at(text, start)
    after, before = byte_at(text, end), byte_at(text, start - 1)
    hesitates = after == ord(",") or (after == ord("-") and byte_at(text, end + 1) == ord("h"))
    hesitates &= not is_digit(byte_at(text, start - 2))  # "5 mm,"
    is_word = not ((IN_WORD[before] and before < 0x80) or ALPHANUMERIC[after] or before >= 0xA0)
    if not is_word or not (kinds & _FILLER or (kinds & _HESITATION and hesitates)):
        return 0
    while True:
        kinds, later = _word_at(text, run_end(text, end, _PAUSE))
        stands_alone = byte_at(text, later) in (10, 33, 44, 46, 63)  # a line's end, or ! , . ?
        if not (kinds & _DISCOURSE and stands_alone):
            return end
        end = later
