"""The bodies of the requests and answers about projects."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from whytopic.web import limits
from whytopic.web.schemas import (
    EXAMPLE_LABELS,
    About,
    ClassifierFields,
    Name,
    Names,
    ReadingFields,
    RequestBody,
    example,
)

Download = Literal[
    "results.csv",
    "results.xlsx",
    "label-columns.xlsx",
    "results.jsonl",
    "results.parquet",
    "model.whytopic",
    "report.html",
    "report-without-texts.html",
]
Row = Annotated[int, Field(ge=0)]
Ids = Annotated[list[int], Field(max_length=limits.TOPICS)]
Sentiment = Literal["positive", "negative", "neutral", "mixed"]

Standing = Literal["in force", "partly in force", "waiting", "set aside", "replaced", "undone"]

AXIS_FIELDS = {
    "time_column",
    "group_column",
    "checked_column",
    "day_first",
    "sentiment",
    "question",
}


class Parsing(RequestBody):
    name: str = Field(
        max_length=300, description="The file's name; its end tells the format.", examples=["a.csv"]
    )
    format: Name | None = Field(None, description="Where the name does not tell it.")
    sheet: Name | None = Field(None, description="A workbook's sheet, by name or number.")
    delimiter: Name | None = None
    encoding: Name | None = None
    header_row: int | None = Field(None, ge=0, le=10_000, description="From 1; 0 for none.")


class ColumnFields(RequestBody):
    text_columns: Names = Field([], description="By default, the one that plainly has the texts.")
    time_column: Name | None = None
    group_column: Name | None = None
    checked_column: Name | None = Field(
        default=None, description="True labels of a random sample of rows, to correct the shares."
    )
    day_first: bool | None = Field(default=None, description="How to read 03/04/2025.")
    sentiment: bool = Field(default=False, description="Count each topic's praise and complaints.")
    question: About | None = Field(
        default=None, description="What the texts answer. By default, their column's heading."
    )


class ToClassify(ClassifierFields, ColumnFields):
    model_config = example(labels=EXAMPLE_LABELS, text_columns=["text"])
    fit: bool = Field(True, description="Learn from the file's own texts first.")
    as_listed: bool = Field(
        False,
        description="A label that is listed by a former name gets it back, and leaves its merge. "
        "By default, renames and merges stay.",
    )


class ToDiscover(ReadingFields, ColumnFields):
    model_config = example(topics=5, text_columns=["text"])
    topics: int | None = Field(None, ge=1, le=limits.TOPICS, description="By default, it chooses.")


class ToChangeLevel(RequestBody):
    model_config = example(to="finer")
    to: Literal["broader", "finer"]


class Settings(ToClassify, ToDiscover):
    """All that a start was given, but for the labels."""


class ToAdd(RequestBody):
    model_config = example(name="RMA", description="return, refund")
    name: Name
    description: About | Names | None = None


class ToDescribeTopic(RequestBody):
    model_config = example(topic=0, description="rockets, satellites")
    topic: int = Field(description="Its id in the view.")
    description: About | Names | None


class ToRename(RequestBody):
    model_config = example(topic=0, name="Space travel")
    topic: int = Field(description="Its id in the view.")
    name: Name


class ToRenameProject(RequestBody):
    model_config = example(name="Survey, spring")
    name: Name


class ToMerge(RequestBody):
    model_config = example(topics=[0, 1])
    topics: Ids = Field(description="The first takes the others.")


class ToCorrect(RequestBody):
    model_config = example(rows={"0": [1], "7": [0, 2], "9": []})
    rows: dict[Row, Ids | None] = Field(
        max_length=limits.CORRECTIONS,
        description="The ids of the right topics for some rows, counted from 0. "
        "An empty list is none of them, and null leaves a row to the model again.",
    )
    text_columns: Names = Field([], description="Those of the texts; by default, the result's.")


class ToCorrectSentiment(RequestBody):
    model_config = example(row=0, topic=1, start=0, end=11, sentiment="negative")
    row: Row
    topic: int = Field(description="Its id in the view; -1 for a text that has none.")
    start: Row = Field(description="Of the mention, in characters, as in the view.")
    end: Row
    sentiment: Sentiment


class ToRefit(RequestBody):
    model_config = example()
    corrections: dict[Row, Name] = Field(
        {}, max_length=limits.CORRECTIONS, description="More corrections, by a topic's name."
    )
    anew: bool = Field(False, description="Fit anew. It gains more from many, and moves more.")


class ToQuestion(RequestBody):
    model_config = example(passed=[3])
    passed: list[Row] = Field([], max_length=limits.CORRECTIONS, description="Rows to leave out.")


class ToAsk(RequestBody):
    model_config = example(budget=200)
    budget: int = Field(200, ge=1, le=5000, description="The most texts to send.")


class Question(BaseModel):
    row: int
    text: str
    likely: list[int] = Field(description="The ids of up to nine labels, the likeliest first.")


class Questions(BaseModel):
    questions: list[Question]
    answers: int = Field(description="How many have been given.")
    accuracy: float | None = Field(default=None, description="The model's estimate, with them.")
    latest: int = Field(default=0, description="How many answers `gain` is about.")
    gain: float | None = Field(default=None, description="What the latest answers added to it.")
    is_enough: bool = Field(default=False, description="Whether that is next to nothing.")


class LanguageModelInUse(BaseModel):
    name: str
    url: str


class ToUndo(RequestBody):
    model_config = example()
    edit: int | None = Field(None, description="Its id among the `edits`; by default, the latest.")


class Preview(BaseModel):
    name: str
    rows: int
    columns: list[str]
    first_rows: list[list[str]]
    suggested: ColumnFields
    warnings: list[str] = Field(default=[], description="Doubts about how the file was read.")


class Job(BaseModel):
    state: Literal["running", "done", "failed"] = "running"
    stage: str = "Starting"
    share: float | None = Field(default=None, description="Of the stage, where that is known.")
    error: str | None = None
    warnings: list[str] = []
    moved: int | None = Field(default=None, description="How many texts a new fit moved.")
    refused: dict[int, str] = Field(default={}, description="By id, why it took edits back.")


class ListedLabel(BaseModel):
    id: int = Field(description="No edit or refit changes it, and no other label ever gets it.")
    name: str
    description: str = Field(description="All that is read for it, beside its name.")


class Setup(BaseModel):
    job: Literal["classify", "discover", "apply"]
    settings: Settings


class Draft(Setup):
    labels: list[ListedLabel]


class Started(Setup):
    levels: list[int] = Field(description="The numbers of topics that suit the texts.")
    level: int | None = Field(description="The one that is shown. Small topics come on top.")


class FileState(Preview):
    id: str
    job: Job | None = Field(description="The latest.")
    has_result: bool
    revision: int = Field(description="It changes with every edit.")
    waiting: list[int] = Field(description="The ids of the edits that wait for the job.")
    started: Started | None
    draft: Draft | None = Field(description="The latest start, if it has failed or not yet ended.")
    labels: list[ListedLabel]
    llm: LanguageModelInUse | None = Field(description="The one that `ask` sends texts to.")
    unlearned: int = Field(description="Corrections that wait for a refit.")
    set_aside: int = Field(description="Corrections whose label or columns are not in use now.")


class ListedEdit(BaseModel):
    id: int
    time: datetime
    kind: str
    summary: str
    rows: list[int] = Field(description="Those that it corrects.")
    columns: list[str] = Field(description="Those that the rows' texts were read from.")
    moved: int | None = Field(description="How many texts its fit moved.")
    is_undone: bool
    standing: Standing = Field(
        description="One that is set aside returns with its label or its columns."
    )


class LabelChange(BaseModel):
    id: int = Field(description="-1 stands for no label.")
    name: str | None
    gained: int
    lost: int


class MovedText(BaseModel):
    row: int
    text: str = Field(description="Its start.")
    before: list[int]
    after: list[int]


class Moves(BaseModel):
    edit: int
    summary: str
    moved: int = 0
    labels: list[LabelChange] = Field(default=[], description="All, by their net gain.")
    texts: list[MovedText] = Field(default=[], description=f"{limits.MOVED_TEXTS:,} at most.")


class Listed(BaseModel):
    id: str
    name: str
    changed: datetime
    rows: int | None = None
    edits: int | None = None
    bytes: int = Field(description="Its size on the disk.")
    problem: str | None = Field(default=None, description="Why it cannot be opened.")
