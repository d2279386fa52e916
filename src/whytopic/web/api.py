"""The REST endpoints that classify and explain texts."""

from collections import Counter

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from whytopic import __version__
from whytopic.classify.description import Description
from whytopic.loading import Estimator
from whytopic.text.languages import unread_message
from whytopic.web import schemas
from whytopic.web.answers import answers, breakdowns, explained
from whytopic.web.models import Models, Served, summary

router = APIRouter(prefix="/api", tags=["Classify and explain"])

_SHORT = 10_000  # characters; handing such a text to a thread costs more than scoring it


@router.post("/classify")
async def classify(body: schemas.OneText, models: Served) -> schemas.SingleResponse:
    """Give one text its label."""
    if len(body.text) <= _SHORT and models.is_ready(body):
        return _classify(body, models)
    return await run_in_threadpool(_classify, body, models)


def _classify(body: schemas.OneText, models: Models) -> schemas.SingleResponse:
    model = models.for_request(body)
    [answer] = answers(model, [body.text], body.top)
    return schemas.SingleResponse(**vars(answer), warning=_warning(model, [body.text]))


@router.post("/classify/batch")
def classify_batch(body: schemas.ManyTexts, models: Served) -> schemas.BatchResponse:
    """Give many texts their labels."""
    model, texts = models.for_request(body), [text or "" for text in body.texts]
    results = answers(model, texts, body.top)
    return schemas.BatchResponse(
        results=results,
        counts=Counter(label for result in results for label in result.labels),
        skipped=Counter(result.skipped for result in results if result.skipped),
        warning=_warning(model, texts),
    )


@router.post("/shares")
def shares(body: schemas.ToDivide, models: Served) -> schemas.SharesResponse:
    """Cut long texts into passages, and give the part of each text that is about each label."""
    model, texts = models.for_request(body), [text or "" for text in body.texts]
    return schemas.SharesResponse(results=breakdowns(model, texts), warning=_warning(model, texts))


@router.post("/explain")
def explain(body: schemas.ToExplain, models: Served) -> schemas.RankedWhy:
    """Take a text's score apart: the words behind it, and their paths to the label."""
    model = models.for_request(body)
    why = explained(model, body.text, body.label, body.against)
    [answer] = answers(model, [body.text], body.top)
    warning = _warning(model, [body.text])
    return schemas.RankedWhy(**vars(why), ranking=answer.ranking, warning=warning)


@router.post("/describe")
def describe(body: schemas.ToDescribe, models: Served) -> Description:
    """Say what a label was taken to mean."""
    return models.for_request(body).to_classifier().describe(body.label)


@router.get("/model")
def saved_model(models: Served) -> schemas.SavedModel | None:
    """Describe the saved model that is served; null if there is none."""
    if (saved := models.saved) is None:
        return None
    return schemas.SavedModel(
        kind="TopicModel" if saved.noun == "topic" else "TopicClassifier",
        labels=list(saved.topic_names.values()),
        pack=saved.model.pack.name,
        fitted=saved.model.learned,
    )


@router.get("/packs")
def packs(models: Served) -> list[schemas.PackSummary]:
    """List the knowledge packs, with the default first."""
    return [summary(knowledge) for knowledge in models.packs()]


@router.get("/health")
async def health() -> schemas.Health:
    """Say that the server is up."""
    return schemas.Health(status="ok", version=__version__)


def _warning(model: Estimator, texts: list[str]) -> str | None:
    tokenizer = model.model.scorer.tokenizer
    message = unread_message(tokenizer.unread(texts), tokenizer.lexicon.languages)
    return message and schemas.for_clients(message)
