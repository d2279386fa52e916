"""The default way to discover topics."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from whytopic import progress
from whytopic.arrays import Array, softmax, unit_rows
from whytopic.discover.method import Found, Request
from whytopic.errors import InputError
from whytopic.learning.algebra import principal_axes, product
from whytopic.learning.discriminant import Discriminant, sharpened
from whytopic.learning.distillation import distil
from whytopic.learning.neighbours import smooth
from whytopic.learning.sample import Sample
from whytopic.scoring.confidence import Softmax
from whytopic.scoring.scorer import Scorer
from whytopic.stored import stored


@stored("neighbourly")
@dataclass(frozen=True)
class Neighbourly:
    """Draw each text towards its neighbours, group the texts, and distil the groups."""

    def find(self, texts: list[str], request: Request) -> Found:
        n_topics, _, reader, knowledge, seed = request
        sample = Sample.read(texts, reader, knowledge, seed)
        if not len(sample):
            raise InputError("None of the texts has a usable word. Check the text column.")
        count = min(n_topics or round(len(sample) ** 0.27), len(sample))
        shares = _refined(sample, _groups(sample, count))
        table = distil(sample, shares).table()
        reader = sample.vocabulary.reader
        return Found(Scorer(reader, table), Softmax(6), reader.matrix(texts))


def _groups(sample: Sample, count: int) -> Array:
    points = product(sample.points, principal_axes(sample.points, 64)[0])
    points = smooth(sample.graph, points, 0.8 * len(sample) / (len(sample) + 100), 8)
    progress.report("Grouping the texts")
    axes, squares = principal_axes(points, 48)
    points = unit_rows(product(points, axes / (squares + 1e-3) ** 0.25))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicates
        groups = KMeans(count, n_init=4, max_iter=30, random_state=sample.seed).fit_predict(points)
    return np.unique(groups, return_inverse=True)[1]


def _refined(sample: Sample, groups: Array) -> Array:
    shares = np.eye(groups.max() + 1, dtype=np.float32)[groups]
    if len(sample) < 30 * shares.shape[1]:
        return shares
    discriminant = Discriminant(sample.points)
    for _ in range(5):
        shares = sharpened(smooth(sample.graph, softmax(6 * discriminant(shares)), 0.75, 3))
    return shares
