"""A user's own edges as a graph source."""

from dataclasses import dataclass

from whytopic.knowledge.build.draft import Draft
from whytopic.knowledge.pack import Credit
from whytopic.knowledge.triples import Triple


@dataclass(frozen=True)
class EdgeTable:
    name: str
    triples: list[Triple]

    @property
    def credit(self) -> Credit:
        return Credit(self.name, "its owner's terms", "Edges from the user's own table.")

    def read(self, draft: Draft) -> None:
        for start, relation, end in self.triples:
            draft.link(draft.term(start), relation, draft.term(end))
