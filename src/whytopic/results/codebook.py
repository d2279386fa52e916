"""The labels or topics that answers are given in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from whytopic.arrays import Array

if TYPE_CHECKING:
    from whytopic.classify.labels import Label
    from whytopic.discover.topic import Topic

NO_TOPIC = -1


@dataclass(frozen=True, eq=False)
class Codebook:
    """A model's labels or topics, in the model's own order."""

    names: dict[int, str]  # by id
    noun: str = "label"  # or "topic", whose ids the user sees
    multi_label: bool = False
    labels: "Sequence[Label]" = ()  # what a classifier was told that each means
    topics: "Sequence[Topic]" = ()  # what a topic model found each to be
    placeholder: str | None = None  # what `predict` gives in place of a label
    codes: Mapping[int, int] | None = None  # the id for each number, after a fit to numbers
    is_reordered: bool = False  # the user listed the labels in another order than this

    def __len__(self) -> int:
        return len(self.names)

    def indices(self, ids: Array) -> Array:
        """The position of each id in `names`; -1 for `NO_TOPIC`."""
        return np.asarray(self._index_by_id[ids])

    @cached_property
    def _index_by_id(self) -> Array:
        indices = np.full(max(self.names) + 2, -1)
        indices[list(self.names)] = np.arange(len(self))
        return indices
