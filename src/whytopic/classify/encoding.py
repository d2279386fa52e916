"""Answers as numbers or as an indicator matrix, after a fit to examples in that form.

scikit-learn's meta-estimators and metrics expect `predict` to answer in the form of `y`.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import WhytopicWarning
from whytopic.results.cells import Answers
from whytopic.results.codebook import NO_TOPIC, Codebook
from whytopic.stored import stored

_LEAST_AGREEING = 3  # examples, so that one or two surprising answers shift nothing


@stored("encoding")
@dataclass(frozen=True)
class Encoding:
    """The label that each number, or each column of a matrix, stands for."""

    form: Literal["numbers", "matrix"]
    ids: tuple[int, ...]
    no_label: int = 0  # the number for a text with no label: -1 only where `y` had it too

    @property
    def codes(self) -> dict[int, int]:
        return dict(enumerate(self.ids))

    def renumbered(self, new_ids: list[int]) -> Self:
        return replace(self, ids=tuple(dict.fromkeys(new_ids[id_] for id_ in self.ids)))


def encoded(
    answers: Answers, texts: list[str], codebook: Codebook, guess: Callable[[list[str]], Array]
) -> tuple[Answers, Encoding | None]:
    """Some examples' answers and their encoding. `guess` gives texts their zero-shot labels."""
    if answers.form == "matrix" and codebook.multi_label:
        return answers, Encoding("matrix", answers.columns)
    if answers.form != "numbers":
        return answers, None
    if None in answers.topics:
        return answers, Encoding("numbers", tuple(codebook.names), NO_TOPIC)
    numbers = np.array(answers.topics).ravel()
    ids = np.arange(numbers.max() + 1)
    if len(ids) < len(codebook):
        distinct = dict(zip(texts, numbers.tolist(), strict=True))
        evidence = np.array(list(distinct.values())), guess(list(distinct))
        ids = _past_absent_labels(len(ids), *evidence, len(codebook))
        if ids[-1] >= len(ids):
            read = ", ".join(f"{at} as {codebook.names[id_]!r}" for at, id_ in enumerate(ids))
            message = f"Some labels are absent from `y`. Going by the texts, it reads {read}."
            warnings.warn(message, WhytopicWarning, stacklevel=3)
    topics = [(id_,) for id_ in ids[numbers].tolist()]
    return answers._replace(topics=list(topics)), Encoding("numbers", tuple(ids.tolist()))


def _past_absent_labels(n_numbers: int, numbers: Array, guesses: Array, n_labels: int) -> Array:
    """The label for each number, where there are fewer numbers than labels.

    A meta-estimator numbers only the labels that its `y` has, so each absent label shifts the
    later ones. A number is read as a later label only where its texts plainly are about that one.
    """
    agreeing = np.zeros((n_numbers, n_labels + 1), int)  # the last column is "no guess"
    np.add.at(agreeing, (numbers, np.minimum(guesses, n_labels)), 1)
    spare, own = n_labels - n_numbers, np.arange(n_numbers)
    # Dynamic programming over each number's shift, which can only grow from one to the next.
    totals = [np.zeros(spare + 1, int)]
    for number in own:
        best_before = np.maximum.accumulate(totals[-1])
        totals.append(best_before + agreeing[number, number : number + spare + 1])
    shifts, most = np.zeros(len(own), int), spare
    for number in own[::-1]:
        shifts[number] = most = int(totals[number + 1][: most + 1].argmax())
    moved = own[shifts > 0]
    if not len(moved):
        return own
    shifted, unshifted = (agreeing[moved, moved + by].sum() for by in (shifts[moved], 0))
    is_plain = shifted >= max(_LEAST_AGREEING, agreeing[moved].sum() / 2, 3 * unshifted)
    return own + shifts if is_plain else own
