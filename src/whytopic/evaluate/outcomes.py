"""Gold labels against answers, with like rows counted together."""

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
from whytopic.evaluate.intervals import Estimate, percentiles, proportion, resampled

NO_LABEL = "(no label)"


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
    """With `several`, each label is judged on its own; if not, a text has one of each."""

    def __init__(self, gold: Sequence[Names], answers: Sequence[Names], several: bool) -> None:
        kinds = Counter(zip(gold, answers, strict=True))
        self._counts = np.array(list(kinds.values()))
        self._resamples = resampled(self._counts)
        self._pairs = [paired(*kind) for kind in kinds]
        truths = [names for names, _ in kinds] if several else [pair[:1] for pair in self._pairs]
        found = [names for _, names in kinds] if several else [pair[1:] for pair in self._pairs]
        found = [names or (NO_LABEL,) for names in found]
        # No answer is a miss, not a label of its own, unless it is the right answer for some.
        self.labels = sorted({*distinct(truths), *(set(distinct(found)) - {NO_LABEL})})
        self._truths, self._found = _indicators(self.labels, truths, found)

    def confusions(self) -> Counter[tuple[str, str]]:
        counts: Counter[tuple[str, str]] = Counter()
        for pair, count in zip(self._pairs, self._counts.tolist(), strict=True):
            counts[pair] += count
        return counts

    def accuracy(self) -> Estimate:
        return proportion(self._counts @ self._is_right(), self._counts.sum())

    def kappa(self) -> Estimate | None:
        """None where there is only one label, so that chance alone agrees."""
        names = distinct(self._pairs)
        if len(names) < 2:
            return None
        truths, found = zip(*self._pairs, strict=True)
        value = cohen_kappa_score(truths, found, sample_weight=self._counts)
        shares = self._resamples / self._counts.sum()
        sides = _indicators(names, [(name,) for name in truths], [(name,) for name in found])
        chance = ((shares @ sides[0]) * (shares @ sides[1])).sum(axis=1)
        return percentiles(float(value), _ratio(shares @ self._is_right() - chance, 1 - chance))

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
                texts[place],
                precision=proportion(right[place], answers[place]) if answers[place] else None,
                recall=proportion(right[place], texts[place]) if texts[place] else None,
                f1=percentiles(float(values[place]), resamples[:, place]),
            )
            for place, label in enumerate(self.labels)
        ]
        return percentiles(float(values.mean()), np.nanmean(resamples, axis=1)), scores

    def _is_right(self) -> Array:
        return np.array([gold == answer for gold, answer in self._pairs])


def _indicators(labels: list[str], *sides: Sequence[Names]) -> list[Sparse]:
    """A spare, empty column keeps scikit-learn from taking one label for a binary target."""
    binarizer = MultiLabelBinarizer(classes=[*labels, ""], sparse_output=True)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about NO_LABEL
        return [csr_array(binarizer.fit_transform(side)) for side in sides]


def _ratio(above: Array, below: Array) -> Array:
    ratio: Array = np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 1e-12)
    return ratio
