"""The research corpora, which are read in place and are not part of the repository."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

SHARED = Path(os.environ.get("WHYTOPIC_SHARED", Path(__file__).parents[2] / "shared"))
BROAD = ("bbc", "agnews", "20ng", "dbpedia", "searchsnippets", "sib200_eng", "bills")
NARROW = ("banking77", "stackoverflow", "cuad", "airline")


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    texts: list[str]
    groups: np.ndarray  # the corpus's own labels, which discovery is scored against
    gold: np.ndarray  # those labels in the wording that every classifier gets

    @property
    def labels(self) -> list[str]:
        return sorted(set(self.gold.tolist()))

    def part(self, rows) -> "Corpus":
        texts = [self.texts[row] for row in rows]
        return Corpus(self.name, texts, self.groups[rows], self.gold[rows])


def frame(name: str) -> pl.DataFrame:
    path = SHARED / "corpora" / f"{name}.parquet"
    if not path.is_file():
        raise SystemExit(f"{path} is missing. Set WHYTOPIC_SHARED to the folder of research data.")
    return pl.read_parquet(path)


@cache
def load(name: str) -> Corpus:
    table = frame(name)
    wording = json.loads((SHARED / "corpora" / "labels.json").read_bytes()).get(name, {})
    groups = table["label"].to_list()
    gold = [wording.get(group, group.replace("_", " ")) for group in groups]
    return Corpus(name, table["text"].to_list(), np.array(groups, object), np.array(gold, object))


SEVERAL = ("mams", "sentihood", "reuters")


@dataclass(frozen=True, eq=False)
class MultiLabelCorpus:
    name: str
    texts: list[str]
    labels: list[str]
    gold: np.ndarray  # texts by labels


@cache
def load_several(name: str) -> MultiLabelCorpus:
    table = frame(name)
    table = table.filter(split="test") if "split" in table.columns else table
    wording = json.loads((SHARED / "corpora" / "labels.json").read_bytes())[name]
    codes = sorted(wording, key=wording.get)
    gold = np.array([[code in some for code in codes] for some in table["labels"].to_list()])
    return MultiLabelCorpus(name, table["text"].to_list(), sorted(wording.values()), gold)
