"""Which of a project's texts to ask about next: of a person, or of a language model."""

import random
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from whytopic.classify.interview import Interview
from whytopic.classify.labellers import Asked, Labeller
from whytopic.io.table import Table
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.results.cells import Ids
from whytopic.text.corpus import sample_rows
from whytopic.web import limits
from whytopic.web.projects.fitting import NamedModel
from whytopic.web.projects.result import texts_at
from whytopic.web.projects.schemas import Question, Questions
from whytopic.web.projects.state import Answers, State

_AT_ONCE = 12
_LATEST = 30  # answers, whose gain is reported
_LATEST_EACH = 2  # or so many a label: before each has an example, a small gain says nothing
_LEAST_GAIN = 0.005


class Questioner:
    """A sample of a project's texts, read once for all the rounds on one model."""

    def __init__(self, named: NamedModel, state: State, table: Table) -> None:
        self._classifier = classifier = named.model.to_classifier()
        ids = {name: id_ for id_, name in named.names.items()}
        self._ids = [ids[name] for name in classifier.topic_names.values()]
        self._drawn = list(sample_rows(table.count(), SAMPLE_SIZE, 0))
        self._rows = sorted({*self._drawn, *state.answers, *state.heard})
        self._texts = [text or "" for text in texts_at(table, self._rows).values()]
        self._index = {row: at for at, row in enumerate(self._rows)}

    def to_teach(self, state: State, passed: Iterable[int]) -> Questions:
        """The rows that teach most, but for those `passed`, and what the latest answers gave."""
        interview, gain = self._interview, None
        latest = max(_LATEST, _LATEST_EACH * len(self._ids))
        sure, heard = self._own(state, state.answers), self._own(state, state.heard)
        if len(sure) >= latest:
            interview.learn(dict(list(sure.items())[:-latest]), heard)
            gain = -interview.progress().accuracy
        interview.learn(sure, heard)
        accuracy = interview.progress().accuracy
        gain = None if gain is None else gain + accuracy
        chosen = interview.questions(_AT_ONCE, (self._index[x] for x in passed if x in self._index))
        scores = interview.logits[interview.documents(chosen)] if chosen else np.zeros((0, 0))
        return Questions(
            questions=self._questions(chosen, scores),
            answers=len(sure),
            accuracy=accuracy,
            latest=latest,
            gain=gain,
            is_enough=gain is not None and gain < _LEAST_GAIN,
        )

    def to_check(self, state: State, passed: Iterable[int]) -> Questions:
        """The next rows of one fixed random order, so that any first part is a fair sample."""
        known = {self._texts[at] for at in self._own(state, state.answers)}
        done = {*self._own(state, state.checks), *map(self._index.get, passed)}
        chosen = [at for at in self._shuffled if at not in done and self._texts[at] not in known][
            :_AT_ONCE
        ]
        scores = self._classifier._proba([self._texts[at] for at in chosen])
        counted = state.count_in_force(state.checks)
        return Questions(questions=self._questions(chosen, scores), answers=counted)

    def ask(self, state: State, labeller: Labeller, budget: int) -> tuple[str, dict[int, Ids]]:
        """A fallible labeller's name, and those of its answers that are believed, by row."""
        sure, asked = self._own(state, state.answers), Asked.of(labeller, budget)
        self._interview.learn(sure)
        codebook = self._classifier.codebook
        told = asked.run(labeller, budget, self._interview, self._texts, sure, codebook)
        return asked.by, {self._rows[at]: tuple(self._ids[x] for x in told[at]) for at in told}

    @cached_property
    def _interview(self) -> Interview:
        classifier, texts = self._classifier, self._texts
        known = {at: given.topics for at, given in classifier._remembered(texts).items()}
        return Interview(classifier._task_for(texts), texts, classifier._seed(), known)

    @cached_property
    def _shuffled(self) -> list[int]:
        skipped = self._classifier.skip_reasons(self._texts)
        order = [self._index[row] for row in self._drawn]
        random.Random(0).shuffle(order)
        return [at for at in order if not skipped[at]]

    def _own(self, state: State, answers: Answers) -> dict[int, Ids]:
        """Some answers in the classifier's ids, by their place among the texts."""
        most, own = None if self._classifier.multi_label else 1, {}
        for row, answer in answers.items():
            labels = None if answer is None else state.in_force(answer)
            if labels is not None and row in self._index:
                ids = tuple(self._ids.index(x) for x in labels if x in self._ids)
                own[self._index[row]] = ids[:most]
        return own

    def _questions(self, chosen: list[int], scores: np.ndarray) -> list[Question]:
        return [
            Question(
                row=self._rows[at],
                text=self._texts[at][: limits.TEXT_CHARACTERS],
                likely=[
                    self._ids[x] for x in np.argsort(-own[: len(self._ids)], kind="stable")[:9]
                ],
            )
            for at, own in zip(chosen, scores, strict=True)
        ]
