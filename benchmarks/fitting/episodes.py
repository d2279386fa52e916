"""Episodes: the tasks, and the small, skewed and partly labelled samples that users also bring."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.peers import CachedEncoder
from benchmarks.task_sets import LabelledTask
from whytopic import Knowledge, Label
from whytopic.classify.method import Task
from whytopic.classify.semantic.fitting import Fit
from whytopic.classify.semantic.priors import (
    NameScores,
    narrow_mix,
    one_label_engine,
    several_labels_engine,
)
from whytopic.learning.engine import Engine
from whytopic.learning.evidence import Evidence
from whytopic.learning.examples import Examples
from whytopic.learning.fitted import constants
from whytopic.learning.links import ONE_LABEL, SEVERAL_LABELS
from whytopic.learning.logit import combined
from whytopic.learning.teacher import Teacher

COMPONENTS = ("direction", "contrast", "anchors", "expansion", "synonyms", "likelihood")
SCORED = 400  # documents of an episode, which the weights are fitted to


@dataclass(frozen=True, eq=False)
class Episode:
    """A corpus as the engine sees it, with each component's scores so that any mix can be tried."""

    kind: str
    name: str
    fold: int
    importance: float
    gold: np.ndarray  # documents by labels
    evidence: Evidence
    scores: NameScores
    plain: dict[str, np.ndarray]
    rare: dict[str, np.ndarray]
    documents: np.ndarray  # of each text
    examples: np.ndarray

    def with_examples(self, kind: str, importance: float, texts: np.ndarray) -> "Episode":
        rows = np.setdiff1d(self.documents[texts], -1)
        return replace(self, kind=kind, importance=importance, examples=rows)

    @property
    def scored(self) -> np.ndarray:
        rest = np.setdiff1d(np.arange(len(self.gold)), self.examples)
        return rest[:: len(rest) // SCORED + 1]

    def name_scores(self) -> NameScores:
        """By the mixes that are now in `FITTED`."""
        mix = constants(ONE_LABEL, "zero-shot")
        scores = self.scores._replace(
            plain=combined(self.plain, mix), rare=combined(self.rare, narrow_mix(mix))
        )
        if scores.nearest is None:
            return scores
        gain = constants(SEVERAL_LABELS, "zero-shot")["nearest"]
        return scores._replace(nearest=scores.nearest + gain * self.plain["nearest"])

    def engine(self) -> Engine:
        build = one_label_engine if self.scores.nearest is None else several_labels_engine
        examples = Examples(self.examples, self.gold[self.examples])
        return build(self.evidence, self.name_scores(), examples)


def one_label_episodes(task: LabelledTask) -> Iterator[Episode]:
    random, gold, width = np.random.default_rng(1), task.gold.argmax(axis=1), len(task.labels)
    order = random.permutation(len(gold))
    whole = episode_of("whole", 1, task)
    yield whole
    yield whole.with_examples("8 examples a label", 1, task.drawn_examples(8, seed=1))
    yield whole.with_examples("2 examples a label", 0.3, task.drawn_examples(2, seed=1))
    yield whole.with_examples("random examples", 0.3, order[: min(200, len(order) // 2)])
    yield whole.with_examples(
        "examples of one label", 0.2, order[gold[order] == gold[order[0]]][:20]
    )
    yield (taught := episode_of("teacher", 0.5, task, teacher=True))
    yield taught.with_examples("teacher, 8 examples", 0.5, task.drawn_examples(8, seed=1))
    for size in (12, 12, 12, 40, 40, 40, 200):
        yield episode_of(f"{size} texts", 0.1, task.part(random.permutation(order)[:size]))
    for label in random.permutation(width)[:3]:
        own, rest = (order[(gold[order] == label) == side][:400] for side in (True, False))
        yield episode_of("one label's texts", 0.06, task.part(own))
        yield episode_of("skewed", 0.06, task.part([*own, *rest[: len(own) // 5]]))

    columns = random.permutation(width)
    for kept, share in ((columns[: max(2, width * 3 // 4)], 0.25), ([gold[order[0]]], 0.5)):
        some = _with_strangers(task.with_labels(kept), order, share)
        with_other = replace(some, gold=np.column_stack([some.gold, ~some.gold.any(axis=1)]))
        yield episode_of("catch-all", 0.15, with_other, allow_other=True)
        for size in (20, 80):
            few = with_other.part(random.permutation(len(some.texts))[:size])
            yield episode_of("catch-all, few texts", 0.08, few, allow_other=True)
    for count in (2, max(2, width // 2)):
        yield episode_of(
            "off-topic", 0.15, _with_strangers(task.with_labels(columns[:count]), order, 0.5)
        )


def _with_strangers(task: LabelledTask, order: np.ndarray, share: float) -> LabelledTask:
    """A sample in which at most this share of the texts have none of the labels."""
    own, strangers = (order[task.gold[order].any(axis=1) == side] for side in (True, False))
    own = own[:750]
    return task.part([*own, *strangers[: round(len(own) * share / (1 - share))]])


def several_labels_episodes(task: LabelledTask) -> Iterator[Episode]:
    random, width = np.random.default_rng(1), len(task.labels)
    order = random.permutation(len(task.texts))
    whole = episode_of("whole", 1, task)
    yield whole
    yield whole.with_examples("200 examples", 1, order[:200])
    yield whole.with_examples("30 examples", 0.3, order[:30])
    for size in (15, 100):
        yield episode_of(f"{size} texts", 0.15, task.part(order[:size]))
    for count in (2, width // 2):
        some = task.part(order[:1500]).with_labels(np.sort(random.permutation(width)[:count]))
        yield episode_of("some labels", 0.2, some)


def one_subject_episode(task: LabelledTask) -> Episode:
    """Users also ask for several labels where a text has one, as the passages of a document do."""
    some = task.part(np.random.default_rng(1).permutation(len(task.texts))[:1500])
    return episode_of("one subject", 0.3, replace(some, multi_label=True))


def episode_of(
    kind: str,
    importance: float,
    task: LabelledTask,
    allow_other: bool = False,
    teacher: bool = False,
) -> Episode:
    settings = Task(
        tuple(map(Label, task.labels)),
        Knowledge.load(),
        allow_other=allow_other,
        multi_label=task.multi_label,
        teacher=Teacher(CachedEncoder(), {}) if teacher else None,
    )
    none = np.zeros(0, int)
    fit = Fit.of(settings, task.texts, Examples(none, task.gold[none]), 0, ())
    corpus, by_rarity, scores = fit.corpus, fit.corpus.by_rarity(), fit.name_scores
    names = COMPONENTS + ("nearest",) * task.multi_label
    tables = {name: fit.components.table({name: 1}) for name in names}
    plain = {name: corpus.scores(table) for name, table in tables.items()}
    if task.multi_label:
        gain = constants(SEVERAL_LABELS, "zero-shot")["nearest"]
        scores = scores._replace(nearest=scores.nearest - gain * plain["nearest"])
    documents, firsts = np.unique(corpus.documents, return_index=True)
    return Episode(
        *(kind, task.name, task.fold, importance, task.gold[firsts[documents >= 0]]),
        *(fit.spelt_evidence, scores, plain),
        {name: by_rarity.scores(table) for name, table in tables.items()},
        *(corpus.documents, none),
    )
