"""The entries of a project's log. Their fields are part of the project format.

An edit names only what lasts, so that it means the same whatever comes before it: a label by its
id, which no other label of the project ever gets, and a text by its columns and its row.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from whytopic.web.projects.schemas import Sentiment, Settings


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Part(_Frozen):
    """A label as a fit reads it. Renames and merges are applied to the fit's result."""

    id: int
    name: str
    description: tuple[str, ...] = ()
    parent: str | None = None


class Describe(_Frozen):
    kind: Literal["describe"] = "describe"
    label: int
    description: tuple[str, ...]
    name: str | None = None  # what the label was called, which a fit reads too
    covers: tuple[int, ...] = ()  # merged parts that these words stand for, while the merge holds


class Listing(_Frozen):
    """An edit that puts labels to use. Earlier edits hold for those that have had their ids."""

    restored: dict[int, str] = {}  # labels that get a former name back, and leave their merges
    described: tuple[Describe, ...] = ()
    undescribed: tuple[int, ...] = ()  # labels that go back to their own words

    @property
    def listed(self) -> tuple[Part, ...]:
        raise NotImplementedError


class Start(Listing):
    """New settings and labels."""

    kind: Literal["start"] = "start"
    job: Literal["classify", "discover", "apply"]
    noun: str = "label"
    settings: Settings
    model: str | None = None  # the stored model that was discovered or given
    parts: tuple[Part, ...]  # in the order of that model's topics
    kept: tuple[Part, ...] = ()  # the user's labels that it lacks
    # The corrections that it learns from: all, those of the last refit, or none.
    learns: Literal["all", "refitted", "none"] = "all"
    levels: tuple[int, ...] = ()  # the numbers of topics that suit the texts
    level: int | None = None  # the one of them that the model has

    @property
    def listed(self) -> tuple[Part, ...]:
        return *self.parts, *self.kept


class Add(Listing):
    kind: Literal["add"] = "add"
    part: Part
    merged: tuple[Part, ...] = ()  # the other parts of a label that returns

    @property
    def listed(self) -> tuple[Part, ...]:
        return self.part, *self.merged


class Request(_Frozen):
    """A start whose topics a job has yet to find. It then logs the `Start`."""

    kind: Literal["request"] = "request"
    job: Literal["discover", "apply"]
    settings: Settings
    model: str | None = None  # the stored model to apply, or whose level to change
    level: int | None = None


class Rename(_Frozen):
    kind: Literal["rename"] = "rename"
    label: int
    name: str


class Merge(_Frozen):
    kind: Literal["merge"] = "merge"
    labels: tuple[int, ...]  # the first takes the others


class Correct(_Frozen):
    kind: Literal["correct"] = "correct"
    rows: dict[int, tuple[int, ...] | None]  # None leaves a text to the model again
    columns: tuple[str, ...]  # that the texts were read from
    copy_of: dict[int, int] = {}  # the first row with the same text, where that is another

    def text_of(self, row: int) -> tuple[tuple[str, ...], int]:
        """A key that a row shares with its copies."""
        return self.columns, self.copy_of.get(row, row)


class Check(_Frozen):
    """The true labels of rows that were drawn at random. They are counted, and never learned."""

    kind: Literal["check"] = "check"
    rows: dict[int, tuple[int, ...] | None]  # None takes a row out of the sample
    columns: tuple[str, ...]


class Hear(_Frozen):
    """The answers of a fallible labeller that were believed. They replace any earlier ones."""

    kind: Literal["hear"] = "hear"
    by: str
    rows: dict[int, tuple[int, ...]]
    columns: tuple[str, ...]


class CorrectSentiment(_Frozen):
    """It holds for the mentions of a label that overlap the span."""

    kind: Literal["sentiment"] = "sentiment"
    row: int
    columns: tuple[str, ...]  # in the order in which they were joined
    label: int  # -1 for a text with none
    span: tuple[int, int]
    sentiment: Sentiment

    @property
    def mention(self) -> tuple[object, ...]:
        return self.columns, self.row, self.label, self.span


class Refit(_Frozen):
    kind: Literal["refit"] = "refit"
    is_anew: bool = False  # it fits the labels again, as every refit of format 1 did


class Undo(_Frozen):
    kind: Literal["undo"] = "undo"
    entry: int
    is_undone: bool = True  # false brings the entry back


Edit = (
    Start
    | Request
    | Add
    | Describe
    | Rename
    | Merge
    | Correct
    | Check
    | Hear
    | CorrectSentiment
    | Refit
    | Undo
)
Status = Literal["pending", "done", "withdrawn"]  # pending until its job ends or fails


class Entry(_Frozen):
    id: int
    time: str
    edit: Annotated[Edit, Field(discriminator="kind")]
    summary: str
    status: Status
    moved: int | None  # how many texts its fit moved
