"""Labelled examples: reading them, and making a model keep to them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import compress
from numbers import Integral
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.method import Examples, Task
from whytopic.errors import InputError, Option
from whytopic.learning.sampling import fit_sample
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.scoring.calibration import Sigmoid
from whytopic.scoring.corrections import Corrections
from whytopic.scoring.model import Model
from whytopic.text.corpus import as_list, is_missing, sample_rows

if TYPE_CHECKING:
    from whytopic.io.table import Table

_MOST_SCORES = 3_000_000  # texts times labels; a fit holds several such arrays
_MOST_EXAMPLES = 50_000
_MARGIN = 6  # by which a corrected score is right
_NONE_OF_THESE = ("none", "none of these")

Answer: TypeAlias = str | int | Iterable[str] | None
"""A label, several ("a; b" in a table), none of them (`[]`, or "none"), or None for unknown."""


def known_labels(
    y: Iterable[Answer] | None,
    names: list[str],
    size: int,
    unknown: str | None = None,
    name_row: Callable[[int], str] = "Row {}".format,
) -> Examples:
    """The rows that have an answer. Case and surrounding spaces do not matter."""
    given = [] if y is None else as_list(y, "labels")
    if y is not None and len(given) != size:
        raise InputError(
            f"There are {size:,} texts but {len(given):,} labels. Use None for the unknown."
        )
    topics = {_plain(name): topic for topic, name in enumerate(names)}

    def topic_of(name: object, row: int) -> int:
        if _plain(name) in topics:
            return topics[_plain(name)]
        if isinstance(name, Integral) and 0 <= int(name) < len(names):  # as scikit-learn encodes
            return int(name)
        raise InputError(
            f"{name_row(row)} has the label {name!r}, which is not one of: "
            f"{', '.join(names[:20])}. Correct it, or add it to the labels."
        )

    rows: list[int] = []
    cells: list[tuple[int, int]] = []
    for row, answer in enumerate(given):
        if (items := _items(answer, topics, unknown)) is not None:
            cells += [(len(rows), topic_of(item, row)) for item in items]
            rows.append(row)
    answers = np.zeros((len(rows), len(names)), bool)
    answers[tuple(np.array(cells, int).reshape(-1, 2).T)] = True
    return Examples(np.array(rows, int), answers)


def answers_in(
    table: "Table", column: str, names: list[str]
) -> Iterator[tuple[int, str | None, list[str]]]:
    """Each row of a table that has an answer in a column: its index, its text and its labels."""
    start = 0

    def name_row(row: int) -> str:
        return f"Row {start + row + 1} below the header of {table.name}"

    for batch in table.batches():
        texts = table.texts(batch)
        rows, answers = known_labels(
            table.strings(batch, column), names, len(texts), None, name_row
        )
        for row, applies in zip(rows.tolist(), answers, strict=True):
            yield start + row, texts[row], list(compress(names, applies))
        start += len(texts)


def are_indices(y: list[Answer] | None, names: list[str]) -> bool:
    """Whether the answers are integers that stand for the labels, and not their names."""
    return bool(y) and all(isinstance(x, Integral) and str(x) not in names for x in y or ())


def _items(answer: Answer, names: Container[str], unknown: str | None) -> list[object] | None:
    """The labels in an answer, or None where it is not known."""
    if isinstance(answer, Iterable) and not isinstance(answer, str):
        return list(answer)
    if answer is None or is_missing(answer):
        return None
    if _plain(answer) in names or not isinstance(answer, str):
        return [answer]
    if _plain(answer) in ("", _plain(unknown or "")):
        return None
    if _plain(answer) in _NONE_OF_THESE:
        return []
    return list(split_labels(answer, names))


def split_labels(cell: str, names: Container[str]) -> Iterator[str]:
    """The labels in "a; b". `names` are case-folded, and may have semicolons of their own."""
    parts = cell.split(";")
    while parts:
        sizes = (n for n in range(len(parts), 1, -1) if _plain(";".join(parts[:n])) in names)
        size = next(sizes, 1)
        label, parts = ";".join(parts[:size]), parts[size:]
        if label.strip():
            yield label


def for_task(examples: Examples, task: Task) -> Examples:
    """The examples that a fit can learn from, with a column for each topic."""
    rows, answers = examples.rows, _with_catch_all(examples.answers, task)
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


def _with_catch_all(answers: Array, task: Task) -> Array:
    """A text with none of the labels is the catch-all's, if there is one."""
    answers = np.pad(answers, ((0, 0), (0, task.topic_count - answers.shape[1])))
    if task.catch_all is not None:
        answers[~answers.any(axis=1), task.catch_all] = not task.multi_label
    return answers


def with_examples(
    answers: Mapping[str | None, Answer], texts: list[str | None]
) -> tuple[list[str | None], list[Answer]]:
    """The texts for a fit, with the answered ones among them, and their labels."""
    rest = [text for text in texts if text not in answers]
    return [*answers, *rest], [*answers.values(), *[None] * len(rest)]


def learning_sample(
    texts: list[str], examples: Examples, seed: int, by_passage: bool | None
) -> tuple[list[str], Examples]:
    """What a fit learns from: the examples, then an even draw of the other texts."""
    drawn = sample_rows(len(examples.rows), _MOST_EXAMPLES, seed)
    most = min(SAMPLE_SIZE, _MOST_SCORES // examples.answers.shape[1])
    others = np.delete(np.array(texts, object), examples.rows).tolist() if drawn else texts
    sample = [texts[row] for row in examples.rows[drawn].tolist()]
    sample += fit_sample(others, seed, max(0, most - len(drawn)), by_passage=by_passage)
    return sample, Examples(np.arange(len(drawn)), examples.answers[drawn])


def with_corrections(model: Model, task: Task, texts: list[str], given: Examples) -> Model:
    """The model, made to answer its examples as it was told: a user's correction must stand."""
    latest = dict(zip((texts[row] for row in given.rows.tolist()), given.answers, strict=True))
    latest.pop("", None)
    if not latest:
        return model
    scores, answers = model.scorer.scores(list(latest)), np.array(list(latest.values()))
    raw, answers = scores.raw, _with_catch_all(answers, task)
    if isinstance(model.calibrator, Sigmoid):
        is_wrong = (raw > model.calibrator.threshold) != answers
        wanted = model.calibrator.threshold + np.where(answers, _MARGIN, -_MARGIN)
    else:
        is_wrong = answers & (raw < raw.max(axis=1, keepdims=True))
        is_wrong |= answers & ~scores.has_evidence[:, None]
        wanted = raw.max(axis=1, keepdims=True) + _MARGIN
    is_answered = np.logical_or(answers.any(axis=1), task.multi_label)
    rows = np.flatnonzero(is_wrong.any(axis=1) | ~is_answered)
    if not len(rows):
        return model
    offsets = np.where(is_wrong, wanted - raw, 0)[rows][:, model.scorer.table.column_topics]
    wrong = np.array(list(latest), object)[rows].tolist()
    corrections = Corrections.of(wrong, offsets, is_answered[rows])
    return replace(model, scorer=replace(model.scorer, corrections=corrections))


def _plain(name: object) -> str:
    return str(name).strip().casefold()
