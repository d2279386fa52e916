"""A scorer, with what it takes to judge and to explain its scores."""

from dataclasses import dataclass, field, replace

from whytopic.knowledge.pack import PackInfo
from whytopic.scoring.confidence import Confidence
from whytopic.scoring.scorer import Scorer
from whytopic.stored import stored


@stored("model")
@dataclass(frozen=True, eq=False, repr=False)
class Model:
    scorer: Scorer
    confidence: Confidence
    goals: list[list[int]]  # for each topic, the concepts that its paths lead to
    pack: PackInfo  # the pack whose concept numbers these are
    learned: bool  # whether a corpus had a say in the weights
    senses: list[list[str]] = field(default_factory=list)  # of each label's ambiguous words

    def compacted(self) -> "Model":
        """The same model, as small as it can be for saving or sending."""
        return replace(self, scorer=replace(self.scorer, table=self.scorer.table.compacted()))
