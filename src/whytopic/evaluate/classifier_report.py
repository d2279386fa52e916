"""The result of evaluating a classifier, and its printed tables."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from whytopic.arrays import Array
from whytopic.evaluate.metrics import NO_LABEL, Estimate, LabelScore, wilson_interval
from whytopic.evaluate.tables import ResultTable, Tabulated, cell
from whytopic.results.routing import Tally

CONFUSIONS_EXPLAINED = 5
_LABELS_IN_A_MATRIX = 25


@dataclass(frozen=True)
class Confusion:
    """One cell of the confusion matrix."""

    gold: str
    predicted: str
    texts: int
    share: Estimate  # of the texts with that gold label
    words: list[str]  # only for the commonest confusions, and where the model is at hand


@dataclass(frozen=True)
class Cutoff:
    """The coverage and the precision at one `min_score`."""

    min_score: float
    coverage: float
    precision: Estimate


@dataclass(frozen=True, repr=False)
class ClassifierReport(Tabulated):
    """A classifier's evaluation results. It prints as tables.

    Attributes:
        texts: How many were scored.
        without_gold: How many were left out for having no gold label.
        examples: How many were left out because the classifier was told their labels.
        accuracy: The share of right answers: `.value`, with its 95 % interval `.low` to `.high`.
        macro_f1: The mean of the labels' F1.
        kappa: Cohen's; None where there is only one label.
        by_label: Each label's precision, recall and F1.
        confusions: Every pair of a gold label and an answer that occurs, commonest first.
        cutoffs: The coverage and the precision at some round values of `min_score`.
    """

    texts: int
    without_gold: int
    examples: int
    accuracy: Estimate
    macro_f1: Estimate
    kappa: Estimate | None
    by_label: list[LabelScore]
    confusions: list[Confusion]
    cutoffs: list[Cutoff]
    _tally: Tally | None = field(default=None, compare=False)

    @property
    def mistakes(self) -> list[Confusion]:
        """The confusions in which the answer is wrong."""
        return [pair for pair in self.confusions if pair.gold != pair.predicted]

    def confusion_matrix(self) -> tuple[list[str], Array]:
        """The labels, and a count for each gold label (row) and answer (column)."""
        names = {name for pair in self.confusions for name in (pair.gold, pair.predicted)}
        labels = sorted(names, key=lambda name: (name == NO_LABEL, name))
        indices = {name: index for index, name in enumerate(labels)}
        matrix = np.zeros((len(labels), len(labels)), int)
        for pair in self.confusions:
            matrix[indices[pair.gold], indices[pair.predicted]] = pair.texts
        return labels, matrix

    def min_score_for(self, precision: float) -> Cutoff | None:
        """The lowest of all the scores from which the precision's whole interval reaches this."""
        for cutoff, kept, right in reversed([*zip(*self._tally or (), strict=True)]):
            if ((found := wilson_interval(right, kept)).low or 0) >= precision:
                return Cutoff(float(cutoff), float(kept / self.texts), found)
        return None

    def to_dict(self) -> dict[str, Any]:
        """Every public field, as data that `json` can write."""
        return {name: value for name, value in super().to_dict().items() if name != "_tally"}

    def tables(self) -> list[ResultTable]:
        tables = [self._summary(), self._labels()]
        tables += [self._matrix()] if len(self.by_label) <= _LABELS_IN_A_MATRIX else []
        return [table for table in (*tables, self._mistakes(), self._cutoffs()) if table.rows]

    def _summary(self) -> ResultTable:
        reasons = {"with no gold label": self.without_gold, "used as examples": self.examples}
        left_out = " and ".join(f"{count:,} {why}" for why, count in reasons.items() if count)
        rows = [
            ["accuracy", cell(self.accuracy, ".1%")],
            ["macro F1", cell(self.macro_f1)],
            ["Cohen's kappa", cell(self.kappa) or "none: there is only one label"],
        ]
        title = f"{self.texts:,} texts scored, with 95% intervals"
        return ResultTable(title, ["", ""], rows, left_out and f"Left out: {left_out}.")

    def _labels(self) -> ResultTable:
        rows = [
            [s.label, f"{s.texts:,}", *(cell(x, ".2f") for x in (s.precision, s.recall, s.f1))]
            for s in self.by_label
        ]
        return ResultTable("By label", ["label", "texts", "precision", "recall", "F1"], rows)

    def _matrix(self) -> ResultTable:
        labels, matrix = self.confusion_matrix()
        numbers = [str(index + 1) for index in range(len(labels))]
        rows = [
            [f"{number} {label}", *(str(count or ".") for count in counts)]
            for number, label, counts in zip(numbers, labels, matrix.tolist(), strict=True)
        ]
        return ResultTable("Gold labels (rows) against answers (columns)", ["", *numbers], rows)

    def _mistakes(self) -> ResultTable:
        rows = [
            [m.gold, m.predicted, f"{m.texts:,}", cell(m.share, ".0%"), ", ".join(m.words)]
            for m in self.mistakes[:CONFUSIONS_EXPLAINED]
        ]
        words = "words that misled" if any(row[-1] for row in rows) else ""
        return ResultTable(
            "Commonest confusions", ["gold", "answer", "texts", "share", words], rows
        )

    def _cutoffs(self) -> ResultTable:
        rows = [
            [f"{cut.min_score:g}", f"{cut.coverage:.1%}", cell(cut.precision, ".1%")]
            for cut in self.cutoffs
        ]
        return ResultTable("Choosing a min_score", ["min_score", "coverage", "precision"], rows)
