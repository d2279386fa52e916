"""Evaluation of topic models: agreement with gold labels, and coherence."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, v_measure_score
from sklearn.utils.validation import check_is_fitted

from whytopic.errors import InputError
from whytopic.evaluate.coherence import (
    TOP_WORDS,
    automatic_intrusion,
    diversity,
    embedding_coherence,
    npmi,
)
from whytopic.evaluate.gold import Column, Names, distinct, read_column, require_gold
from whytopic.evaluate.tables import ResultTable, Tabulated, cell
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.text.corpus import Texts, as_texts
from whytopic.text.tokenizer import Tokenizer


class Agreement(NamedTuple):
    v_measure: float
    ami: float  # adjusted mutual information: 0 for chance, however many topics there are


@dataclass(frozen=True)
class TopicScore:
    id: int
    texts: int
    words: list[str]
    npmi: float
    embedding_coherence: float
    gold: str | None  # the commonest gold label among its texts
    purity: float | None  # that label's share of them


@dataclass(frozen=True, repr=False)
class TopicReport(Tabulated):
    """A topic model's evaluation results. It prints as tables.

    Attributes:
        texts: How many were scored.
        with_gold: How many of them have a gold label.
        v_measure: Agreement with the gold labels; None without them.
        ami: Adjusted mutual information with the gold labels; None without them.
        npmi: The topics' mean NPMI.
        embedding_coherence: Their mean embedding coherence.
        diversity: The share of the top words that are distinct.
        automatic_intrusion: The share of intruders found.
        topics: Each topic's size, words, coherences and commonest gold label.
    """

    texts: int
    with_gold: int
    v_measure: float | None
    ami: float | None
    npmi: float
    embedding_coherence: float
    diversity: float
    automatic_intrusion: float
    topics: list[TopicScore]

    def figures(self) -> dict[str, float]:
        """The overall figures that there are, by name."""
        figures = {
            "V-measure": self.v_measure,
            "AMI": self.ami,
            "NPMI": self.npmi,
            "embedding coherence": self.embedding_coherence,
            "diversity": self.diversity,
            "automatic intrusion": self.automatic_intrusion,
        }
        return {name: figure for name, figure in figures.items() if figure is not None}

    def tables(self) -> list[ResultTable]:
        title = f"{len(self.topics):,} topics on {self.texts:,} texts"
        title += f", {self.with_gold:,} with a gold label" if self.with_gold else ""
        summary = [[name, cell(figure)] for name, figure in self.figures().items()]
        gold = ["mostly"] if self.with_gold else []
        rows = [
            [str(t.id), f"{t.texts:,}", cell(t.npmi), cell(t.embedding_coherence)]
            + [f"{t.gold} ({t.purity:.0%})" if t.gold else ""] * len(gold)
            + [", ".join(t.words)]
            for t in self.topics
        ]
        columns = ["topic", "texts", "NPMI", "embedding", *gold, "words"]
        return [ResultTable(title, ["", ""], summary), ResultTable("By topic", columns, rows)]


@dataclass(frozen=True, repr=False)
class AgreementReport(Tabulated):
    """The agreement of topic ids with gold labels, where no model is at hand."""

    with_gold: int
    v_measure: float
    ami: float

    @classmethod
    def of(cls, gold: Column, topics: Column) -> "AgreementReport":
        truths = read_column(gold)
        return cls(sum(map(bool, truths)), *agreement(truths, topics))

    def tables(self) -> list[ResultTable]:
        rows = [["V-measure", cell(self.v_measure)], ["AMI", cell(self.ami)]]
        return [ResultTable(f"Topic ids against {self.with_gold:,} gold labels", ["", ""], rows)]


def are_topic_ids(predicted: Column, gold: Column) -> bool:
    """Whether the predictions are all whole numbers, while the gold labels are names."""
    ours, theirs = (
        [re.fullmatch(r"-?\d+(\.0)?", name) for name in distinct(read_column(column))]
        for column in (predicted, gold)
    )
    return bool(ours) and all(ours) and not any(theirs)


def agreement(gold: Column, topics: Column) -> Agreement:
    """Measure how well a clustering agrees with the gold labels.

    Args:
        gold: Each text's gold label; of several, the first. Texts with none are left out.
        topics: Each text's topic. Texts with none count as one more cluster.

    Returns:
        A named tuple of `v_measure` and `ami` (adjusted mutual information).

    Examples:
        >>> agreement(["a", "a", "b"], [1, 1, 0]).v_measure
        1.0
    """
    truths = read_column(gold)
    require_gold(truths)
    rows = zip(truths, read_column(topics, len(truths)), strict=True)
    sides = zip(*((names[0], "".join(topic[:1])) for names, topic in rows if names), strict=True)
    numbers = [np.unique(side, return_inverse=True)[1] for side in sides]
    return Agreement(float(v_measure_score(*numbers)), float(adjusted_mutual_info_score(*numbers)))


def evaluate_topics(
    model: Any, texts: Texts, gold: Column | None = None, *, vectors: KnowledgeLike = None
) -> TopicReport:
    """Evaluate a topic model on some texts.

    Args:
        model: A fitted `TopicModel` or `TopicBaseline`.
        texts: The texts.
        gold: Gold labels, for V-measure and AMI.
        vectors: The pack whose vectors give embedding coherence. The default is the built-in
            pack for any English model, so that models on different packs can be compared.

    Returns:
        The metrics, overall and by topic.
    """
    strings, words = as_texts(texts), topic_words(model)
    truths: list[Names] = [()] * len(strings) if gold is None else read_column(gold, len(strings))
    assigned = np.asarray(model.predict(strings)).tolist()
    v_measure, ami = (None, None) if gold is None else agreement(truths, assigned)
    lists = list(words.values())
    npmis = npmi(lists, strings, reader=_tokenizer_and_language(model)[0])
    pack = vectors or coherence_pack(model)
    cosines = embedding_coherence(lists, knowledge=pack)
    sizes, members = Counter(assigned), defaultdict[int, Counter[str]](Counter)
    for topic, names in zip(assigned, truths, strict=True):
        members[topic].update(names[:1])
    topics = [
        TopicScore(topic, sizes[topic], words[topic], a, b, *_commonest(members[topic]))
        for topic, a, b in zip(words, npmis.tolist(), cosines.tolist(), strict=True)
    ]
    found = float(automatic_intrusion(lists, knowledge=pack).mean())
    coherences = float(npmis.mean()), float(cosines.mean()), diversity(lists), found
    return TopicReport(len(strings), sum(map(bool, truths)), v_measure, ami, *coherences, topics)


def topic_words(model: Any) -> dict[int, list[str]]:
    """Each topic's top words, by its id."""
    check_is_fitted(model)
    if not hasattr(model, "topics_"):
        raise InputError(f"A {type(model).__name__} has no topics. Give a fitted TopicModel.")
    return {topic.id: list(topic.words[:TOP_WORDS]) for topic in model.topics_}


def coherence_pack(model: Any) -> KnowledgeLike:
    return None if _tokenizer_and_language(model)[1] == "en" else model.knowledge


def _tokenizer_and_language(model: Any) -> tuple[Tokenizer, str]:
    if hasattr(model, "tokenizer_"):
        return model.tokenizer_, model.language_
    return model.model.scorer.tokenizer, model.model.pack.language


def _commonest(counts: Counter[str]) -> tuple[str | None, float | None]:
    for name, count in counts.most_common(1):
        return name, count / counts.total()
    return None, None
