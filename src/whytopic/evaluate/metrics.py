"""Accuracy, F1 and Cohen's kappa, with 95 % confidence intervals."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import cohen_kappa_score, f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from whytopic.arrays import Array, Sparse
from whytopic.evaluate.gold import Names, distinct

_Z = 1.959964
_RESAMPLES = 1000
_MOST_CELLS = 10_000_000
NO_LABEL = "(no label)"


@dataclass(frozen=True, repr=False)
class Estimate:
    """A metric's value, with its 95 % confidence interval where it has one."""

    value: float
    low: float | None = None
    high: float | None = None

    def __float__(self) -> float:
        return self.value

    def __format__(self, form: str) -> str:
        value = format(self.value, form or ".3f")
        if self.low is None or self.high is None:
            return value
        return f"{value} ({self.low:{form or '.3f'}} to {self.high:{form or '.3f'}})"

    def __repr__(self) -> str:
        return format(self)


def wilson_interval(hits: int, total: int) -> Estimate:
    """Wilson's interval, which holds for small samples and for shares near 0 or 1."""
    share, shrink = float(hits / total), float(_Z**2 / total)
    centre = (share + shrink / 2) / (1 + shrink)
    reach = (shrink * (share * (1 - share) + shrink / 4)) ** 0.5 / (1 + shrink)
    return Estimate(share, max(min(centre - reach, share), 0), min(max(centre + reach, share), 1))


def bootstrap_counts(counts: Array) -> Array:
    """Bootstrap counts of each kind of outcome, a row a resample, at no cost for more texts."""
    size = int(np.clip(_MOST_CELLS // len(counts), 200, _RESAMPLES))
    return np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), size)


def bootstrap_interval(value: float, resamples: Array) -> Estimate:
    """A percentile bootstrap interval, re-centred since macro averages resample low.

    Where they all agree, as with no error at all, they say nothing, and there is no interval.
    """
    resamples = resamples[np.isfinite(resamples)]
    if not len(resamples) or np.ptp(resamples) < 1e-12:
        return Estimate(value)
    ends = np.percentile(resamples, [2.5, 97.5]) + value - np.median(resamples)
    return Estimate(value, *np.clip(ends, min(resamples.min(), value, 0), 1).tolist())


@dataclass(frozen=True)
class LabelScore:
    label: str
    texts: int  # that have it as a gold label
    precision: Estimate | None  # None if it is never the answer
    recall: Estimate | None  # None if no text has it
    f1: Estimate


def paired(gold: Names, answer: Names) -> tuple[str, str]:
    """One gold label and one answer. Of several gold labels, the one that was found stands."""
    best = answer[0] if answer else NO_LABEL
    return best if best in gold else gold[0], best


class Outcomes:
    """Counts of each (gold, predicted) pair, from which the metrics are computed.

    With `several`, each label is judged on its own; if not, a text has one of each.
    """

    def __init__(self, gold: Sequence[Names], answers: Sequence[Names], several: bool) -> None:
        kinds = Counter(zip(gold, answers, strict=True))
        self._counts = np.array(list(kinds.values()))
        self._resamples = bootstrap_counts(self._counts)
        self._pairs = [paired(*kind) for kind in kinds]
        truths = [names for names, _ in kinds] if several else [pair[:1] for pair in self._pairs]
        found = [names for _, names in kinds] if several else [pair[1:] for pair in self._pairs]
        found = [names or (NO_LABEL,) for names in found]
        # "No label" counts as a class only if the gold has it; otherwise it is just a miss.
        self.labels = sorted({*distinct(truths), *(set(distinct(found)) - {NO_LABEL})})
        self._truths, self._found = _indicators(self.labels, truths, found)

    def confusions(self) -> Counter[tuple[str, str]]:
        counts: Counter[tuple[str, str]] = Counter()
        for pair, count in zip(self._pairs, self._counts.tolist(), strict=True):
            counts[pair] += count
        return counts

    def accuracy(self) -> Estimate:
        return wilson_interval(self._counts @ self._is_right(), self._counts.sum())

    def kappa(self) -> Estimate | None:
        """Cohen's kappa; None where there is only one label."""
        names = distinct(self._pairs)
        if len(names) < 2:
            return None
        truths, found = zip(*self._pairs, strict=True)
        value = cohen_kappa_score(truths, found, sample_weight=self._counts)
        shares = self._resamples / self._counts.sum()
        sides = _indicators(names, [(name,) for name in truths], [(name,) for name in found])
        chance = ((shares @ sides[0]) * (shares @ sides[1])).sum(axis=1)
        return bootstrap_interval(
            float(value), _ratio(shares @ self._is_right() - chance, 1 - chance)
        )

    def f1(self) -> tuple[Estimate, list[LabelScore]]:
        """The macro F1, and each label's scores."""
        truths, found = self._truths, self._found
        hits, counts = truths * found, self._counts
        values = f1_score(truths, found, average=None, sample_weight=counts, zero_division=0)[:-1]
        resamples = _ratio(2 * (self._resamples @ hits), self._resamples @ (truths + found))
        right, texts, answers = ((counts @ side).tolist() for side in (hits, truths, found))
        scores = [
            LabelScore(
                label,
                texts[index],
                precision=wilson_interval(right[index], answers[index]) if answers[index] else None,
                recall=wilson_interval(right[index], texts[index]) if texts[index] else None,
                f1=bootstrap_interval(float(values[index]), resamples[:, index]),
            )
            for index, label in enumerate(self.labels)
        ]
        return bootstrap_interval(float(values.mean()), np.nanmean(resamples, axis=1)), scores

    def _is_right(self) -> Array:
        return np.array([gold == answer for gold, answer in self._pairs])


def _indicators(labels: list[str], *sides: Sequence[Names]) -> list[Sparse]:
    """Label indicator matrices. A spare column keeps one label from being taken as binary."""
    binarizer = MultiLabelBinarizer(classes=[*labels, ""], sparse_output=True)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about NO_LABEL
        return [csr_array(binarizer.fit_transform(side)) for side in sides]


def _ratio(above: Array, below: Array) -> Array:
    ratio: Array = np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 1e-12)
    return ratio
