"""Masking of e-mail addresses and phone and card numbers. Character offsets are kept."""

import html
import re
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from whytopic.report.spelt_addresses import spelt_addresses
from whytopic.text.cleaning import address_spans
from whytopic.text.corpus import chunks

HIDDEN = "•"

_INVISIBLE = r"\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
_MARKUP = re.compile(
    rf"""[&%<{_INVISIBLE}] (?:
        (?<=&) (?:amp;)* (?:\#[xX]?[\da-fA-F]{{1,7}};? | [a-zA-Z]{{2,16}}; | nbsp)
      | (?<=%) 20
      | (?<=<) /?[a-zA-Z][^<>\d@\0]{{0,60}}>
      | (?<![&%<])
    )""",
    re.VERBOSE,
)
_SIGN = r"[-‐-―−⁃⸺⸻﹘﹣－ー゠~～_./\\·•∙・．*|()\[\]{}（）［］]"
_GAP = rf"\s*+(?:{_SIGN}\s*+){{0,4}}+"
_NUMBER = re.compile(rf"\d(?:{_GAP}\d){{6,}}")

_YEAR, _DAY = r"(?:1[5-9]|20)\d\d", r"(?:[0-2]?\d|3[01])"
_DATE = rf"(?:{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}/\d\d)"
_HOUR = r"(?:[01]?\d|2[0-4])"
_CLOCK = re.compile(r"\d(?<![\d:]\d)(?:(?<=[012])\d)?:[0-5]\d(?::[0-5]\d(?:\.\d{1,6})?)?(?!\d)")
_HARMLESS = re.compile(
    rf"""{_DATE} (?:{_GAP}{_DATE})? (?:\s{_HOUR}(?:\.[0-5]\d)?)?
      | {_HOUR}\.[0-5][05] \s?[-–]\s? {_HOUR}\.[0-5][05]
      | {_YEAR} (?:,?{_GAP}{_YEAR})+
      | \d{{1,3}} (?:[\s.]\d{{3}})* (?:[\s.]000){{2}}
      | (?:0|[1-9]\d?)\.\d{{5,}}
      | (?:[1-9]\d{{4,5}}\.\d\d | [1-9]\d{{0,2}}0{{6}}) (?:\.00)?
      | \d-\d (?:\s\(?\d-\d\)?)+
    """,
    re.VERBOSE,
)
_CURRENCY = r"(?:[$£¥₠-₿]|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|Rs\.?))"
_AMOUNT = r"(?:[1-9]\d{0,8}|[1-9]\d{0,2}(?:[\s.,']\d{3}){1,2})(?:[.,]\d\d)?"
_PRICE_BEFORE = re.compile(rf"(?<!\d)(?<!\d\s){_CURRENCY}\s?$")
_PRICE_AFTER = re.compile(
    r"(?:,\d\d)?\s?(?:[$£¥₠-₿]|(?i:usd|eur|gbp|chf|euros?|dollars?)\b)(?!\s?\d)"
)
_WHOLE_AMOUNT = re.compile(rf"{_AMOUNT}(?:\s?[-–—]\s?{_AMOUNT})?")
_LEADING_AMOUNT = re.compile(r"[1-9]\d{0,8}(?:\.\d\d)?(?=\.?\s)")
# Digits with commas between them are one number, unless the commas are a figure's or a list's.
_DIGITS_AND_SIGNS = re.compile(r"\d[\d\s,，、()./-]{6,}")
_WITH_COMMAS = re.compile(r"\d(?:(?:\)?\s*+[,，、]\s*+\(?|[ ()-]{0,3}+)\d){6,}")
_FIGURE = re.compile(
    rf"""(?<!\d)(?<!\d[,.])
    (?:{_DATE} | [1-9]\d{{0,2}}(?:(?:,\d{{3}})+|(?:,\d\d)+,\d{{3}})(?:\.\d+)? | \d+[.,]\d\d?
      | {_DAY},\s{_YEAR})
    (?![,.]?\d)""",
    re.VERBOSE,
)
_LIST_ITEM = re.compile(rf"(?:0|[1-9]\d{{0,2}}|[1-9]\d*00|{_YEAR})")
_ALPHANUMERIC = re.compile(r"\w")


