"""Labels: their validation, and the parsing of their wording into concepts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge
from whytopic.stored import stored
from whytopic.text.corpus import as_list
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS
from whytopic.text.tokenizer import Tokenizer

MOST_LABELS = 20_000

_LONGEST_ITEM = 4  # words
_INITIALS = re.compile(r"\b[A-Z]{2,4}\b")
_WELL_KNOWN = 2e-6  # a frequency
_CATCH_ALLS = {"other", "others", "misc", "miscellaneous", "none of the above", "autre", "autres"}
_BETWEEN_SUBJECTS = re.compile(r"[/&,;|\n]|:\s|\s(?:and|or|et|ou|und|oder|y|e|en|и|или)\s", re.I)
_LEFT_OUT = re.compile(r"(?:^|(?<=[\s,;]))-(\w[^,;]*?)(?=\s-\w|[,;]|$)")


@stored("label")
@dataclass(frozen=True)
class Label:
    """A label: the name that comes back, and what it means.

    Args:
        name: What `predict` returns.
        about: Words, phrases or descriptions. Without any, the name itself is read.
        without: Words that the label must not be taken for.
        parent: The name of a broader label.

    Examples:
        >>> Label("RMA", about=("refund", "return")).wording
        ('refund', 'return')
    """

    name: str
    about: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    parent: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise InputError(f"The label {self.name!r} is not a string. Give each label a name.")
        if not self.name.strip():
            raise InputError(f"The label {self.name!r} is empty. Give it a name, or leave it out.")
        for field in ("about", "without"):
            given = getattr(self, field)
            words = (given,) if isinstance(given, str) else tuple(as_list(given, "words"))
            if not all(isinstance(word, str) for word in words):
                raise InputError(f"The label {self.name!r} must be described with strings.")
            object.__setattr__(self, field, tuple(word for word in words if word.strip()))

    @classmethod
    def described(
        cls, name: str, description: str | Iterable[str] | None, parent: str | None = None
    ) -> "Label":
        """A label whose description marks words to leave out with a minus: "cars, -racing"."""
        parts = cls(name, description or ()).about  # type: ignore[arg-type]
        about = tuple(_LEFT_OUT.sub("", part).strip(" ,;") for part in parts)
        without = tuple(word.strip() for part in parts for word in _LEFT_OUT.findall(part))
        return cls(name, about, without, parent)

    @property
    def wording(self) -> tuple[str, ...]:
        """What is read: `about`, or else the name."""
        return self.about or (self.name,)

    @property
    def is_catch_all(self) -> bool:
        """Whether it is a label like "Other", which gets what no other label does."""
        return not self.about and self.name.strip().casefold() in _CATCH_ALLS


Labels: TypeAlias = Iterable[str | Label] | Mapping[str, str | Iterable[str] | None]


def as_labels(labels: Labels) -> tuple[Label, ...]:
    """Checked labels, sorted by name, so that the order in which they came changes nothing."""
    if isinstance(labels, str):
        raise InputError(f"Expected a list of labels, but got the single string {labels!r}.")
    if isinstance(labels, Iterator):
        raise InputError("The labels are read more than once, so give them as a list.")
    if isinstance(labels, Mapping):
        return _checked(tuple(Label.described(name, words) for name, words in labels.items()))
    items = as_list(labels, "labels")
    return _checked(tuple(item if isinstance(item, Label) else Label(item) for item in items))


@lru_cache(maxsize=16)  # a classifier with no fit asks at every call
def _checked(given: tuple[Label, ...]) -> tuple[Label, ...]:
    if not 0 < len(given) <= MOST_LABELS:
        raise InputError(f"Give from 1 to {MOST_LABELS:,} labels, not {len(given):,}.")
    seen: dict[str, Label] = {}
    for label in given:
        key = label.name.strip().casefold()
        if key in seen:
            raise InputError(
                f"The label {label.name!r} is given twice. Remove one, or give it another name."
            )
        seen[key] = label
    if sum(label.is_catch_all for label in given) > min(1, len(given) - 1):
        raise InputError(
            'A label like "Other" gets what no other label does. Give one, beside others.'
        )
    by_name = {label.name: label for label in given}
    for label in given:
        lineage(label.name, by_name)
    return tuple(sorted(given, key=lambda label: label.name))


def lineage(name: str, labels: Mapping[str, Label]) -> list[str]:
    """The names from a label's broadest ancestor down to itself."""
    names = [name]
    while (parent := labels[names[-1]].parent) is not None:
        if parent not in labels:
            raise InputError(f"The parent {parent!r} of {names[-1]!r} is not a label. Add it.")
        if parent in names:
            raise InputError(f"The label {parent!r} is its own ancestor. Correct its parent.")
        names.append(parent)
    return names[::-1]


