"""Labels: their names, descriptions and hierarchy."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from whytopic.errors import InputError
from whytopic.stored import stored
from whytopic.text.corpus import as_list

MOST_LABELS = 20_000

_CATCH_ALLS = {"other", "others", "misc", "miscellaneous", "none of the above", "autre", "autres"}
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
