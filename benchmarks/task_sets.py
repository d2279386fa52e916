"""The small labelled tasks on which the defaults are chosen and judged, and their folds."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from benchmarks.corpora import SHARED

FOLDS = 3


@dataclass(frozen=True, eq=False)
class LabelledTask:
    name: str
    texts: list[str]
    labels: list[str]
    gold: np.ndarray  # texts by labels
    multi_label: bool
    fold: int

    def part(self, rows) -> "LabelledTask":
        return replace(self, texts=[self.texts[row] for row in rows], gold=self.gold[rows])

    def with_labels(self, columns) -> "LabelledTask":
        return replace(self, labels=[self.labels[c] for c in columns], gold=self.gold[:, columns])

    def drawn_examples(self, each: int, seed: int = 0) -> np.ndarray:
        """The rows of so many random texts of each label, and at most half of its texts."""
        random = np.random.default_rng(seed)
        groups = [random.permutation(np.flatnonzero(column)) for column in self.gold.T]
        return np.concatenate([group[: min(each, len(group) // 2)] for group in groups])

    def answers(self, rows) -> list:
        """`y` for a fit, in which only these rows are known."""
        known = {row: np.array(self.labels)[self.gold[row]].tolist() for row in rows}
        return [known.get(row) for row in range(len(self.texts))]


@cache
def load_tasks(kind: str) -> list[LabelledTask]:
    """Those of `single` or `multi`. Each fold has tasks with few labels and with many."""
    tasks = []
    for path in sorted((SHARED / "tasks" / kind).glob("*.parquet")):
        table = pl.read_parquet(path)
        given = table["labels"].to_list() if kind == "multi" else [[x] for x in table["label"]]
        labels = sorted({label for some in given for label in some})
        gold = np.array([[label in some for label in labels] for some in given])
        tasks.append(
            LabelledTask(path.stem, table["text"].to_list(), labels, gold, kind == "multi", 0)
        )
    if not tasks:
        raise SystemExit(f"{SHARED}/tasks is missing. Set WHYTOPIC_SHARED to the research data.")
    ranks = np.argsort(np.argsort([len(task.labels) for task in tasks], kind="stable"))
    return [replace(task, fold=int(rank % FOLDS)) for task, rank in zip(tasks, ranks, strict=True)]
