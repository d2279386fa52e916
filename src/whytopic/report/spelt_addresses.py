"""E-mail addresses that are pulled apart or spelt out, which the tokenizer reads as words."""

import re
from collections.abc import Iterator

_LONGEST_MAILBOX = 100

_SPELT_DOT = r"\s{0,3}[(\[{]\s{0,3}(?:dot|punkt|point|punto|\.)\s{0,3}[)\]}]\s{0,3}|\s(?:dot|\.)\s"
_DOT = rf"(?:\.|{_SPELT_DOT})"
# In "at the dot on" or "@ noon . Then", only a well-known ending would make a host.
_HOST = (
    rf"(?:[^\W_][\w-]{{0,62}}{_DOT}){{1,5}}"
    r"(?:(?<!\sdot\s)(?<!\s\.\s)[^\W\d_]{2,}|com|org|net|edu|gov|io|co|uk|de|fr|nl|es|ca|au)\b"
)
# It starts with a set of characters, which `re` finds far sooner than it tries a choice.
_FROM_THE_AT = re.compile(
    rf"""[@＠(\[{{aA] (?i:
        (?: (?<=[@＠])
          | (?<=[(\[{{]) \s{{0,3}} (?:at|@|arobase|arroba) \s{{0,3}} [)\]}}]
          | (?<=\sa) (?P<bare>t) (?=\s)
        ) \s{{0,8}} {_HOST})""",
    re.VERBOSE,
)
_MAILBOX = re.compile(
    rf"(?<![\w%+'’-])[\w%+'’-]++(?:{_DOT}[\w%+'’-]++)*+(?=\s{{0,8}}\Z)", re.IGNORECASE
)
_HAS_SPELT_DOT = re.compile(_SPELT_DOT, re.IGNORECASE)


def spelt_addresses(text: str) -> Iterator[tuple[int, int]]:
    """Such as "first.last @ example.org", "jo (at) example (dot) org" and "jo at x dot org"."""
    for rest in _FROM_THE_AT.finditer(text):
        mailbox = _MAILBOX.search(text, max(rest.start() - _LONGEST_MAILBOX, 0), rest.start())
        # "Sold at example.org" is no address, and "first.last at example.org" is one.
        if mailbox and (
            not rest["bare"] or _HAS_SPELT_DOT.search(rest[0]) or re.search("[._]", mailbox[0])
        ):
            yield mailbox.start(), rest.end()
