"""The three kinds of question, drawn at random from fitted models."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from whytopic.errors import InputError
from whytopic.evaluate.coherence import SHOWN, intruders
from whytopic.evaluate.topics import coherence_pack, topic_words
from whytopic.report.masking import all_masked
from whytopic.report.privacy import outside_the_mask
from whytopic.text.corpus import sample_rows

TASKS = ("intrusion", "labelling", "classification")
BEST_RATING = 5
_SNIPPET_WORDS, _SNIPPET_CHARACTERS = 50, 1000
_TEXTS_TO_DRAW_FROM = 2000


@dataclass(frozen=True)
class Question:
    """One question of a form. A rater sees only the prompt and the options."""

    task: str
    prompt: str
    options: list[str]
    models: list[str]  # those that are judged
    credits: list[list[str]]  # for each option, the models that gain if it is chosen

    @property
    def is_rated(self) -> bool:
        return self.task != "intrusion"


class QuestionPool:
    """A sampler of questions: as many for each model, and no topic twice until all are used."""

    def __init__(
        self, models: Mapping[str, Any], texts: list[str], labels: list[str], seed: int
    ) -> None:
        self._random, self._labels = random.Random(seed), labels
        rows = sample_rows(len(texts), _TEXTS_TO_DRAW_FROM, seed)
        texts = list(dict.fromkeys(texts[row] for row in rows))
        visible = all_masked(texts)
        may_show = outside_the_mask(texts, visible)
        self._words = {
            name: {id_: list(filter(may_show, words)) for id_, words in topic_words(model).items()}
            for name, model in models.items()
        }
        self._intrusions = {
            name: self._deck(_intrusions(name, list(words.values()), models[name]))
            for name, words in self._words.items()
        }
        self._topics = {
            name: self._deck([its for its in words.values() if its])
            for name, words in self._words.items()
        }
        self._snippets = self._deck(self._assigned(models, texts, visible))

    def draw(self, count: int) -> list[Question]:
        """A form: `count` questions a model for the first two tasks, and `count` texts."""
        names = list(self._words) * count
        intrusion = [self._intrusion(name) for name in self._shuffled(names)]
        labelling = [self._labelling(name) for name in self._shuffled(names) if self._labels]
        return intrusion + labelling + [self._classification() for _ in range(count)]

    def _intrusion(self, name: str) -> Question:
        words, others = next(self._intrusions[name])
        intruder = self._random.choice(others)
        options = self._shuffled([*words[:SHOWN], intruder])
        return Question(TASKS[0], "", options, [name], [[name] * (o == intruder) for o in options])

    def _labelling(self, name: str) -> Question:
        words, labels = ", ".join(next(self._topics[name])), self._labels
        return Question(TASKS[1], words, labels, [name], [[name]] * len(labels))

    def _classification(self) -> Question:
        snippet, by_words = next(self._snippets)
        options = self._shuffled(list(by_words))
        return Question(TASKS[2], snippet, options, [*self._words], [by_words[o] for o in options])

    def _assigned(
        self, models: Mapping[str, Any], texts: list[str], visible: list[str]
    ) -> list[tuple[str, dict[str, list[str]]]]:
        """Snippets that get a topic from every model. The same words are only one option."""
        topics = {name: list(model.predict(texts)) for name, model in models.items()}
        assigned = []
        for row, text in enumerate(visible):
            by_words = defaultdict(list)
            for name, words in self._words.items():
                by_words[", ".join(words.get(topics[name][row], []))].append(name)
            if "" not in by_words:
                snippet = " ".join(text.split(maxsplit=_SNIPPET_WORDS)[:_SNIPPET_WORDS])
                assigned.append((snippet[:_SNIPPET_CHARACTERS], dict(by_words)))
        if not assigned:
            raise InputError("No text gets a topic from every model. Check the text column.")
        return assigned

    def _shuffled(self, items: list[Any]) -> list[Any]:
        return self._random.sample(items, len(items))

    def _deck(self, items: list[Any]) -> Iterator[Any]:
        while True:
            yield from self._shuffled(items)


def _intrusions(name: str, topics: list[list[str]], model: Any) -> list[tuple[list[str], ...]]:
    pairs = zip(topics, intruders(topics, coherence_pack(model)), strict=True)
    if usable := [(words, others) for words, others in pairs if len(words) >= SHOWN and others]:
        return list(usable)
    raise InputError(
        f"The model {name!r} needs two different topics, one of at least {SHOWN} words. "
        "Fit it on more texts, or with more topics."
    )
