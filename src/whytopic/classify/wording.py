"""The parsing of a label's wording into concepts."""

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
_INITIALS = re.compile(r"\b[A-Z]{2,4}\b")
_WELL_KNOWN = 2e-6  # a frequency
_TYPO_RATIO = 0.82  # of the letters that a misspelt word shares with the right one
_BETWEEN_SUBJECTS = re.compile(r"[/&,;|\n]|:\s|\s(?:and|or|et|ou|und|oder|y|e|en|и|или)\s", re.I)
_NEGATED = re.compile(r"(?:not|non|no|pas|nicht|kein|keine)[\s_-]+(?:about |an? )?(.+)", re.I)


class Wording(NamedTuple):
    """A label in concepts. Each subject is one or more concepts that are meant together."""

    subjects: Sequence[list[int]] = ()
    without: Sequence[list[int]] = ()
    phrases: Sequence[str] = ()  # its subjects as they were written, with every word
    unknown: Sequence[str] = ()  # the words that the pack lacks

    @property
    def concepts(self) -> list[int]:
        return list(dict.fromkeys(concept for subject in self.subjects for concept in subject))


def read_label(
    label: Label,
    knowledge: Knowledge,
    *,
    has_examples: bool = False,
    is_in_corpus: Callable[[str], bool] = lambda word: False,
) -> Wording:
    """A word that the pack lacks stands for itself, unless it is a name's typo or only word."""
    wording = parse_wording(label.wording, knowledge)
    doubtful = [] if label.about and wording.subjects else list(wording.unknown)
    if label.about or wording.subjects:
        doubtful = [word for word in doubtful if _is_typo(word, knowledge)]
    doubtful += [] if label.about else _house_codes(label.name, knowledge)
    doubtful = [word for word in doubtful if not is_in_corpus(word)]
    if has_examples and (doubtful or not (wording.subjects or label.about)):
        wording = Wording()
    elif doubtful or not any(map(str.isalpha, "".join(wording.phrases))):
        raise _not_understood(label, doubtful, knowledge)
    return wording._replace(without=parse_wording(label.without, knowledge).subjects)


def label_concepts(label: Label, knowledge: Knowledge) -> list[int]:
    """A label's concepts, for a method that can use only what the pack has."""
    wording = read_label(label, knowledge)
    if not wording.subjects:
        raise _not_understood(label, list(wording.unknown), knowledge)
    return wording.concepts


def is_complement(label: Label, labels: Sequence[Label]) -> bool:
    """Whether a label is all that another one is not, as "not sport" is beside "sport"."""
    negated = None if label.about else _NEGATED.fullmatch(label.name.strip().casefold())
    return negated is not None and any(x.name.strip().casefold() == negated[1] for x in labels)


def parse_wording(wording: Iterable[str], knowledge: Knowledge) -> Wording:
    lexicon = knowledge.lexicon
    subjects, phrases, unknown = [], [], []
    for text in wording:
        for piece in [text] if lexicon.find(text) != MISSING else _subjects_of(text):
            concepts = []
            for concept, start, end, guessed in Tokenizer(lexicon).mentions(piece):
                word = piece[start:end]
                if concept == MISSING or guessed:
                    unknown += [word] if any(map(str.isalpha, word)) else []
                elif lexicon.roles[concept] == COUNTS:
                    concepts.append(concept)
            subjects += [list(dict.fromkeys(concepts))] if concepts else []
            phrases += [piece.strip()] if piece.strip() else []
    return Wording(subjects, (), phrases, unknown)


def _is_typo(word: str, knowledge: Knowledge) -> bool:
    close = knowledge.close_spellings(word) if word.isalpha() else []
    close = [other for other in close if abs(len(other) - len(word)) <= 1]
    return any(SequenceMatcher(a=word.lower(), b=other).ratio() > _TYPO_RATIO for other in close)


def _house_codes(name: str, knowledge: Knowledge) -> list[str]:
    """Initials like "RMA". A word list may have them, but seldom in the user's sense."""
    codes = []
    for word in _INITIALS.findall(name):
        concept = knowledge.lexicon.find(word)
        if concept != MISSING and knowledge.pack.frequency[concept] < _WELL_KNOWN:
            is_defined = any(edge.relation != "SimilarTo" for edge in knowledge.neighbours(word))
            codes += [] if is_defined else [word]
    return codes


def _subjects_of(text: str) -> list[str]:
    """The items of a list, like "law, crime and courts". Prose is meant as a whole."""
    pieces = _BETWEEN_SUBJECTS.split(text)
    is_list = all(len(piece.split()) <= _LONGEST_ITEM for piece in pieces)
    return pieces if is_list else re.split(r"[;\n]", text)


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
