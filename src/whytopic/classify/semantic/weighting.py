"""The zero-shot weight table, from label embeddings alone: a fitted mix of a few components.

Those from word vectors are standardised over a background language, so that a text about nothing
in particular scores about 0 for any label. A catch-all is a column with no weights, whose baseline
the labels must pass.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse, SparseRows, unit_rows
from whytopic.classify.semantic import lexical
from whytopic.classify.semantic.background import general_language
from whytopic.classify.semantic.competition import nearest_label_weights
from whytopic.classify.semantic.label_embedding import LabelEmbedding
from whytopic.classify.semantic.qualifiers import Qualified
from whytopic.classify.semantic.settings import WEIGHTING
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.vocabulary import Vocabulary
from whytopic.scoring.factors import Factors
from whytopic.scoring.table import WeightTable


@dataclass(frozen=True, eq=False)
class Components:
    """What speaks for a label in a term. A component is computed only if a mix has it."""

    labels: list[LabelEmbedding]
    vocabulary: Vocabulary
    knowledge: Knowledge
    qualified: list[Qualified]

    def table(self, mix: Mapping[str, float]) -> WeightTable:
        """The sum of the components that `mix` names, each times its weight there."""
        sparse: dict[str, Callable[[], Sparse]] = {
            "expansion": lambda: self._expansion,
            "synonyms": lambda: self._synonyms,
            "likelihood": lambda: lexical.query_likelihood(self._synonyms),
            "nearest": lambda: nearest_label_weights(self.labels, self.vocabulary, self.knowledge),
        }
        total = csr_array((len(self.vocabulary.salience), len(self.labels)))
        for name in sorted(sparse.keys() & mix.keys()):
            total = total + mix[name] * sparse[name]()
        columns, scale = np.arange(len(self.labels)), self.vocabulary.scale
        return WeightTable(0 * columns, columns, scale, SparseRows.of(total), self._factors(mix))

    def _factors(self, mix: Mapping[str, float]) -> Factors:
        """A word's cosine with a label's direction, with its contrast, and with its anchors."""
        general = general_language(self.knowledge)
        plain = np.array([label.direction for label in self.labels])
        # What all the labels are about is no evidence for one of them.
        field = general.about(_shared_direction(plain))
        directions, offsets = np.zeros_like(plain), np.zeros(len(plain))
        for name, vectors, language in (
            ("direction", plain, general),
            ("contrast", _contrasted(plain), field),
        ):
            mean, spread = language.moments(language.vectors @ vectors.T)
            directions += (mix.get(name, 0) / spread)[:, None] * vectors
            offsets -= mix.get(name, 0) * mean / spread
        anchors = [label.anchors for label in self.labels]
        kernels = [(field.vectors @ part.T).max(axis=1, initial=0) ** 2 for part in anchors]
        mean, spread = field.moments(np.stack(kernels, axis=1))
        gain = mix.get("anchors", 0) / spread
        columns = np.repeat(np.arange(len(anchors)), [len(part) for part in anchors])
        reach = self._reach[general.concepts].T @ general.shares
        return Factors(
            self.vocabulary.vectors,
            self.vocabulary.salience,
            directions,
            offsets - gain * mean - mix.get("expansion", 0) * reach,
            np.vstack(anchors) * np.sqrt(gain)[columns, None],
            columns,
        )

    @cached_property
    def _reach(self) -> Sparse:
        reached = [label.reach for label in self.labels]
        return SparseRows.by_column(len(self.vocabulary.salience), reached).matrix

    @property
    def _expansion(self) -> Sparse:
        return self._reach * self.vocabulary.salience[:, None]

    @cached_property
    def _importance(self) -> Array:
        return lexical.importance(self.vocabulary, self.knowledge)

    @cached_property
    def _synonyms(self) -> Sparse:
        return lexical.synonyms(self.labels, self._importance, self.vocabulary, self.knowledge)


def with_exclusions(table: WeightTable, labels: list[LabelEmbedding]) -> WeightTable:
    """An excluded word counts against its label as much as it would have counted for it."""
    cells = {(term, column) for column, label in enumerate(labels) for term in label.excluded}
    terms, columns = np.array(sorted(cells), int).reshape(-1, 2).T
    against = -2 * np.maximum(table.rows(terms)[np.arange(len(terms)), columns], 0)
    return table.plus_sparse(csr_array((against, (terms, columns)), (len(table), table.width)))


def _shared_direction(directions: Array) -> Array:
    """As long as the mean cosine between two labels: unrelated labels share no field."""
    total, count = directions.sum(axis=0), int(directions.any(axis=1).sum())
    cosine = (total @ total - count) / max(count * (count - 1), 1)
    return np.asarray(unit_rows(total) * np.sqrt(max(cosine, 0)))


def _contrasted(directions: Array) -> Array:
    """Directions that stress what tells the labels apart over what they share."""
    overlap = directions.T @ directions + WEIGHTING.contrast_penalty * np.eye(directions.shape[1])
    return unit_rows(np.linalg.solve(overlap, directions.T).T).astype(np.float32)
