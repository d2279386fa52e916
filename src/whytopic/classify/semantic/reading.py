"""A task's labels as they were read: the first step of a zero-shot model and of a fit."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from whytopic.arrays import Array
from whytopic.classify.labels import Label
from whytopic.classify.method import Task
from whytopic.classify.semantic.label_embedding import embed_labels
from whytopic.classify.semantic.own_terms import with_own_terms
from whytopic.classify.semantic.qualifiers import Qualified, qualified_subjects
from whytopic.classify.semantic.weighting import Components
from whytopic.classify.wording import Subject, Wording, read_label
from whytopic.learning.vocabulary import Vocabulary
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Reading:
    task: Task
    wordings: list[Wording]
    qualified: list[Qualified]
    tokenizer: Tokenizer  # the task's, with the labels' own terms

    @classmethod
    def of(
        cls, task: Task, exemplified: Collection[int] = (), texts: Sequence[str] = ()
    ) -> "Reading":
        """A label that is a code is understood if it has examples, or if the texts use it."""

        def is_in_corpus(word: str) -> bool:
            pattern = re.compile(rf"\b{re.escape(word)}\b", re.IGNORECASE)
            return any(map(pattern.search, texts))

        def wording(topic: int, label: Label) -> Wording:
            if topic in task.residual_topics:  # "not sport" still has its own words
                return Wording([] if label.is_catch_all else [Subject(label.name, [], {})])
            has_examples = topic in exemplified
            return read_label(
                label, task.knowledge, has_examples=has_examples, is_in_corpus=is_in_corpus
            )

        wordings = [wording(topic, label) for topic, label in enumerate(task.labels)]
        qualified = qualified_subjects(wordings, task.knowledge)
        return cls(task, wordings, qualified, with_own_terms(task.tokenizer, wordings, qualified))

    def components(
        self,
        without: Collection[str],
        context_of: Callable[[int], Array | None] = lambda concept: None,
    ) -> Components:
        """`context_of` gives the direction of the texts that have a concept."""
        vocabulary = Vocabulary.of(self.tokenizer, self.task.knowledge)
        labels = embed_labels(self.task, self.wordings, vocabulary, without, context_of)
        return Components(labels, vocabulary, self.task.knowledge, self.qualified)
