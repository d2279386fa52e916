"""Estimate true shares from a model's answers and a random sample of checked rows.

The texts that the model gave a topic, and those that it did not, are two strata. The checked rows
say what rate of each truly has it (post-stratification).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.results.intervals import Estimates, ratio, stratified_sum
from whytopic.results.sums import weights_of
from whytopic.results.table import Results

_MODELS_RATES = np.array([1.0, 0.0])[:, None, None]
_NOISE = 2.5  # a correction with a smaller squared z-score is dropped
_CELL_NOISE = 3.0  # the same, for what a cell's own checked rows add to it
_CELL_VARIANCE = 2.0  # of the log odds of a stratum's rate, from one group or period to another
_ROUNDS = 5  # stopping early keeps a small cell's share from running to 0 or 1


@dataclass(frozen=True, eq=False)
class CheckedSample:
    """Weighted sums, as strata by cells by topics, but for the first three."""

    weight: Array  # of each cell
    given: Array  # cells by topics: the model's own counts
    settled: Array  # cells by topics: those of the rows whose answer is known
    unchecked: Array
    checked: Array
    squares: Array  # of the checked rows' weights
    hits: Array  # the checked rows that truly have the topic
    is_known: Array  # for each topic: false if the sample may be older than it

    @classmethod
    def of(cls, results: Results, cells: Array, size: int) -> Self:
        """`cells` has a number below `size` for each text, or -1 for one that does not count."""
        truth, is_certain = results.variables["checked"], results.variables["certain"].to_numpy()
        is_checked, width = truth.is_not_null().to_numpy(), len(results.codebook)
        in_sample, is_open = is_checked & ~is_certain, ~is_checked & ~is_certain
        if not in_sample.any():
            raise InputError(
                "No row is checked, apart from examples that the model learned from, which would "
                "hide its errors. Check a random sample of the other rows."
            )
        weights, cells = weights_of(results) * (cells >= 0), cells.clip(0)
        lines = truth.to_frame().with_row_index("row").drop_nulls().explode("checked").drop_nulls()
        rows, topics = results.pairs()
        given = rows.astype(np.int64) * width + topics
        true = lines.to_numpy().astype(np.int64) @ [width, 1]

        def total(pairs: Array, values: Array) -> Array:
            rows, topics = np.divmod(pairs, width)
            sums = np.bincount(cells[rows] * width + topics, values[rows], size * width)
            return sums.reshape(size, width)

        def strata(values: Array) -> Array:
            first = total(given, values)
            return np.stack([first, np.bincount(cells, values, size)[:, None] - first]).clip(0)

        sampled, is_found = weights * in_sample, np.isin(true, given[in_sample[rows]])
        checked = strata(sampled)
        return cls(
            np.bincount(cells, weights, size)[:, None],
            total(given, weights),
            total(true, weights * is_checked) + total(given, weights * ~(is_checked | is_open)),
            strata(weights * is_open),
            checked,
            strata(sampled**2),
            np.stack([total(true[is_found], sampled), total(true[~is_found], sampled)]),
            total(true, sampled).any(axis=0) | ~checked[0].any(axis=0),
        )

    def shares(self, tail: float) -> Estimates:
        """Cells by topics. NaN for a topic that the model gave to checked rows, and no check did.

        A cell's rates start from those that the whole sample leads one to expect there, and its
        own checked rows move them. Each of the two steps is shrunk by its noise.
        """
        sizes, expected = ratio(self.checked**2, self.squares), self._expected_rates()
        elsewhere = _pooled(sizes) - sizes
        smoothed = (expected * _pooled(sizes) + 0.5) / (_pooled(sizes) + 1)
        borrowed = elsewhere / (1 + _CELL_VARIANCE * smoothed * (1 - smoothed) * elsewhere)
        own = ratio(sizes, sizes + borrowed)
        observed = ratio(self.hits, self.checked)
        rates = own * observed + (1 - own) * expected
        found = stratified_sum(
            self.unchecked, rates, _lessened(sizes + borrowed, self.unchecked), tail
        )
        # The truth is a whole number of texts.
        low = self.settled + np.floor(found.low + 1e-9)
        high = self.settled + np.minimum(np.ceil(found.high - 1e-9), self.unchecked.sum(axis=0))
        correction = self.settled + (self.unchecked * expected).sum(axis=0) - self.given
        surprise = (self.unchecked * (sizes > 0) * (observed - expected)).sum(axis=0)
        noise = ratio(self.unchecked**2 * smoothed * (1 - smoothed), sizes).sum(axis=0)
        local = (self.unchecked * (rates - expected)).sum(axis=0)
        value = self.given + self._shrinkage() * correction
        value += _beyond(_CELL_NOISE, ratio(surprise**2, noise)) * local
        figures = (ratio(x, self.weight).clip(0, 1) for x in (value.clip(low, high), low, high))
        return Estimates(*(np.where(self.is_known, figure, np.nan) for figure in figures))

    @property
    def _rates(self) -> Array:
        """Of all cells. A stratum with no checked row is taken as the model gave it."""
        return ratio(_pooled(self.hits), _pooled(self.checked), _MODELS_RATES).clip(0, 1)

    def _expected_rates(self) -> Array:
        """Each cell's rates if the model errs alike in all, and only the true shares differ.

        This is the EM algorithm for a shift of priors (Saerens, Latinne and Decaestecker 2002).
        """
        texts, rates = self.unchecked + self.checked, self._rates
        overall = ratio((_pooled(texts) * rates).sum(axis=0), _pooled(texts).sum(axis=0))
        expected = rates
        for _ in range(_ROUNDS):
            shares = ratio((texts * expected).sum(axis=0), texts.sum(axis=0), overall)
            has, lacks = rates * shares * (1 - overall), (1 - rates) * (1 - shares) * overall
            expected = ratio(has, has + lacks, rates)
        return expected

    def _shrinkage(self) -> Array:
        """The part of each topic's correction that stands out from the sample's noise.

        Half of the evidence is the topic's own, and half that of all topics, since a model that
        miscounts some miscounts others.
        """
        unchecked = _pooled(self.unchecked)
        sizes = ratio(_pooled(self.checked) ** 2, _pooled(self.squares))
        correction = (self.settled - self.given).sum(axis=0) + (unchecked * self._rates).sum(axis=0)
        smoothed = (self._rates * sizes + 0.5) / (sizes + 1)
        variances = unchecked**2 * smoothed * (1 - smoothed) / _lessened(sizes, unchecked).clip(1)
        squares = ratio(correction**2, variances.sum(axis=0), np.inf).clip(max=1e9)
        usual = squares[:, self.is_known].sum() / max(self.is_known.sum(), 1)
        return _beyond(_NOISE, (squares + usual) / 2)


def _beyond(noise: float, squares: Array) -> Array:
    """James and Stein's positive-part factor, for corrections with these squared z-scores."""
    return np.asarray(1 - noise / np.maximum(squares, noise))


def _pooled(sums: Array) -> Array:
    return np.asarray(sums.sum(axis=1, keepdims=True))


def _lessened(sizes: Array, unchecked: Array) -> Array:
    """The unchecked rows vary too, as if the sample were smaller."""
    return ratio(sizes * unchecked, sizes + unchecked)
