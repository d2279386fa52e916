"""The bodies of the requests and answers about uploaded files."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from whytopic.web import limits
from whytopic.web.schemas import (
    EXAMPLE_LABELS,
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
    "results.jsonl",
    "results.parquet",
    "model.whytopic",
    "report.html",
    "report-without-texts.html",
]


class Parsing(RequestBody):
    name: str = Field(
        max_length=300, description="The file's name; its end tells the format.", examples=["a.csv"]
    )
    sheet: Name | None = Field(None, description="A workbook's sheet, by name or number.")
    delimiter: Name | None = None
    encoding: Name | None = None
    header_row: int | None = Field(None, ge=0, le=10_000, description="From 1; 0 for none.")


class ColumnFields(RequestBody):
    text_columns: Names = Field([], description="By default, the one that plainly has the texts.")
    time_column: Name | None = None
    group_column: Name | None = None
    day_first: bool | None = Field(None, description="How to read 03/04/2025.")


class ToClassify(ClassifierFields, ColumnFields):
    model_config = example(labels=EXAMPLE_LABELS, text_columns=["text"])
    fit: bool = Field(True, description="Learn from the file's own texts first.")


class ToDiscover(ReadingFields, ColumnFields):
    model_config = example(topics=5, text_columns=["text"])
    topics: int | None = Field(None, ge=1, le=limits.TOPICS, description="By default, it chooses.")


class ToRename(RequestBody):
    model_config = example(topic=0, name="Space travel")
    topic: int = Field(description="Its id in the view.")
    name: Name


class ToMerge(RequestBody):
    model_config = example(topics=[0, 1])
    topics: list[int] = Field(max_length=limits.TOPICS, description="The first takes the others.")


class ToRefit(RequestBody):
    model_config = example(corrections={"0": "space"})
    corrections: dict[Annotated[int, Field(ge=0)], Name] = Field(
        max_length=limits.CORRECTIONS,
        description="The right name for some rows, counted from 0. Earlier corrections stay.",
    )


class Preview(BaseModel):
    name: str
    rows: int
    columns: list[str]
    first_rows: list[list[str]]
    suggested: ColumnFields


class Job(BaseModel):
    state: Literal["running", "done", "failed"] = "running"
    stage: str = "Starting"
    share: float | None = Field(default=None, description="Of the stage, where that is known.")
    error: str | None = None
    warnings: list[str] = []


class FileState(Preview):
    id: str
    job: Job | None = Field(description="The latest.")
    has_result: bool
