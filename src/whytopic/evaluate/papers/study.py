"""An ablation study of ZeSTE's and CSTM's settings, one at a time, and its plot."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from whytopic import progress
from whytopic.classify.zeste import ZeSTE
from whytopic.discover.cstm.method import CSTM
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError, require
from whytopic.estimator import fit_quietly
from whytopic.evaluate.classification import accuracy
from whytopic.evaluate.comparison import zeste
from whytopic.evaluate.papers.corpora import Corpus
from whytopic.evaluate.tables import ResultTable, Tabulated, cell
from whytopic.evaluate.topics import agreement
from whytopic.io.atomic import check_writable, replace_when_done
from whytopic.io.columns import free_names
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.knowledge.relations import RELATIONS

_NEGATIVE = tuple(relation.name for relation in RELATIONS if not relation.trust)
_LOOSE = ("RelatedTo", "DefinedWith")
Panels: TypeAlias = dict[str, dict[str, dict[str, list[float]]]]

_FORMATS = (".svg", ".png", ".pdf")
_COLUMNS = 4
_MARKERS = "os^Dv"


class Trial(NamedTuple):
    method: ZeSTE | CSTM
    topics_a_label: float = 1


# A star marks the default.
SETTINGS: dict[str, dict[str, Trial]] = {
    "ZeSTE: depth": {"1": Trial(ZeSTE(1)), "2*": Trial(ZeSTE()), "3": Trial(ZeSTE(3))},
    "ZeSTE: weighting": {
        "simple*": Trial(ZeSTE()),
        "depth": Trial(ZeSTE(weighting="depth")),
        "compound": Trial(ZeSTE(weighting="compound")),
        "harmonized": Trial(ZeSTE(weighting="harmonized")),
    },
    "ZeSTE: filter": {
        "all*": Trial(ZeSTE()),
        "top 100": Trial(ZeSTE(top_n=100)),
        "top 1,000": Trial(ZeSTE(top_n=1000)),
        "top 20 %": Trial(ZeSTE(top_percent=20)),
        "above 0.2": Trial(ZeSTE(threshold=0.2)),
    },
    "ZeSTE: relations": {
        "all*": Trial(ZeSTE()),
        "no negative": Trial(ZeSTE(without=_NEGATIVE)),
        "only loose": Trial(ZeSTE(relations=_LOOSE)),
        "no loose": Trial(ZeSTE(without=_LOOSE)),
    },
    "ZeSTE: divided by": {
        "total weight*": Trial(ZeSTE()),
        "matches": Trial(ZeSTE(normalise="matches")),
        "nothing": Trial(ZeSTE(normalise="none")),
    },
    "CSTM: threshold": {
        "0": Trial(CSTM(threshold=0)),
        "0.15*": Trial(CSTM()),
        "0.3": Trial(CSTM(threshold=0.3)),
        "0.5": Trial(CSTM(threshold=0.5)),
        "1": Trial(CSTM(threshold=1)),
    },
    "CSTM: TF-IDF": {"on*": Trial(CSTM()), "off": Trial(CSTM(tfidf=False))},
    "CSTM: topics a label": {
        "0.5": Trial(CSTM(), 0.5),
        "1*": Trial(CSTM()),
        "2": Trial(CSTM(), 2),
        "4": Trial(CSTM(), 4),
    },
}


@dataclass(frozen=True, repr=False)
class Study(Tabulated):
    """The study's results: `scores[setting][value][pack]` has a score for each corpus."""

    corpora: list[str]
    packs: list[str]
    seeds: int
    scores: Panels

    def tables(self) -> list[ResultTable]:
        names = [*self.corpora, "mean"] if len(self.corpora) > 1 else self.corpora
        columns = [
            f"{pack}: {name}" if name == names[0] else name for pack in self.packs for name in names
        ]
        rows = [
            [setting if value == next(iter(values)) else "", value, *self._cells(by_pack)]
            for setting, values in self.scores.items()
            for value, by_pack in values.items()
        ]
        note = (
            f"Accuracy for ZeSTE; V-measure for CSTM, as a mean over {self.seeds} seeds. "
            "A star marks the default."
        )
        return [ResultTable("One setting at a time", ["setting", "value", *columns], rows, note)]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the means over the corpora; the extension picks the format."""
        save_plot(self.scores, path)

    def _cells(self, by_pack: dict[str, list[float]]) -> Iterator[str]:
        for figures in by_pack.values():
            yield from map(cell, [*figures, np.mean(figures)] if len(figures) > 1 else figures)


def study_settings(
    corpora: Sequence[Corpus], packs: Sequence[KnowledgeLike] = (None,), *, seeds: int = 3
) -> Study:
    """Try each setting of ZeSTE and CSTM, with the others at their defaults.

    Args:
        corpora: From `read_corpora`.
        packs: The knowledge packs to try; None is the built-in pack.
        seeds: CSTM's scores are means over this many seeds.

    Returns:
        A printable result, with `scores[setting][value][pack]` and `plot(path)`.
    """
    opened = [Knowledge.load(pack) for pack in packs]
    names = free_names(pack.info.name for pack in opened)
    trials = dict.fromkeys(trial for values in SETTINGS.values() for trial in values.values())
    scores = {}
    for done, trial in enumerate(trials):
        progress.report("Trying the settings", done, len(trials))
        scores[trial] = {
            name: [_score(trial, corpus, pack, seeds) for corpus in corpora]
            for name, pack in zip(names, opened, strict=True)
        }
    panels = {
        setting: {value: scores[trial] for value, trial in values.items()}
        for setting, values in SETTINGS.items()
    }
    return Study([corpus.name for corpus in corpora], names, seeds, panels)


def _score(trial: Trial, corpus: Corpus, pack: Knowledge, seeds: int) -> float:
    if isinstance(trial.method, ZeSTE):
        return accuracy(corpus.gold, zeste(corpus.task(pack), corpus.texts, trial.method))
    count = max(2, math.ceil(trial.topics_a_label * corpus.group_count))
    model = partial(TopicModel, count, method=trial.method, knowledge=pack)
    found = (fit_quietly(model(random_state=seed), corpus.texts).labels_ for seed in range(seeds))
    return float(np.mean([agreement(corpus.groups, topics).v_measure for topics in found]))


def check_plot(path: Path) -> Any:
    """Refuse a plot that could not be drawn, before the long work; give matplotlib's Figure."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot draw to {path}. End its name in {', '.join(_FORMATS)}.")
    check_writable(path)
    return require("matplotlib.figure", "plots").Figure


def save_plot(panels: Panels, path: str | os.PathLike[str]) -> None:
    rows = math.ceil(len(panels) / _COLUMNS)
    figure = check_plot(Path(path))(figsize=(3 * _COLUMNS, 3 * rows), layout="constrained")
    for index, (setting, values) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, _COLUMNS, index + 1, title=setting, ylim=(0, 1))
        for number, pack in enumerate(next(iter(values.values()))):
            means = [np.mean(by_pack[pack]) for by_pack in values.values()]
            axes.plot(means, marker=_MARKERS[number % len(_MARKERS)], linewidth=0.8, label=pack)
        axes.set_xticks(range(len(values)), values, rotation=25)
        axes.set_ylabel("accuracy" if setting.startswith("ZeSTE") else "V-measure")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        axes.margins(x=0.1)
    figure.axes[0].legend(title="pack", frameon=False)
    with replace_when_done(Path(path)) as temporary:
        figure.savefig(temporary)
