"""Which unknown words a fit may learn: words and codes, but not amounts, times or dates."""

import re

from whytopic.text.words import Words

_QUANTITY = re.compile(
    r"\d+(?:st|nd|rd|th|s|[ap]m?|h|hrs?|hours?|m|mins?|minutes?|secs?|ms|d|days?|yrs?|years?"
    r"|[bm]l?n|k|[kcm]m|[km]?g|ml|lbs?|oz|ft|mph|[kmgt]b|x|ish|usd|eur|gbp)?",
    re.I,
)
# What makes a number a code: "ORA-00942", "HTTP 404", "error 1045", "code: 1603".
_CODE_PREFIX = re.compile(
    rb"(?:\b[A-Z]+[-_]|\bHTTP |(?i:\b(?:err|error|errno|code|status|model|form))\W{1,3})\Z"
)
_PREFIX_LENGTH = 16


def is_word_or_code(words: Words, word: int) -> bool:
    """Whether a word, where it stands, is more than a letter or a quantity."""
    start = words.starts[word]
    spelling = words.buffer[start : words.ends[word]].tobytes().decode()
    if spelling.isdigit():
        before = words.buffer[max(0, start - _PREFIX_LENGTH) : start].tobytes()
        return len(spelling) > 2 and bool(_CODE_PREFIX.search(before))
    return len(spelling) > 1 and not _QUANTITY.fullmatch(spelling)
