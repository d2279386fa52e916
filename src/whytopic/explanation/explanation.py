"""Explanations: a score as contributions, shown as sentences, a subgraph or highlights."""

from bisect import bisect_left
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from whytopic import notebook
from whytopic.knowledge.graph import Edge

Link = Literal["label", "path", "similar", "learned", "weak", "unavailable"]

_WITHOUT_A_PATH: dict[Link, str] = {
    "label": "is among the words for [{label}]",
    "similar": "is similar in meaning to [{label}]",
    "learned": "goes with [{label}] in the texts that the model learned from",
    "weak": "leans slightly towards [{label}] in meaning",
    "unavailable": "counts for [{label}]",
}


@dataclass(frozen=True)
class Evidence:
    """One concept of the text, and what it added to the score.

    Attributes:
        term: A word's base form, or a phrase.
        spans: Where it stands, in characters: `text[start:end]`.
        contribution: What it added to the score.
        path: Edges from the term to the label; empty unless `link` is "path".
        link: What ties the term to the label.
        guess: The text's own spelling, where the term is a guess at a typo.
    """

    term: str
    spans: list[tuple[int, int]]
    contribution: float
    path: list[Edge]
    link: Link
    guess: str | None = None

    def sentence(self, label: str) -> str:
        """How the term is tied to a label of this name, in words."""
        if self.contribution < 0:
            sentence = f"[{self.term}] counts against [{label}]."
        elif self.path:
            sentence = "; ".join(map(str, self.path)) + "."
        else:
            sentence = f"[{self.term}] {_WITHOUT_A_PATH[self.link].format(label=label)}."
        return f'{sentence} (A guess for "{self.guess}".)' if self.guess else sentence


class Highlight(NamedTuple):
    """A segment of the text. Those between the evidence have no term."""

    text: str
    term: str | None
    contribution: float


class Subgraph(NamedTuple):
    """Terms, and the edges of the pack that join them."""

    nodes: list[str]
    edges: list[Edge]


@dataclass(frozen=True, repr=False)
class Explanation:
    """`score` is `baseline` plus the contributions of all the evidence, which is strongest first.

    `confidence` is the same score on the scale of `predict_proba`. `label` is None where no label
    applies, and `topic` is the id of a discovered topic.
    """

    text: str
    label: str | None
    score: float
    baseline: float
    confidence: float
    evidence: list[Evidence]
    note: str | None = None
    topic: int | None = None

    def strongest(self, n: int | None = 5) -> list[Evidence]:
        """The evidence in favour."""
        return [evidence for evidence in self.evidence[:n] if evidence.contribution > 0]

    def sentences(self, n: int | None = 5) -> list[str]:
        """A sentence for each of the `n` strongest terms in favour."""
        return [evidence.sentence(self.subject) for evidence in self.strongest(n)]

    def subgraph(self, n: int | None = 10) -> Subgraph:
        """The strongest terms, and the edges that join them to the label."""
        strongest = self.strongest(n)
        edges = {(e.start, e.relation, e.end): e for evidence in strongest for e in evidence.path}
        nodes = [evidence.term for evidence in strongest]
        nodes += [node for edge in edges.values() for node in (edge.start, edge.end)]
        return Subgraph(list(dict.fromkeys(nodes)), list(edges.values()))

    def highlights(self) -> list[Highlight]:
        """The whole text, in segments that join up to it again.

        Where a bigram overlaps a word, the segment has the sum, and the stronger one's term.
        """
        spans = [(span, evidence) for evidence in self.evidence for span in evidence.spans]
        cuts = sorted({0, len(self.text), *(cut for span, _ in spans for cut in span)})
        covering: list[list[Evidence]] = [[] for _ in cuts[1:]]
        for (start, end), evidence in spans:
            for segment in range(bisect_left(cuts, start), bisect_left(cuts, end)):
                covering[segment].append(evidence)
        return [
            Highlight(
                self.text[start:end],
                items[0].term if items else None,
                sum(e.contribution for e in items),
            )
            for (start, end), items in zip(pairwise(cuts), covering, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        """Every field, as data that `json` can write."""
        return asdict(self)

    @property
    def headline(self) -> str:
        """The label with its confidence and score, in one line."""
        if not self.evidence and not self.baseline:
            return f"{self.label or 'No topic'}: the text has no word that counts."
        name = self.label or "None of the labels"
        return f"{name} (confidence {self.confidence:.0%}, score {self.score:.3g})"

    @property
    def subject(self) -> str:
        """What the sentences call the label."""
        return self.label or "something else"

    def __str__(self) -> str:
        strongest = self.strongest(7)
        lines = [f"  {e.contribution:+.3g}  {e.sentence(self.subject)}" for e in strongest]
        if self.evidence:
            rest = self.score - sum(evidence.contribution for evidence in strongest)
            if abs(rest) > 1e-9:
                lines.append(f"  {rest:+.3g}  the baseline and the other terms")
        return "\n".join([self.headline, *lines, *filter(None, [self.note])])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return notebook.explanation_html(self)
