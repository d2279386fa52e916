"""Topic names against the gold labels' wording, and the kinds of reason that words are given.

Set WHYTOPIC_NAMES=1 to list the names and a sample of reasons too, so that they can be read.
"""

import os
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from benchmarks.corpora import BROAD, NARROW, Corpus
from benchmarks.discovery_tasks import fitted
from benchmarks.peers import embeddings
from benchmarks.tables import corpus_heading, corpus_row, heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from whytopic import TopicClassifier, TopicModel
from whytopic.discover.topic import Topic
from whytopic.errors import WhytopicWarning

JUDGE = "sentence-transformers/all-mpnet-base-v2"


def majorities(model: TopicModel, gold: np.ndarray) -> list[tuple[Topic, str, float]]:
    """Each topic, with its commonest gold label and that label's share of its texts."""
    tops = (Counter(gold[model.labels_ == t.id]).most_common(1)[0] for t in model.topics_)
    return [(t, label, n / t.size) for t, (label, n) in zip(model.topics_, tops, strict=True)]


def name_cosine(topics: list[tuple[Topic, str, float]]) -> float:
    """The mean cosine of name and label, over the topics where a label has half of the texts."""
    pairs = [(topic.name, label) for topic, label, share in topics if share >= 0.5]
    if not pairs:
        return np.nan
    names, labels = (embeddings(list(side), JUDGE) for side in zip(*pairs, strict=True))
    return float(np.mean(np.sum(names * labels, axis=1)))


@cache
def links(corpus: Corpus) -> list[str]:
    """The links of the three strongest words of 100 texts, but for minor ones, with no fit."""
    classifier = TopicClassifier(corpus.labels)
    rows = np.random.default_rng(0).choice(len(corpus.texts), 100, replace=False)
    explained = (classifier.explain(corpus.texts[row], terms=3) for row in rows)
    return [item.link for why in explained for item in why.strongest(3) if not item.minor]


def reasons(task: LabelledTask, seed: int = 2) -> Iterator[str]:
    """For the three strongest words of two texts each: with no fit, with one, and in discovery."""
    random = np.random.default_rng(seed)
    unfitted, classifier = TopicClassifier(task.labels), TopicClassifier(task.labels)
    for model in unfitted, classifier.fit(task.texts), fitted(task, len(task.labels)):
        for text in random.choice(np.array(task.texts, object), 2):
            why = model.explain(text, terms=3)
            yield from (item.sentence(why.label) for item in why.strongest(3) if not item.minor)


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    named = {
        task.name: majorities(
            fitted(task, len(task.labels)), np.array(task.labels)[task.gold.argmax(axis=1)]
        )
        for task in load_tasks("single")
    }
    heading("Cosine of a topic's name with its majority label", ["task", "cosine"])
    cosines = {name: name_cosine(topics) for name, topics in named.items()}
    for name, cosine in (cosines | {"**mean**": np.nanmean(list(cosines.values()))}).items():
        row(name, f"{cosine:.3f}")
    for kind, names in {"broad": BROAD, "narrow": NARROW}.items():
        corpus_heading(f"Kinds of reason with no fit, {kind} corpora (%)", names)
        for link in ("label", "path", "similar", "weak"):
            corpus_row(
                link, lambda c, x=link: 100 * links(c).count(x) / len(links(c)), ".0f", names
            )
    for name in list(named) * bool(os.environ.get("WHYTOPIC_NAMES")):
        heading(name, ["majority label", "share", "name", "top words"])
        for topic, label, share in named[name]:
            row(label, f"{share:.1f}", topic.name, ", ".join(topic.words[:5]))
    for task in load_tasks("single")[::3] * bool(os.environ.get("WHYTOPIC_NAMES")):
        print(f"\n### Reasons: {task.name}\n", *reasons(task), sep="\n")
