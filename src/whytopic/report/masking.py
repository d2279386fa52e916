"""Masking of e-mail addresses and phone and card numbers. Character offsets are kept."""

import re

_EMAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]+(?:[@＠]|%40| ?[\[(]at[\])] ?)[\w-]+(?:\.[\w-]+)*")
_GAP = r"(?:\s{0,2}[-‐‑–./]\s{0,2}|\s{1,2})"
_NUMBER = re.compile(rf"[+(]{{0,2}}\d(?:\)?{_GAP}?\(?\d){{6,}}")
_YEAR, _DAY = r"(?:1[5-9]|20)\d\d", r"(?:[0-2]?\d|3[01])"
_HARMLESS = re.compile(
    rf"""\(?(?:
        (?:{_YEAR}[-/.]{_DAY}[-/.]{_DAY} | {_DAY}[-/.]{_DAY}[-/.]{_YEAR}) (?:\s\d\d?)?
      | {_YEAR} (?:{_GAP}{_YEAR})+
      | \d{{1,3}} (?:[\s.]\d{{3}})* (?:[\s.]000){{2}}
      | (?:0|[1-9]\d?)\.\d{{5,}}
      | \d-\d (?:\s\(?\d-\d\)?)+
    )""",
    re.VERBOSE,
)
_LETTER = re.compile(r"\w")
_DIGIT = re.compile(r"\d")
HIDDEN = "•"


def masked(text: str) -> str:
    """Mask addresses, and any seven digits in a row that are not a date, an amount or a score.

    Spaces, dashes, dots and brackets may stand between them, so no country's format is missed.
    """
    if any(sign in text for sign in ("@", "＠", "%40", "at]", "at)")):
        text = _EMAIL.sub(lambda found: _LETTER.sub(HIDDEN, found[0]), text)
    return _NUMBER.sub(_hidden_number, text)


def _hidden_number(found: re.Match[str]) -> str:
    return found[0] if _HARMLESS.fullmatch(found[0]) else _DIGIT.sub(HIDDEN, found[0])
