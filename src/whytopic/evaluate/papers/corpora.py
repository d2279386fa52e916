"""Labelled corpora for the experiments."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from whytopic.classify.labels import as_labels
from whytopic.classify.method import Task
from whytopic.errors import InputError
from whytopic.evaluate.gold import Column, Names, distinct, read_column, require_gold
from whytopic.evaluate.papers.published import CORPORA
from whytopic.io.reading import open_table
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.text.corpus import Texts, as_texts, sample_rows

WORDING_FILE = "labels.json"
_TEST_SHARE = 0.3


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Texts with gold labels.

    Topics are scored against `groups`, the corpus's own labels. Classifiers get those in the
    `wording` given, which may fold several into one.
    """

    name: str
    texts: list[str]
    groups: list[Names]
    wording: Mapping[str, str] = field(default_factory=dict)
    is_test: Sequence[bool] | None = None
    train: "Corpus | None" = None  # more texts, which make all of these the test set

    @classmethod
    def of(cls, name: str, texts: Texts, gold: Column, wording: Mapping[str, str] = {}) -> "Corpus":
        """Make a corpus from texts and gold labels, leaving out the rows that have none."""
        strings = as_texts(texts)
        groups = read_column(gold, len(strings), wording)
        require_gold(groups)
        return cls(name, strings, groups, wording).part([r for r, g in enumerate(groups) if g])

    @property
    def gold(self) -> list[Names]:
        """Each text's labels, in the wording that classifiers get."""
        return [tuple(self.wording.get(name, name) for name in names) for names in self.groups]

    @property
    def group_count(self) -> int:
        """How many first labels there are, and so how many topics to find."""
        return len({names[0] for names in self.groups})

    def task(self, knowledge: KnowledgeLike) -> Task:
        """The labels and the pack, as a method of classifying takes them."""
        return Task(as_labels(distinct(self.gold)), Knowledge.load(knowledge))

    def part(self, rows: Sequence[int]) -> "Corpus":
        """The corpus with only these rows."""
        return replace(
            self,
            texts=[self.texts[row] for row in rows],
            groups=[self.groups[row] for row in rows],
            is_test=self.is_test and [self.is_test[row] for row in rows],
        )

    def sample(self, size: int | None, seed: int = 0) -> "Corpus":
        """A seeded sample of at most `size` texts; with None, all of them."""
        return self.part(sample_rows(len(self.texts), size, seed)) if size else self

    def split(self, seed: int = 0) -> tuple["Corpus", "Corpus"]:
        """The training and the test set: the corpus's own, or else a seeded 70 to 30."""
        if self.train:
            return self.train, self
        size, is_test = len(self.texts), np.array(self.is_test or [], bool)
        if is_test.all() or not is_test.any():
            is_test = np.random.default_rng(seed).permutation(size) < _TEST_SHARE * size
        train, test = (self.part(np.flatnonzero(side).tolist()) for side in (~is_test, is_test))
        return train, test


def read_corpora(paths: Iterable[str | os.PathLike[str]], gold: str = "label") -> list[Corpus]:
    """Read labelled corpora from files.

    Beside NAME.csv, `labels.json` may give its labels' wording, and NAME_train.csv its training
    set. A column `split` that says "test" marks the test set within one file.

    Args:
        paths: Files, or folders, which stand for those of the papers' corpora that they have.
        gold: The column of gold labels.

    Returns:
        A corpus for each file.
    """
    files = [file for path in paths for file in _files(Path(path).expanduser())]
    return [_read(file, gold) for file in files]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := [file for name in CORPORA for file in sorted(path.glob(f"{name}.*"))[:1]]:
        return files
    raise InputError(f"{path} has no file named {', '.join(CORPORA)}. Name the files to use.")


def _read(path: Path, gold: str) -> Corpus:
    name, dot, extension = path.name.partition(".")
    table = open_table(path)
    rows = table.read()
    cells = table.strings(rows, gold)
    corpus = Corpus.of(name, table.texts(rows), cells, _wording(path.with_name(WORDING_FILE), name))
    if "split" in table.columns:
        splits = zip(table.strings(rows, "split"), read_column(cells), strict=True)
        corpus = replace(corpus, is_test=[str(s).lower() == "test" for s, names in splits if names])
    train = path.with_name(f"{name}_train{dot}{extension}")
    return replace(corpus, train=_read(train, gold)) if train.is_file() else corpus


def _wording(path: Path, name: str) -> dict[str, str]:
    """The labels' wording for a corpus. The entry "agnews" also serves "agnews_train"."""
    if not path.is_file():
        return {}
    try:
        entries = json.loads(path.read_bytes())
        keys = [key for key in entries if f"{name}_".startswith(f"{key}_")]
        return {k: v.strip() for k, v in entries[max(keys, key=len)].items()} if keys else {}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f'Cannot use {path} ({error}). Write it as {{"corpus": {{"label": "wording"}}}}.'
        ) from error
