"""Labelled examples, as a fit takes them."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.method import Task
from whytopic.errors import InputError, Option
from whytopic.learning.examples import Examples
from whytopic.learning.sampling import drawn_rows, fit_sample
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.results.cells import Ids
from whytopic.results.codebook import Codebook
from whytopic.results.known import majority_answers

A = TypeVar("A")

_MOST_SCORES = 3_000_000  # texts times labels; a fit holds several such arrays
_MOST_EXAMPLES = 50_000


def settled(texts: list[str], answers: Sequence[Ids | None], codebook: Codebook) -> dict[int, Ids]:
    """The rows that have an answer. Copies of a text get their commonest one, or none in a tie."""
    given = {row: ids for row, ids in enumerate(answers) if ids is not None}
    by_text = majority_answers(((texts[row], ids) for row, ids in given.items()), codebook)
    return {row: by_text[texts[row]] for row in given if texts[row] in by_text}


def examples_of(given: Mapping[int, Ids], width: int) -> Examples:
    """From the label ids of some rows."""
    marks = np.zeros((len(given), width), bool)
    examples = np.repeat(np.arange(len(given)), np.fromiter(map(len, given.values()), int))
    marks[examples, np.fromiter(chain.from_iterable(given.values()), int)] = True
    return Examples(np.fromiter(given, int), marks)


def for_task(examples: Examples, task: Task) -> Examples:
    """The examples that a fit can learn from, with a column for each topic."""
    rows, answers = examples.rows, with_catch_all(examples.answers, task)
    counts = answers.sum(axis=1)
    if task.multi_label:
        return Examples(rows, answers)
    if (counts > 1).any():
        raise InputError(
            f"Row {rows[counts.argmax()]} has several labels. Give it one, or allow several with ",
            Option("multi_label", True),
            ".",
        )
    return Examples(rows[counts > 0], answers[counts > 0])


def with_catch_all(answers: Array, task: Task) -> Array:
    """A text with none of the labels is the catch-all's, if there is one."""
    answers = np.pad(answers, ((0, 0), (0, task.topic_count - answers.shape[1])))
    if task.catch_all is not None:
        answers[~answers.any(axis=1), task.catch_all] = not task.multi_label
    return answers


def with_examples(
    answers: Mapping[str, A], texts: list[str | None]
) -> tuple[list[str | None], list[A | None]]:
    """The texts for a fit, with the answered ones among them, and their labels."""
    rest = [text for text in texts if text not in answers]
    return [*answers, *rest], [*answers.values(), *[None] * len(rest)]


def learning_rows(texts: Sequence[str], answered: list[int], width: int, seed: int) -> list[int]:
    """The rows that an interview reads, in order: the answered ones, and a draw of the others."""
    kept = [answered[at] for at in drawn_rows((texts[x] for x in answered), _MOST_EXAMPLES, seed)]
    others = np.setdiff1d(np.arange(len(texts)), answered).tolist()
    most = min(SAMPLE_SIZE, _MOST_SCORES // width)
    drawn = drawn_rows((texts[row] for row in others), max(most - len(kept), most // 10), seed)
    return sorted([*kept, *(others[at] for at in drawn)])


def learning_sample(
    texts: list[str], examples: Examples, seed: int, by_passage: bool | None
) -> tuple[list[str], Examples]:
    """What a fit learns from: the examples, then an even draw of the other texts."""
    drawn = drawn_rows((texts[row] for row in examples.rows.tolist()), _MOST_EXAMPLES, seed)
    most = min(SAMPLE_SIZE, _MOST_SCORES // examples.answers.shape[1])
    others = np.delete(np.array(texts, object), examples.rows).tolist() if len(drawn) else texts
    sample = [texts[row] for row in examples.rows[drawn].tolist()]
    sample += fit_sample(others, seed, max(0, most - len(drawn)), by_passage=by_passage)
    return sample, Examples(np.arange(len(drawn)), examples.answers[drawn])