def merged_label(labels: Sequence[Label], name: str) -> Label:
    """One label of this name that means all that some labels meant."""
    if labels[0].is_catch_all and Label(name).is_catch_all:
        return Label(name)
    about = dict.fromkeys(word for old in labels if not old.is_catch_all for word in old.wording)
    without = dict.fromkeys(word for old in labels for word in old.without)
    parent = None if labels[0].parent in [old.name for old in labels] else labels[0].parent
    return Label(name, tuple(about), tuple(without), parent)


class Wording(NamedTuple):
    """A label in concepts. Each subject is one or more concepts that are meant together."""

    subjects: list[list[int]]
    without: list[list[int]]

    @property
    def concepts(self) -> list[int]:
        return list(dict.fromkeys(concept for subject in self.subjects for concept in subject))


def read_label(label: Label, knowledge: Knowledge, *, has_examples: bool = False) -> Wording:
    """A name must be known word for word; a description may have words that the pack lacks."""
    subjects, unknown = _read(label.wording, knowledge)
    unknown += [] if label.about else _house_codes(label.name, knowledge)
    if has_examples:
        subjects = subjects if label.about or not unknown else []
    elif not subjects or (unknown and not label.about):
        raise _not_understood(label, unknown, knowledge)
    return Wording(subjects, _read(label.without, knowledge)[0])


def _read(wording: Iterable[str], knowledge: Knowledge) -> tuple[list[list[int]], list[str]]:
    lexicon = knowledge.lexicon
    subjects, unknown = [], []
    for text in wording:
        for piece in [text] if lexicon.find(text) != MISSING else _subjects_of(text):
            concepts = []
            for concept, start, end, guessed in Tokenizer(lexicon).mentions(piece):
                word = piece[start:end]
                if concept == MISSING or guessed:
                    unknown += [word] if word[0].isalpha() else []
                elif lexicon.roles[concept] == COUNTS:
                    concepts.append(concept)
                elif len(word) > 1 and word == piece.strip().upper():
                    concepts += _spelt_out(word, concept, knowledge)
            subjects += [list(dict.fromkeys(concepts))] if concepts else []
    return subjects, unknown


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


def _spelt_out(initials: str, concept: int, knowledge: Knowledge) -> list[int]:
    """What "IT" or "US" stands for, though "it" and "us" are stop words."""
    links = knowledge.graph.links
    for neighbour in links.neighbours[links.offsets[concept] : links.offsets[concept + 1]].tolist():
        words = knowledge.lexicon.terms[neighbour].split()
        if "".join(word[0] for word in words) == initials.lower():
            return [neighbour]
    return []


def _not_understood(label: Label, unknown: list[str], knowledge: Knowledge) -> InputError:
    cause = "has no word that names a subject"
    if unknown:
        close = knowledge.close_spellings(unknown[0])
        cause = f"has the word {unknown[0]!r}, which the pack {knowledge.info.name!r} lacks"
        cause += f" (close spellings: {', '.join(close)})" if close else ""
    return InputError(
        f"The label {label.name!r} {cause}. Correct it, or describe it in other words: "
        f'{{"{label.name}": "some words"}} in Python, "{label.name}=some words" in --labels.'
    )
