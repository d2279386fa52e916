"""Labelled examples: reading them, and choosing which texts to label next."""

from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from typing import TYPE_CHECKING

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.method import UNKNOWN
from whytopic.errors import InputError
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.text.corpus import Texts, as_list, as_texts, is_missing, sample_rows

if TYPE_CHECKING:
    from whytopic.classify.estimator import TopicClassifier

_MOST_SCORES = 3_000_000  # texts times labels; a fit holds several such arrays


def known_labels(
    y: Iterable[str | None] | None,
    names: list[str],
    size: int,
    unknown: str | None = None,
    name_row: Callable[[int], str] = "Row {}".format,
) -> Array:
    """Each text's label number, or UNKNOWN. Case and surrounding spaces do not matter."""
    known = np.full(size, UNKNOWN)
    answers = [None] * size if y is None else as_list(y, "labels")
    if len(answers) != size:
        raise InputError(
            f"There are {size:,} texts but {len(answers):,} labels. Use None for the unknown."
        )
    numbers = {_plain(unknown or ""): UNKNOWN, "": UNKNOWN}
    numbers |= {_plain(name): number for number, name in enumerate(names)}
    for row, answer in enumerate(answers):
        if answer is None or is_missing(answer):
            continue
        if _plain(answer) not in numbers:
            raise InputError(
                f"{name_row(row)} has the label {answer!r}, which is not one of: "
                f"{', '.join(names[:20])}. Correct it, or add it to the labels."
            )
        known[row] = numbers[_plain(answer)]
    return known


def with_examples(
    answers: Mapping[str | None, str], texts: list[str | None]
) -> tuple[list[str | None], list[str | None]]:
    """The texts for a fit, with the answered ones among them, and their labels."""
    rest = [text for text in texts if text not in answers]
    return [*answers, *rest], [*answers.values(), *[None] * len(rest)]


def learning_rows(known: Array, labels: int, seed: int) -> list[int]:
    """The rows that a fit learns from: those with labels first, then an even draw of the rest."""
    examples, rest = np.flatnonzero(known != UNKNOWN), np.flatnonzero(known == UNKNOWN)
    size = min(SAMPLE_SIZE, _MOST_SCORES // labels)
    examples = examples[sample_rows(len(examples), SAMPLE_SIZE, seed)]
    rest = rest[sample_rows(len(rest), max(0, size - len(examples)), seed)]
    return sorted([*examples.tolist(), *rest.tolist()])


def fingerprints(texts: Iterable[str]) -> Array:
    """A number for each text, by which a model knows its examples again without holding them."""
    hashes = (blake2b(text.encode("utf-8", "replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(hashes), "<u8")


def worth_checking(classifier: "TopicClassifier", texts: Texts, n: int) -> list[int]:
    """Choose the texts that a person should label next, by margin sampling.

    Args:
        classifier: A fitted or unfitted classifier.
        texts: The candidates.
        n: How many to choose.

    Returns:
        The rows of the closest calls, taken from each label in turn, with no text twice.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"])
        >>> worth_checking(clf, ["A spacecraft in orbit", "Astronauts played football"], 1)
        [1]
    """
    strings = as_texts(texts)
    labels, scores = classifier.rank(strings, top=2)
    first_rows = {text: row for row, text in reversed(list(enumerate(strings)))}
    rows = np.array(sorted(first_rows.values()), int)
    rows = rows[~np.isnan(scores[rows]).all(axis=1)]
    margins = np.abs(np.diff(np.nan_to_num(scores[rows]), axis=1))[:, 0]
    rows = rows[np.argsort(margins, kind="stable")]
    turns: dict[str, int] = {}
    rounds = []
    for label in map(str, labels[rows, 0]):
        turns[label] = turns.get(label, 0) + 1
        rounds.append(turns[label])
    chosen: list[int] = rows[np.argsort(rounds, kind="stable")[:n]].tolist()
    return chosen


def _plain(name: object) -> str:
    return str(name).strip().casefold()
