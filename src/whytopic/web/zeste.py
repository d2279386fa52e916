"""The three endpoints of ZeSTE's server, in its own shapes, so that its clients work unchanged."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from whytopic import Knowledge, Label, TopicClassifier, ZeSTE
from whytopic.errors import InputError
from whytopic.explanation.evidence import Evidence
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import IGNORED, SILENT
from whytopic.web import limits
from whytopic.web.models import Served
from whytopic.web.schemas import EXAMPLE_LABELS, EXAMPLE_TEXT, LabelList, Name, Names, Text, example

router = APIRouter(prefix="/api", tags=["ZeSTE"])

# ZeSTE names each direction of an edge, with these spellings. Here either one switches off both.
_REVERSED = {
    "actson": "ReceivesAction",
    "created": "CreatedBy",
    "derives": "DerivedFrom",
    "doableby": "CapableOf",
    "etymologicallyderiving": "EtymologicallyDerivedFrom",
    "incontextof": "HasContext",
    "iscausedby": "Causes",
    "isdefinionof": "DefinedAs",
    "isfirstsubevent": "HasFirstSubevent",
    "isimpossiblefor": "NotCapableOf",
    "islastsubeventof": "HasLastSubevent",
    "ismatterof": "MadeOf",
    "ispartof": "HasA",
    "isprequisite": "HasPrerequisite",
    "ispropertyof": "HasProperty",
    "issubeventfor": "HasSubevent",
    "locatedat": "AtLocation",
    "motivates": "MotivatedByGoal",
    "notdesiredby": "NotDesires",
    "notpropertyof": "NotHasProperty",
    "ofmanner": "MannerOf",
    "originalformof": "FormOf",
    "requires": "Entails",
    "symbolizedby": "SymbolOf",
    "type": "InstanceOf",
    "uses": "UsedFor",
}


class ToPredict(BaseModel):
    model_config = example(text=EXAMPLE_TEXT, labels=EXAMPLE_LABELS, language="en", explain=True)
    text: Text | None = None
    uri: str | None = Field(
        None, max_length=2000, description="An article to read instead. Needs --allow-fetch."
    )
    labels: LabelList = Field(description='A label may join words with "-".')
    language: Name | None = Field(None, description="Picks an installed pack.")
    disallowed_rels: Names = Field([], description="Relations that are switched off.")
    explain: bool = Field(False, description="Fill in each label's terms.")
    highlights: bool = Field(False, description="Give each token's weight for each label.")


class Term(BaseModel):
    paths: list[list[str]] = Field(description="Edges as [start, relation, end].")
    score: float


class LabelResult(BaseModel):
    label: str
    score: float = Field(description="The labels' scores sum to 1, or are all 0.")
    terms: list[Term]
    highlights: list[tuple[str, str]] | None = Field(None, description='"-1" is no weight.')


class Prediction(BaseModel):
    text: str
    labels: list[str]
    results: list[LabelResult] = Field(description="Best first.")


@router.get("/status")
async def status() -> Literal["OK"]:
    """Say that the server is up."""
    return "OK"


@router.get("/autocomplete")
def autocomplete(
    models: Served,
    q: Annotated[Name, Query(description="The start of a term.", examples=["spa"])] = "",
    hl: Annotated[Name | None, Query(description="A language, which picks a pack.")] = None,
    knowledge: Annotated[Name | None, Query(description="A pack, instead of a language.")] = None,
) -> list[list[str]]:
    """Suggest up to seven labels."""
    pack = models.pack(knowledge) if knowledge else models.pack_for(hl or None)
    return [[term] for term in pack.complete(q)] if q.strip() else []


@router.post("/predict", response_model_exclude_none=True)
async def predict(body: ToPredict, models: Served, request: Request) -> Prediction:
    """Score a text as ZeSTE's server does. /api/classify is more accurate."""
    text = body.text
    if body.uri:
        if request.app.state.fetcher is None:
            raise HTTPException(403, "Fetching is off. Send `text`, or serve with --allow-fetch.")
        text = await request.app.state.fetcher.article(body.uri)
    if text is None:
        raise InputError("Give a `text`.")
    return await run_in_threadpool(lambda: _predict(text, body, models.pack_for(body.language)))


def _predict(text: str, body: ToPredict, knowledge: Knowledge) -> Prediction:
    is_detailed = body.explain or body.highlights
    if is_detailed and len(text) * len(body.labels) > limits.ZESTE_CHARACTERS:
        raise InputError("That is too much to explain. Send a shorter text or fewer labels.")
    without = {_REVERSED.get(name, name) for name in body.disallowed_rels if name}
    method = ZeSTE(
        without=tuple(sorted(without)), normalise="none", negative_weights=False, expand_all=True
    )
    labels = [_label(name, knowledge) for name in dict.fromkeys(body.labels)]
    classifier = TopicClassifier(labels, method=method, knowledge=knowledge)
    [shares] = classifier.model.calibrator(classifier.model.scorer.scores([text]).raw)
    tokens = _tokens(classifier, text) if body.highlights else []
    results = []
    for label, share in zip(classifier.classes_, shares, strict=True):
        evidence = classifier.explain(text, label).strongest(None) if is_detailed else []
        result: dict[str, Any] = {"label": label, "score": share, "terms": []}
        if body.explain:
            terms = (_term(item, label) for item in evidence)
            result["terms"] = sorted(terms, key=lambda term: -term.score)
        if body.highlights:
            weights = {item.term: f"{_weight(item):.8f}" for item in evidence}
            result["highlights"] = [(_node(token), weights.get(token, "-1")) for token in tokens]
        results.append(LabelResult(**result))
    results.sort(key=lambda result: -result.score)
    return Prediction(text=text, labels=body.labels, results=results)


def _label(name: str, knowledge: Knowledge) -> Label:
    """A dash joins two words in "science-technology", but not in "e-commerce"."""
    return Label(name, (name,) if name in knowledge else tuple(name.split("-")))


def _tokens(classifier: TopicClassifier, text: str) -> list[str]:
    """The text's words in their base forms, without stop words."""
    tokenizer = classifier.model.scorer.tokenizer
    return [
        text[start:end].lower() if concept == MISSING else tokenizer.lexicon.terms[concept]
        for concept, start, end, _ in tokenizer.mentions(text)
        if concept == MISSING or tokenizer.lexicon.roles[concept] not in (SILENT, IGNORED)
    ]


def _term(evidence: Evidence, label: str) -> Term:
    paths = [[_node(edge.origin), edge.phrase, _node(edge.destination)] for edge in evidence.path]
    return Term(paths=paths or [[label, "label"]], score=_weight(evidence))


def _weight(evidence: Evidence) -> float:
    return evidence.contribution / len(evidence.spans)


def _node(term: str) -> str:
    return term.replace(" ", "_")
