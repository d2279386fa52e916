"""Labellers: whatever answers a fit's questions, and the rounds in which it is asked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import TypeAlias

from whytopic import progress
from whytopic.classify.interview import Interview, Progress
from whytopic.classify.method import Task
from whytopic.errors import InputError, Option, warn
from whytopic.parallel import slices
from whytopic.results.cells import NONE_OF_THESE, Cell, Ids, read_answers
from whytopic.results.codebook import Codebook
from whytopic.results.known import MODEL, USER

_ROUND = 20  # questions; later rounds grow, since each answer then changes less
_GROWTH = 8


class Choices(list[str]):
    """The label names that a labeller chooses from: a list, with what else it may want to know.

    Attributes:
        descriptions: The words that describe each label, by name, for those that have any.
        multi_label: Whether a text may have several.
        allows_none: Whether it may have none.
    """

    def __init__(self, task: Task) -> None:
        super().__init__(label.name for label in task.labels)
        self.descriptions = {x.name: ", ".join(x.about) for x in task.labels if x.about}
        self.multi_label = task.multi_label
        self.allows_none = task.multi_label or task.topic_count > len(task.labels)


Labeller: TypeAlias = Callable[[list[str], Choices], Iterable[Cell]]
"""Gives an answer for each text, as in `y`. One that may be wrong has `fallible = True`.

A slow one may have a `batch_size`: progress is reported after so many texts.
"""


@dataclass
class Asked:
    """What a labeller has said, and what came of it.

    Attributes:
        by: Its name in `decided_by`: "user", unless it is fallible.
        answers: The label ids for each row that it was asked about, in order; None for no answer.
        learned: The rows whose answers were learned. A fallible labeller's others were overruled.
        curve: The estimated accuracy before the first round, and after each.
    """

    by: str
    answers: dict[int, Ids | None] = field(default_factory=dict)
    learned: list[int] = field(default_factory=list)
    curve: list[Progress] = field(default_factory=list)

    @classmethod
    def of(cls, labeller: Labeller, budget: int) -> "Asked":
        if not callable(labeller):
            raise InputError(Option("labeller"), " must be a function of the texts and the labels.")
        if not isinstance(budget, Integral) or budget < 0:
            raise InputError(Option("budget"), f" is a number of texts, not {budget!r}.")
        if not getattr(labeller, "fallible", False):
            return cls(USER)
        name = str(getattr(labeller, "name", None) or "labeller")
        return cls(f"labeller {name}" if name in (USER, MODEL) else name)

    def run(
        self,
        labeller: Labeller,
        budget: int,
        interview: Interview,
        texts: list[str],
        sure: Mapping[int, Ids],
        codebook: Codebook,
    ) -> dict[int, Ids]:
        """Ask in rounds, and give the answers to learn from. A larger budget starts the same."""
        given: dict[int, Ids] = {}
        while True:
            self.curve.append(interview.progress())
            done = len(self.answers)
            size = min(max(_ROUND, done // _GROWTH), budget - done)
            if not (rows := interview.questions(size, self.answers)):
                break
            stage = f"Asking, with about {self.curve[-1].accuracy:.0%} right so far"
            for some in slices(len(rows), getattr(labeller, "batch_size", len(rows))):
                progress.report(stage, len(self.answers), budget)
                replies = labeller([texts[row] for row in rows[some]], Choices(interview.task))
                answers = self._read(replies, rows[some], codebook)
                self.answers |= zip(rows[some], answers, strict=True)
            given = {row: ids for row, ids in self.answers.items() if ids is not None}
            if self.by == USER:
                interview.learn({**sure, **given})
            else:
                interview.learn(sure, given)
            self.learned = list(given if self.by == USER else interview.believed)
        if self.by != USER and self.answers and not self.learned:
            warn(
                f"The {len(given):,} usable answers of {self.by} agree with neither the texts nor "
                "the labels, so none was learned. Describe the labels, or try a stronger model."
            )
        return {row: given[row] for row in self.learned}

    def _read(self, replies: Iterable[Cell], rows: list[int], book: Codebook) -> list[Ids | None]:
        """A fallible labeller's unusable answer is no answer, and a person's is an error."""
        if replies is None or isinstance(replies, str):
            raise InputError("The labeller must return a list, with an answer for each text.")
        cells = replies if hasattr(replies, "shape") else list(replies)

        def name_row(at: int) -> str:
            return f"The labeller's answer for row {rows[at]}"

        is_sure = self.by == USER
        read = read_answers(cells, book, len(rows), name_row=name_row, skip_others=not is_sure)
        if is_sure:
            return read.topics
        most = len(book) if book.multi_label else 1
        return [
            None if ids is None or len(ids) > most or not (ids or _is_none(cell)) else ids
            for cell, ids in zip(cells, read.topics, strict=True)
        ]


def _is_none(cell: Cell) -> bool:
    """Whether a cell with none of our labels says so, and does not name some other."""
    if isinstance(cell, str):
        return cell.strip().casefold() in NONE_OF_THESE
    return isinstance(cell, Iterable) and not any(cell)
