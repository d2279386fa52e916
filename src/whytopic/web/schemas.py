"""The bodies of the API's requests and answers."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from whytopic.errors import Option, worded
from whytopic.explanation.evidence import Closest, Link, Usage
from whytopic.web import limits

_FIELDS = {"text_column": "text_columns", "n_topics": "topics"}  # those not named as in Python


def for_clients(message: object) -> str:
    """The text of an error or a warning, with its options as the fields of a request."""

    def as_field(option: Option) -> str:
        value = "" if option.value is None else f"={json.dumps(option.value, ensure_ascii=False)}"
        return f"`{_FIELDS.get(option.name, option.name)}{value}`"

    return worded(message, as_field, lambda step: f"ask whoever runs this server to {step.effect}")


def _well_formed(value: Any) -> Any:
    """Replace lone surrogates, which JavaScript's `slice` leaves of an emoji."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


_WellFormed = BeforeValidator(_well_formed)
Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS), _WellFormed]
Name = Annotated[str, Field(max_length=limits.LABEL_CHARACTERS), _WellFormed]
Names = Annotated[list[Name], Field(max_length=limits.WORDS)]
About = Annotated[str, Field(max_length=limits.DESCRIPTION_CHARACTERS), _WellFormed]
LabelList = Annotated[list[Name], Field(max_length=limits.LABELS)]
LabelMap = Annotated[dict[Name, About | Names | None], Field(max_length=limits.LABELS)]

EXAMPLE_TEXT = "The probe entered orbit around an asteroid."
EXAMPLE_LABELS = ["space", "sport", "politics"]


def example(**values: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [values]})


class RequestBody(BaseModel):
    """The base of request bodies. A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class ReadingFields(RequestBody):
    knowledge: Name | None = Field(None, description="An installed pack, from /api/packs.")
    ignore: Names = Field([], description="Words and phrases that never count.")
    email: bool = Field(False, description="Read only the subject and the writer's own words.")


class ClassifierFields(ReadingFields):
    labels: LabelList | LabelMap | None = Field(
        None,
        description="Names, or a map from each name to words that describe it. "
        "Leave it out to use the server's saved model.",
    )
    method: Literal["semantic", "zeste"] = "semantic"
    without: Names = Field([], description="Relations that are switched off.")
    allow_other: bool = Field(False, description="Give no label to a text about something else.")
    multi_label: bool = Field(False, description="Judge each label on its own.")
    min_score: float | None = Field(None, ge=0, le=1, description="Give no label below this.")


class Ranked(ClassifierFields):
    top: int = Field(3, ge=1, le=limits.RANKS, description="How many places to rank.")


class OneText(Ranked):
    model_config = example(text=EXAMPLE_TEXT, labels=EXAMPLE_LABELS)
    text: Text


class ManyTexts(Ranked):
    model_config = example(texts=[EXAMPLE_TEXT, "She scored twice."], labels=EXAMPLE_LABELS)
    texts: list[Text | None] = Field(max_length=limits.BATCH_TEXTS)


class ToDivide(ClassifierFields):
    model_config = example(texts=[EXAMPLE_TEXT], labels=EXAMPLE_LABELS)
    texts: list[Text | None] = Field(max_length=limits.BATCH_TEXTS)


class ToExplain(OneText):
    label: Name | None = Field(None, description="Explain this label, not the best one.")
    against: Name | None = Field(None, description="Give the words that part it from this label.")


class ToDescribe(ClassifierFields):
    model_config = example(label="space", labels=EXAMPLE_LABELS)
    label: Name


class Problem(BaseModel):
    error: str = Field(description="The cause and the remedy, in one line.")


class RankedLabel(BaseModel):
    label: str
    score: float = Field(description="A probability.")
    topic: int | None = Field(default=None, description="The id of a discovered topic.")


class TextResult(BaseModel):
    label: str | None = Field(description="Null where no label applies.")
    score: float | None = Field(description="The label's probability.")
    topic: int | None = Field(description="The id of a discovered topic.")
    labels: list[str] = Field(description="Every label that applies; several with multi_label.")
    ranking: list[RankedLabel] = Field(description="Best first, whether or not they apply.")
    skipped: str | None = Field(
        description='Why the text was not read, such as "blank", "non-answer" or "in French".'
    )
    decided_by: str = Field(description='"user" for an example of a saved model, or else "model".')


class SingleResponse(TextResult):
    warning: str | None = None


class BatchResponse(BaseModel):
    results: list[TextResult] = Field(description="One for each text, in order.")
    counts: dict[str, int] = Field(description="How many of the texts have each label.")
    skipped: dict[str, int] = Field(description="How many were not read, by reason.")
    warning: str | None = None


class LabelledPassage(BaseModel):
    start: int = Field(description="In Unicode code points.")
    end: int
    labels: list[str] = Field(description="Those that apply to it, best first.")


class Breakdown(BaseModel):
    shares: dict[str, float] = Field(description="Of the text, for each label that has any.")
    passages: list[LabelledPassage] = Field(description="A short text is one passage.")


class SharesResponse(BaseModel):
    results: list[Breakdown] = Field(description="One for each text, in order.")
    warning: str | None = None


class Step(BaseModel):
    """An edge of the pack (start, relation, end), and how a path reads it."""

    model_config = ConfigDict(from_attributes=True)
    start: str
    relation: str
    end: str
    origin: str
    phrase: str
    destination: str
    quote: str | None = Field(None, description="The piece of a definition that is the link.")


class Reason(BaseModel):
    term: str
    spans: list[tuple[int, int]] = Field(description="In Unicode code points, end excluded.")
    contribution: float
    link: Link = Field(description="How the term is tied to the label.")
    path: list[Step] = Field(description="From the term to the label; may be empty.")
    sentence: str
    closest: Closest | None = Field(None, description="The word that it is close to in meaning.")
    usage: Usage | None = Field(None, description="How the texts of the fit used it.")
    about: str | None = Field(None, description="In a comparison, the label that it speaks of.")
    minor: bool = Field(False, description="It is only a few percent of the evidence.")


class Why(BaseModel):
    text: str
    label: str | None
    topic: int | None = Field(description="The id of a discovered topic.")
    confidence: float = Field(description="The score as a probability.")
    score: float = Field(description="The baseline plus every contribution.")
    baseline: float
    evidence: list[Reason] = Field(description="Strongest first.")
    note: str | None
    nearest: str | None = Field(None, description="The label explained, where none applies.")
    against: str | None = Field(None, description="The label whose score is subtracted.")
    passages: list[tuple[int, int]] = Field(
        [], description="The start and end of those that a long text's score comes from."
    )
    breakdown: Breakdown | None = Field(description="Null for a text of one passage.")


class RankedWhy(Why):
    ranking: list[RankedLabel]
    warning: str | None = None


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class PackSummary(BaseModel):
    name: str
    language: str
    relations: dict[str, str] = Field(description="Each relation in the pack, and how it reads.")
    backward: dict[str, str] = Field(description="How each reads where a path goes against it.")
    credits: list[str]


class SavedModel(BaseModel):
    kind: Literal["TopicClassifier", "TopicModel"]
    labels: list[str]
    pack: str
    fitted: bool
