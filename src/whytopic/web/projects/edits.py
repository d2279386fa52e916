"""The entries of a project's log. Their fields are part of the project format.

They name a label by its id, which no other label of the project ever gets, and a text by its row.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from whytopic.web.projects.schemas import Settings


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Part(_Frozen):
    """A label as a fit reads it. Renames and merges are applied to the fit's result."""

    id: int
    name: str
    description: tuple[str, ...] = ()
    parent: str | None = None


class Start(_Frozen):
    """New settings and labels. Earlier edits hold for the labels that keep their ids."""

    kind: Literal["start"] = "start"
    job: Literal["classify", "discover", "apply"]
    noun: str = "label"
    settings: Settings
    model: str | None = None  # the stored model that was discovered or given
    parts: tuple[Part, ...]  # in the order of that model's topics
    kept: tuple[Part, ...] = ()  # the user's labels that it lacks
    restored: dict[int, str] = {}  # labels that get a former name back, and leave their merges
    levels: tuple[int, ...] = ()  # the numbers of topics that suit the texts
    level: int | None = None  # the one of them that the model has


class Add(_Frozen):
    kind: Literal["add"] = "add"
    part: Part


class Describe(_Frozen):
    kind: Literal["describe"] = "describe"
    label: int
    description: tuple[str, ...]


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


class Refit(_Frozen):
    kind: Literal["refit"] = "refit"


class Undo(_Frozen):
    kind: Literal["undo"] = "undo"
    entry: int
    is_undone: bool = True  # false brings the entry back


Edit = Start | Add | Describe | Rename | Merge | Correct | Refit | Undo


class Entry(_Frozen):
    id: int
    time: str
    edit: Annotated[Edit, Field(discriminator="kind")]
    summary: str
    status: Literal["pending", "done", "withdrawn"]  # pending until its fit ends or fails
    moved: int | None  # how many texts its fit moved
