"""The parsing of a label's wording into subjects, and of their words into the pack's concepts."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from whytopic.classify.labels import Label
from whytopic.errors import InputError, Option
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS
from whytopic.text.tokenizer import Tokenizer

_LONGEST_ITEM = 4  # words
_LONGEST_INITIALS = 3  # letters
_INITIALS = re.compile(rf"\b[A-Z]{{2,{_LONGEST_INITIALS}}}\b")
_NUMBERED = re.compile(r"\W*[^\W\d]*\W*\d[\W\d]*\w?\W*|\W*\w+[\W_]+[A-Z]\W*")  # "Tier 2", "Group B"
_ID = re.compile(r"\s\(\S*\d\S*\)$")  # "cricket (q4)"
_WORD = re.compile(r"\w*[^\W\d_]\w*")
_WELL_KNOWN = 2e-6  # a frequency
_CLOSE = 0.5  # a cosine
_TYPO_RATIO = 0.79  # of the letters that a misspelt word shares with the right one
_BETWEEN_SUBJECTS = re.compile(
    r"[,;|\n]|[/&](?!\w\b)|:\s|\s(?:and|or|et|ou|und|oder|y|e|en|и|или)\s", re.I
)
_NEGATED = re.compile(r"(?:not|non|no|pas|nicht|kein|keine)[\s_-]+(.+)")
_ABOUT = re.compile(r"^(?:about|on|related to|an?)\s+|[\s-]related$")


class Subject(NamedTuple):
    """One thing that a label is about: words that are meant together."""

    phrase: str  # as it was written
    concepts: list[int]  # of the pack, which its words are read as
    unknown: dict[str, list[int]]  # the words that the pack lacks, and what each is read as


class Wording(NamedTuple):
    subjects: Sequence[Subject] = ()
    without: Sequence[Subject] = ()

    @property
    def phrases(self) -> list[str]:
        return [subject.phrase for subject in self.subjects]

    @property
    def concepts(self) -> list[int]:
        return list(dict.fromkeys(c for subject in self.subjects for c in subject.concepts))

    @property
    def unknown(self) -> dict[str, list[int]]:
        return {word: read for subject in self.subjects for word, read in subject.unknown.items()}


def read_label(
    label: Label,
    knowledge: Knowledge,
    *,
    has_examples: bool = False,
    is_in_corpus: Callable[[str], bool] = lambda word: False,
) -> Wording:
    """A label's description, and its name unless that is a code. One of them must say something."""
    subjects, without = parse(label.about, knowledge), parse(label.without, knowledge)
    name = parse([_ID.sub("", label.name) if label.about else label.name], knowledge)
    codes = [word for word in _house_codes(label.name, name, knowledge) if not is_in_corpus(word)]
    is_numbered = bool(_NUMBERED.fullmatch(label.name)) and label.name not in knowledge
    if not label.about:
        subjects = name
    elif not (codes or is_numbered):
        described = set(Wording(subjects).concepts)
        subjects[:0] = [s for s in name if s.unknown or not described.issuperset(s.concepts)]
    words = _WORD.findall(" ".join(Wording(subjects).phrases))
    if not any(label.about or word not in codes for word in words):
        if not has_examples:
            raise _not_understood(label, codes, knowledge)
        subjects = []
    return Wording(subjects, without)


def label_concepts(label: Label, knowledge: Knowledge) -> list[int]:
    """A label's concepts, for a method that can use only what the pack has."""
    read_label(label, knowledge)
    wording = Wording(parse(label.wording, knowledge))
    guessed = {concept for reading in wording.unknown.values() for concept in reading}
    if not (concepts := [concept for concept in wording.concepts if concept not in guessed]):
        raise _not_understood(label, list(wording.unknown), knowledge)
    return concepts


