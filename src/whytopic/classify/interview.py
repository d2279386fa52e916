"""`Interview`: the one loop that chooses which texts to ask about, and learns from the answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.examples import examples_of, for_task, learning_rows
from whytopic.classify.method import Task
from whytopic.classify.semantic.continuing import fit_of
from whytopic.learning.confidence import chances
from whytopic.learning.engine import Engine
from whytopic.learning.examples import Examples
from whytopic.learning.noise import credible, with_more_examples
from whytopic.learning.selection import next_questions
from whytopic.parallel import repeatable_algebra
from whytopic.results.cells import Ids


class Progress(NamedTuple):
    """How far a classifier had come after some answers.

    Attributes:
        answers: How many it had been given.
        accuracy: The share of its labels that it then expected to be right, from 0 to 1.
    """

    answers: int
    accuracy: float


class Interview:
    """A corpus that is read once. Each round of answers then costs one run of the engine."""

    def __init__(self, task: Task, texts: Sequence[str], seed: int, sure: Mapping[int, Ids]):
        self.task = task = replace(task, teacher=None)
        rows = np.array(learning_rows(texts, list(sure), task.topic_count, seed), int)
        with repeatable_algebra():
            sample = [texts[row] for row in rows]
            self._fit = fit_of(task, sample, self._examples(sure), seed, ())
        self._documents = np.full(len(texts), -1)
        self._documents[rows] = self._fit.corpus.documents
        documents, firsts = np.unique(self._documents, return_index=True)
        self._rows = firsts[documents >= 0]  # the first text of each document
        self._sure: dict[int, Ids] = {}
        self._base: tuple[Engine, Array] | None = None  # with only the sure answers, and its logits
        self.learn(sure)

    def learn(self, sure: Mapping[int, Ids], hearsay: Mapping[int, Ids] | None = None) -> None:
        """Start from these answers, by row: a person's, and those of a fallible labeller."""
        hearsay, is_changed = hearsay or {}, sure != self._sure
        self._sure, self._count, self.believed = dict(sure), len(sure) + len(hearsay), {}
        if not len(self._rows):
            return
        with repeatable_algebra():
            examples = self._examples(sure).of_groups(self._documents)
            if is_changed or not self._base:
                base = (
                    replace(self._base[0], examples=examples)
                    if self._base
                    else self._fit.engine(examples)
                )
                self._base = base, base.logits()
            self.engine, self.logits = self._base
            heard = self._examples(hearsay).of_groups(self._documents)
            heard = _among(heard, ~np.isin(heard.rows, examples.rows))
            heard = _among(heard, credible(self.engine, self.logits, heard))
            if len(heard.rows):
                self.engine = with_more_examples(self.engine, heard)
                self.logits = self.engine.logits()
        kept = set(heard.rows.tolist())
        self.believed = {row: x for row, x in hearsay.items() if self._documents[row] in kept}

    def questions(self, count: int, asked: Iterable[int] = ()) -> list[int]:
        """The rows to ask about next, best first. None reads like one that was asked or is sure."""
        if not len(self._rows):
            return []
        done = dict.fromkeys(self._documents[[*self._sure, *asked]].tolist())
        before = np.array([document for document in done if document >= 0], int)
        with repeatable_algebra():
            chosen = next_questions(self.engine, self.logits, before, count)
        rows: list[int] = self._rows[chosen].tolist()
        return rows

    def documents(self, rows: Sequence[int]) -> Array:
        """Each row's index in `engine` and `logits`, or -1 if it was not read."""
        return np.asarray(self._documents[list(rows)])

    def progress(self) -> Progress:
        """The estimate is for all the texts, in which a person's answers are right."""
        if not len(self._rows):
            return Progress(self._count, 0.0)
        documents = np.nonzero(self.engine.link.applies(self.logits))[0]
        right = chances(self.engine, self.logits)
        right[np.isin(documents, self._documents[list(self._sure)])] = 1
        copies = self._fit.corpus.copies[documents]
        return Progress(self._count, float(right @ copies / max(copies.sum(), 1)))

    def _examples(self, answers: Mapping[int, Ids]) -> Examples:
        return for_task(examples_of(answers, len(self.task.labels)), self.task)


def _among(examples: Examples, is_kept: Array) -> Examples:
    return Examples(examples.rows[is_kept], examples.answers[is_kept])
