"""ZeSTE as published: Harrando and Troncy, "Explainable Zero-Shot Topic Extraction Using a
Common-Sense Knowledge Graph", LDK 2021.
"""

import warnings
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from whytopic.arrays import Array, SparseRows, largest
from whytopic.classify.method import Task
from whytopic.classify.wording import label_concepts
from whytopic.errors import InputError, WhytopicWarning
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import relation_mask, relation_names
from whytopic.learning.examples import Examples
from whytopic.scoring.calibration import Proportional
from whytopic.scoring.model import Model
from whytopic.scoring.scales import Matches, Unscaled
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored
from whytopic.text.lexicon import SILENT

Weighting = Literal["simple", "depth", "compound", "harmonized"]
Normalisation = Literal["neighbourhood", "matches", "none"]


@stored("zeste")
@dataclass(frozen=True)
class ZeSTE:
    """A text's score is the sum of its tokens' weights in the label's neighbourhood.

    A node without a vector of its own has the weight 0.

    Args:
        depth: How many hops the neighbourhood reaches, along edges in either direction.
        weighting: With s the cosine of label and node, and p the node before it on the best path:
            "simple" is s; "depth" is s / hops; "compound" is cos(label, p) * cos(p, node);
            "harmonized" is the harmonic mean of those two. At the first hop, all are s.
        top_n: Keep only this many nodes, those with the highest weights.
        top_percent: Keep only this percentage of the nodes, likewise.
        threshold: Keep only the nodes whose weight is above this.
        relations: The only relations to follow.
        without: Relations not to follow.
        normalise: Divide the sum by the neighbourhood's total weight (the authors' evaluation
            script), by the number of matches, or by nothing (their poster and server).
        negative_weights: Keep negative weights at the first hop, as the script does.
        phrases: Also match terms of several words.
        expand_all: Go on from every node, as the server does. The script stops at stop words and
            at nodes whose cosine with the label is not above 0.
    """

    depth: int = 2
    weighting: Weighting = "simple"
    top_n: int | None = None
    top_percent: float | None = None
    threshold: float | None = None
    relations: tuple[str, ...] | None = None
    without: tuple[str, ...] = ()
    normalise: Normalisation = "neighbourhood"
    negative_weights: bool = True
    phrases: bool = False
    expand_all: bool = False

    def __post_init__(self) -> None:
        for value, choices in (self.weighting, Weighting), (self.normalise, Normalisation):
            if value not in get_args(choices):
                raise InputError(f"ZeSTE takes one of {get_args(choices)}, not {value!r}.")
        if not 0 <= self.depth <= 10:
            raise InputError(f"ZeSTE's depth must be from 0 to 10, not {self.depth}.")
        if self.top_n is not None and self.top_n < 1:
            raise InputError(f"ZeSTE's top_n must be at least 1, not {self.top_n}.")
        if self.top_percent is not None and not 0 < self.top_percent <= 100:
            raise InputError("ZeSTE's top_percent must be above 0, and at most 100.")
        object.__setattr__(self, "without", relation_names(self.without))
        if self.relations is not None:
            object.__setattr__(self, "relations", relation_names(self.relations))

    def build(self, task: Task) -> Model:
        if task.catch_all is not None or task.multi_label:
            raise InputError(
                "ZeSTE has no catch-all and no multi-label mode. Use the default method."
            )
        knowledge = task.knowledge
        targets = [label_concepts(label, knowledge) for label in task.labels]
        for label, terms in zip(task.labels, targets, strict=True):
            if min(terms, default=0) >= len(knowledge.vectors.codes):
                warnings.warn(
                    f"The pack has no vector for {label.name!r}, so ZeSTE finds only that term "
                    "itself. Describe the label with commoner words.",
                    WhytopicWarning,
                    stacklevel=2,
                )
        columns = [self._column(knowledge, terms) for terms in targets]
        lexicon = task.tokenizer.lexicon.literal(forms=True, phrases=self.phrases)
        weights = SparseRows.by_column(len(lexicon), columns)
        members = replace(weights, values=np.ones_like(weights.values))
        table = WeightTable(
            baseline=np.zeros(len(targets)),
            column_topics=np.arange(len(targets)),
            scale=Matches(members) if self.normalise == "matches" else Unscaled(),
            sparse=weights,
            sublinear=False,
        )
        scorer = Scorer(replace(task.tokenizer, lexicon=lexicon), table)
        return Model(scorer, Proportional(), targets, knowledge.info, learned=False)

    def fit(self, task: Task, texts: list[str], examples: Examples, seed: int) -> Model:
        if task.teacher:
            raise InputError("ZeSTE takes no encoder and no embeddings. Use the default method.")
        if len(examples.rows):
            message = "ZeSTE learns nothing from examples. To learn, use the default method."
            warnings.warn(message, WhytopicWarning, stacklevel=3)  # a grid search passes them
        return self.build(task)

    def trace(
        self, knowledge: Knowledge, concepts: list[int], targets: list[int]
    ) -> list[list[Edge]]:
        walks = [_walk(self, knowledge, target) for target in targets]
        return [
            max((walk.path(knowledge, concept) for walk in walks), key=lambda path: path[0])[1]
            for concept in concepts
        ]

    def _column(self, knowledge: Knowledge, terms: list[int]) -> tuple[Array, Array]:
        hops = [hop for term in terms for hop in _walk(self, knowledge, term).hops]
        nodes, weights = (np.concatenate([hop[part] for hop in hops]) for part in (0, 1))
        best = _best_for_each(nodes, weights)
        nodes, weights = nodes[best], weights[best]
        by_share = int(np.ceil(len(nodes) * (self.top_percent or 100) / 100))
        kept = largest(weights, min(self.top_n or len(nodes), by_share))
        if self.threshold is not None:
            kept = kept[weights[kept] > self.threshold]
        if not self.negative_weights:
            kept = kept[weights[kept] >= 0]
        total = weights[kept].sum() if self.normalise == "neighbourhood" else 1
        return nodes[kept], weights[kept] / (total if total > 0 else 1)