def masked(text: str) -> str:
    """Mask addresses, and any seven digits in a row that are not a date, an amount or a score.

    Spaces, punctuation and markup may stand between the digits. A library that knows each
    country's numbers would pass those that are foreign, mistyped or not phones.
    """
    parts, done = list[str](), 0
    for start, end in private_spans(text):
        start = max(start, done)
        parts += text[done:start], _ALPHANUMERIC.sub(HIDDEN, text[start:end])
        done = max(end, done)
    return "".join([*parts, text[done:]])


def all_masked(texts: list[str]) -> list[str]:
    """Each text masked. Many are searched at once, which is quicker."""
    found = []
    for chunk in chunks(texts):
        whole = masked("\0".join(texts[chunk]))
        starts = accumulate((len(text) + 1 for text in texts[chunk]), initial=0)
        found += [whole[start : end - 1] for start, end in pairwise(starts)]
    return found


def private_spans(text: str) -> list[tuple[int, int]]:
    """Where the addresses and numbers are, in order. They may overlap."""
    plain, origin = _as_rendered(text)
    timeless = _CLOCK.sub(_blanked, plain)
    found = *_numbers(timeless), *_with_commas(timeless), *spelt_addresses(plain)
    spans = [(origin(a), origin(b)) for a, b in (*found, *address_spans(plain, web=False))]
    return sorted(spans + address_spans(text, web=False) if plain != text else spans)


def _as_rendered(text: str) -> tuple[str, Callable[[int], int]]:
    """The text as a browser would show it, and a function from its offsets to the text's."""
    ends, shifts = [0], [0]

    def render(found: re.Match[str]) -> str:
        shown = " " if found[0][0] in "<%" else html.unescape(re.sub("(amp;)+(?=.)", "", found[0]))
        shown = "" if _MARKUP.fullmatch(shown) else shown[:1]
        shifts.append(shifts[-1] + len(found[0]) - len(shown))
        ends.append(found.end() - shifts[-1])
        return shown

    return _MARKUP.sub(render, text), lambda offset: offset + shifts[bisect(ends, offset) - 1]


def _blanked(found: re.Match[str]) -> str:
    return "\0" * len(found[0])


def _with_commas(text: str) -> Iterator[tuple[int, int]]:
    """Such as "07700, 900125" or "415,555,0132", but not "1,250,000" or "10, 20, 300, 2024"."""
    for run in _DIGITS_AND_SIGNS.finditer(text):
        for found in _WITH_COMMAS.finditer(_FIGURE.sub(_blanked, run[0])):
            start, end = (run.start() + offset for offset in found.span())
            parts, groups = re.split("[,，、]", found[0]), re.findall(r"\d+", found[0])
            is_list = all(map(_LIST_ITEM.fullmatch, groups)) and not text.endswith("+", 0, start)
            if len(parts) > 1 and not is_list and not all(map(_is_whole, parts)):
                yield start, end


def _is_whole(part: str) -> bool:
    """Whether what stands between commas is an item of its own: a year, or a long number."""
    return bool(re.fullmatch(_YEAR, part.strip()) or _NUMBER.search(part))


def _numbers(text: str) -> Iterator[tuple[int, int]]:
    for found in _NUMBER.finditer(text):
        start, end = found.span()
        is_price = _PRICE_BEFORE.search(text, max(start - 5, 0), start)
        if _HARMLESS.fullmatch(found[0]):
            continue
        if (is_price or _PRICE_AFTER.match(text, end)) and _WHOLE_AMOUNT.fullmatch(found[0]):
            continue
        price = is_price and _LEADING_AMOUNT.match(found[0])
        if price and "." in price[0]:  # other digits follow it, as in "$250.00 (12 March)"
            yield from (rest.span() for rest in _NUMBER.finditer(text, start + price.end(), end))
        else:
            yield start, end
