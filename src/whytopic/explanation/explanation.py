"""Explanations: a score as contributions, shown as sentences, a subgraph or highlights."""

from bisect import bisect_left
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from textwrap import shorten
from typing import Any, NamedTuple

from whytopic import notebook
from whytopic.explanation.evidence import Evidence
from whytopic.knowledge.graph import Edge
from whytopic.text.passages import Passage

_PRINTED = 7
_QUOTED = 70  # characters of a passage
_LISTED = 6  # minor terms, by name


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
    applies; the evidence is then that for the `nearest` label, if one is named. `topic` is the id
    of a discovered topic. With `against`, the score, baseline and contributions are the label's
    less that other label's. A long text may score as its best `passages` do.
    """

    text: str
    label: str | None
    score: float
    baseline: float
    confidence: float
    evidence: list[Evidence]
    note: str | None = None
    topic: int | None = None
    nearest: str | None = None
    against: str | None = None
    passages: list[Passage] = field(default_factory=list)

    def strongest(self, n: int | None = 5) -> list[Evidence]:
        """The evidence in favour."""
        return [evidence for evidence in self.evidence[:n] if evidence.contribution > 0]

    def sentences(self, n: int | None = 5) -> list[str]:
        """A sentence for each of the `n` strongest terms in favour, but for minor ones."""
        return [item.sentence(self.subject) for item in self.strongest(n) if not item.minor]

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
        if self.against is not None:
            side = "ahead" if self.score >= 0 else "behind"
            return f"{self.subject} against {self.against}: {side} by {abs(self.score):.3g}"
        if self.label is None and not (self.evidence or self.baseline):
            return "No topic." if self.note else "No topic: the text has no word that counts."
        if self.nearest:
            return f"None of the labels; the nearest is {self.nearest} {self._figures}"
        return f"{self.label or 'None of the labels'} {self._figures}"

    @property
    def subject(self) -> str:
        """What the sentences call the label."""
        return self.label or self.nearest or "none of the labels"

    def lines(self) -> list[tuple[float, str]]:
        """The score as it prints: amounts that add up to it, each with its reason."""
        shown = [item for item in self.strongest(_PRINTED) if not item.minor]
        others = [item for item in self.evidence[len(shown) :] if item.contribution > 0]
        opposed = [item for item in self.evidence[::-1] if item.contribution < 0]
        lines = [(item.contribution, item.sentence(self.subject)) for item in shown]
        lines += _summed(others, "Lesser terms")
        if self.against is not None:
            shown = [item for item in opposed[:_PRINTED] if not item.minor]
            lines += [(item.contribution, item.sentence(self.subject)) for item in shown]
            lines += _summed(opposed[len(shown) :], f"Lesser terms for [{self.against}]")
        else:
            lines += _summed(opposed, "Against")
        is_shown = self.evidence and abs(self.baseline) > 1e-9
        return [*lines, (self.baseline, "The baseline.")] if is_shown else lines

    @property
    def _figures(self) -> str:
        return f"(confidence {self.confidence:.0%}, score {self.score:.3g})"

    def __str__(self) -> str:
        lines = [f"  {amount:+.3g}  {reason}" for amount, reason in self.lines()]
        lines += [
            f"  From characters {start:,} to {end:,}: {shorten(self.text[start:end], _QUOTED)}"
            for start, end in self.passages[:_PRINTED]
        ]
        return "\n".join([self.headline, *lines, *filter(None, [self.note])])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        segments = [(segment.text, segment.contribution) for segment in self.highlights()]
        strongest = max((abs(item.contribution) for item in self.evidence), default=1)
        return notebook.explanation_html(
            self.headline, segments, strongest, self.lines(), self.note
        )


def _summed(evidence: list[Evidence], title: str) -> list[tuple[float, str]]:
    terms = ", ".join(item.term for item in evidence[:_LISTED])
    more = f" and {len(evidence) - _LISTED} more" * (len(evidence) > _LISTED)
    total = sum(item.contribution for item in evidence)
    return [(total, f"{title}: {terms}{more}.")] if evidence else []