class _Hop(NamedTuple):
    nodes: Array  # sorted
    weights: Array
    links: Array  # by which each node is best reached
    parents: Array  # indices in the hop before


class _Walk(NamedTuple):
    hops: list[_Hop]

    def path(self, knowledge: Knowledge, concept: int) -> tuple[float, list[Edge]]:
        """A node's weight, and the path from it to the label that gave it that weight."""
        weight, depth, index = -np.inf, 0, 0
        for hop_depth, hop in enumerate(self.hops):
            at = int(hop.nodes.searchsorted(concept))
            if at < len(hop.nodes) and hop.nodes[at] == concept and hop.weights[at] > weight:
                weight, depth, index = hop.weights[at], hop_depth, at
        edges = []
        for hop in self.hops[depth:0:-1]:
            edge = knowledge.edge(hop.links[index])
            edges.append(replace(edge, backward=not edge.backward))
            index = hop.parents[index]
        return float(weight), edges


def _best_for_each(nodes: Array, *keys: Array) -> Array:
    """For each distinct node, the index of its best entry, by the first key that differs."""
    order = np.lexsort((*(-key for key in keys[::-1]), nodes))
    best: Array = order[np.diff(nodes[order], prepend=-1) != 0]
    return best


@lru_cache(maxsize=64)
def _walk(method: ZeSTE, knowledge: Knowledge, label: int) -> _Walk:
    graph = knowledge.graph
    allowed = relation_mask(method.relations, method.without)
    nodes, similarities, nowhere = np.array([label]), np.ones(1), np.zeros(1, int)
    hops = [_Hop(nodes, similarities, nowhere, nowhere)]
    for depth in range(1, method.depth + 1):
        is_related = (knowledge.lexicon.roles[nodes] != SILENT) & (similarities > 0)
        is_passable = (is_related | method.expand_all) & ~knowledge.pack.offensive[nodes]
        frontier = np.flatnonzero(is_passable | (depth == 1))
        links, sources = graph.links.around(nodes[frontier])
        followed = allowed[graph.relations[graph.links.edges[links]]]
        followed &= graph.links.neighbours[links] != label
        links, parents = links[followed], frontier[sources[followed]]
        reached = graph.links.neighbours[links]
        weights = to_label = _cosines(knowledge, np.full(len(reached), label), reached)
        if depth > 1:
            if method.weighting == "depth":
                weights = to_label / depth
            elif method.weighting != "simple":
                before = np.maximum(similarities[parents], 0)
                step = np.maximum(_cosines(knowledge, nodes[parents], reached), 0)
                weights = before * step
                if method.weighting == "harmonized":
                    weights *= 2 / np.maximum(before + step, 1e-12)
            weights = np.where(np.isin(reached, hops[1].nodes), weights, np.maximum(weights, 0))
        best = _best_for_each(reached, weights, similarities[parents])
        nodes, similarities = reached[best], to_label[best]
        hops.append(_Hop(nodes, weights[best], links[best], parents[best]))
    return _Walk(hops)


def _cosines(knowledge: Knowledge, left: Array, right: Array) -> Array:
    """Zero where either has no vector of its own. An imputed one would resemble its neighbours."""
    cosines = np.zeros(len(left), np.float32)
    own = np.maximum(left, right) < len(knowledge.vectors.codes)
    cosines[own] = knowledge.vectors.cosines(left[own], right[own])
    return cosines