def is_complement(label: Label, labels: Sequence[Label]) -> bool:
    """Whether a label is all that another one is not, as "not sport" is beside "about sport"."""
    negated = None if label.about else _NEGATED.fullmatch(label.name.strip().casefold())
    names = (_ABOUT.sub("", other.name.strip().casefold()) for other in labels)
    return negated is not None and _ABOUT.sub("", negated[1]) in names


def parse(wording: Iterable[str], knowledge: Knowledge) -> list[Subject]:
    pieces = [
        piece.strip()
        for text in wording
        for piece in ([text] if knowledge.lexicon.find(text) != MISSING else _subjects_of(text))
    ]
    return [_subject(piece, knowledge) for piece in pieces if piece]


def _subjects_of(text: str) -> list[str]:
    """The items of a list, like "law, crime and courts". Prose is meant as a whole."""
    pieces = _BETWEEN_SUBJECTS.split(text)
    is_list = all(len(piece.split()) <= _LONGEST_ITEM for piece in pieces)
    return pieces if is_list else re.split(r"[;\n]", text)


def _subject(phrase: str, knowledge: Knowledge) -> Subject:
    lexicon, concepts, unknown = knowledge.lexicon, [], {}
    for concept, start, end, guessed in Tokenizer(lexicon).mentions(phrase):
        word = phrase[start:end]
        if concept != MISSING and not guessed:
            concepts += [concept] if lexicon.roles[concept] == COUNTS else []
        elif any(map(str.isalpha, word)):
            unknown[word] = _reading(word, knowledge)
            concepts += unknown[word]
    return Subject(phrase, list(dict.fromkeys(concepts)), unknown)


def _reading(word: str, knowledge: Knowledge) -> list[int]:
    """The terms that an unknown word is a misspelling of, or is made of."""
    parts = [c for c in knowledge.tokenizer.concepts(word) if c < len(knowledge.lexicon)]
    spelt = "".join(knowledge.lexicon.terms[concept] for concept in parts)
    close = knowledge.close_spellings(word) if word.isalpha() else []
    readings = {spelt: parts} | {other: [knowledge.concept(other)] for other in close}
    ratios = {other: SequenceMatcher(a=word.lower(), b=other).ratio() for other in readings}
    best = max(ratios, key=ratios.__getitem__)
    return readings[best] if ratios[best] > _TYPO_RATIO else parts


def _house_codes(name: str, subjects: list[Subject], knowledge: Knowledge) -> list[str]:
    """Words that nothing can be made of: "xqzvw", and initials like "RMA".

    A word list may have the initials, but seldom in the user's sense.
    """
    unknown = Wording(subjects).unknown
    codes = [word for word in unknown if not (unknown[word] or knowledge.tokenizer.concepts(word))]
    initials = [word for word in _INITIALS.findall(name) if word not in unknown]
    return codes + [word for word in initials if not _are_known_initials(word, knowledge)]


def _are_known_initials(word: str, knowledge: Knowledge) -> bool:
    """Whether they are common, defined, or close to a word by more than their spelling."""
    concept = knowledge.lexicon.find(word)
    if concept == MISSING or knowledge.pack.frequency[concept] >= _WELL_KNOWN:
        return True
    return any(edge.relation != "SimilarTo" for edge in knowledge.neighbours(word)) or any(
        cosine >= _CLOSE and len(term) > _LONGEST_INITIALS and term[0] != word[0].lower()
        for term, cosine in knowledge.similar(word, 50)
    )


def _not_understood(label: Label, unknown: list[str], knowledge: Knowledge) -> InputError:
    cause = "has no word that names a subject"
    if unknown:
        close = knowledge.close_spellings(unknown[0])
        cause = f"has the word {unknown[0]!r}, which the pack {knowledge.info.name!r} lacks"
        cause += f" (close spellings: {', '.join(close)})" if close else ""
    return InputError(
        f"The label {label.name!r} {cause}. Correct it, or describe it in other words: ",
        Option("labels", {label.name: "some words"}),
        ".",
    )
