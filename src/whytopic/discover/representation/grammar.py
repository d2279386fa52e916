"""What a name may look like: a noun phrase or a short clause, in which no word comes twice."""

import re
from functools import lru_cache

import snowballstemmer

NEGATIONS = (
    *("not", "no", "never", "without", "pas", "sans", "jamais", "nicht", "kein", "keine", "ohne"),
    *("sin", "non", "niet", "geen", "não", "sem", "не", "без"),
)
FORMS_OF_BE = "be", "is", "are", "was", "were", "been"
_DETERMINERS = "the", "a", "an", "my"
# The function words that a noun phrase or a plain statement may have.
_JOINING = (
    *("of", "and", "for", "to", "in", "on", "at", "with", "from", "by", *_DETERMINERS),
    *(*FORMS_OF_BE[:-1], "de", "du", "des", "et", "à", "en", "le", "la", "von"),
    *("und", "für", "der", "y", "del", "el", "e", "di", "da", "van", "voor", "и"),
)
# What marks a firm's or a site's name, and no subject.
_SUFFIXES = frozenset(("corp", "inc", "ltd", "pty", "llc", "plc", "gmbh", "edu", "com", "org"))
_OPENING_MARK = re.compile(r" ['\"(\[\u2018\u201c]")
_LONGEST_JARGON = 10  # letters
_BEFORE_NEGATION = ("have", "has", "had", "do", "does", "did", "can", "will", "been")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Snowball's stem (Porter 2001). The pack has already given other languages their lemmas."""
    return str(snowballstemmer.stemmer("english").stemWord(word)) if word.isalpha() else word


def stems(name: str) -> frozenset[str]:
    """What "computer games" and "game computing" have in common."""
    return frozenset(map(stem, _words(name)))


def is_well_formed(name: str, function_words: list[str]) -> bool:
    """Whether a run of words can stand alone, unlike "long does transfers" or "good and good".

    `function_words` are those of its words that are part of no term.
    """
    allowed = {*_JOINING, *NEGATIONS}
    if not set(NEGATIONS).isdisjoint(function_words):
        allowed.update(_BEFORE_NEGATION)
    if "and" in function_words and len(function_words) > 1:  # "accordance with and governed"
        return False
    if _OPENING_MARK.search(name):
        return False
    return allowed.issuperset(function_words) and len(stems(name)) == len(_words(name))


def has_object(name: str) -> bool:
    """Whether it is like "file a claim"."""
    return any(word in _DETERMINERS for word in _words(name)[1:2])


def has_verb_be(name: str) -> bool:
    """Only such a name may end in an adjective: "card is wrong", but not "provide reasonable"."""
    return not set(FORMS_OF_BE).isdisjoint(_words(name))


def is_boilerplate(name: str, is_known: bool) -> bool:
    """Whether it has a firm's suffix or, where the pack lacks a word, words run together."""
    words = _words(name)
    is_run_together = not is_known and name.islower() and max(map(len, words)) > _LONGEST_JARGON
    return is_run_together or not _SUFFIXES.isdisjoint(words)


def _words(name: str) -> list[str]:
    return name.casefold().replace("-", " ").replace(",", " ").split()
