"""Classify and explain."""

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from whytopic import TopicClassifier, __version__
from whytopic.classify.description import Description
from whytopic.errors import InputError
from whytopic.loading import Estimator
from whytopic.text.language import foreign_language
from whytopic.web import schemas
from whytopic.web.answers import answers, as_why, names_of
from whytopic.web.models import Models, Served, summary

router = APIRouter(prefix="/api", tags=["Classify and explain"])

_SHORT = 10_000  # characters; handing such a text to a thread costs more than scoring it


@router.post("/classify")
async def classify(asked: schemas.OneText, models: Served) -> schemas.OneAnswer:
    """Give one text its label."""
    if len(asked.text) <= _SHORT and models.is_ready(asked):
        return _classify(asked, models)
    return await run_in_threadpool(_classify, asked, models)


def _classify(asked: schemas.OneText, models: Models) -> schemas.OneAnswer:
    model = models.asked_for(asked)
    [answer] = answers(model, [asked.text], asked.top)
    return schemas.OneAnswer(**vars(answer), warning=_warning(model, [asked.text]))


@router.post("/classify/batch")
def classify_batch(asked: schemas.ManyTexts, models: Served) -> schemas.ManyAnswers:
    """Give many texts their labels."""
    model, texts = models.asked_for(asked), [text or "" for text in asked.texts]
    results = answers(model, texts, asked.top)
    return schemas.ManyAnswers(results=results, warning=_warning(model, texts))


@router.post("/explain")
def explain(asked: schemas.ToExplain, models: Served) -> schemas.RankedWhy:
    """Take a text's score apart: the words behind it, and their paths to the label."""
    model = models.asked_for(asked)
    why = as_why(model.explain(asked.text, asked.label))
    [answer] = answers(model, [asked.text], asked.top)
    warning = _warning(model, [asked.text])
    return schemas.RankedWhy(**vars(why), ranking=answer.ranking, warning=warning)


@router.post("/describe")
def describe(asked: schemas.ToDescribe, models: Served) -> Description:
    """Say what a label was taken to mean."""
    model = models.asked_for(asked)
    if not isinstance(model, TopicClassifier):
        raise InputError("The saved model has topics, not labels. Give `labels`.")
    return model.describe(asked.label)


@router.get("/model")
def saved_model(models: Served) -> schemas.SavedModel | None:
    """Describe the saved model that is served; null if there is none."""
    if (saved := models.saved) is None:
        return None
    return schemas.SavedModel(
        kind="TopicClassifier" if isinstance(saved, TopicClassifier) else "TopicModel",
        labels=names_of(saved),
        pack=saved.model.pack.name,
        fitted=saved.model.learned,
    )


@router.get("/packs")
def packs(models: Served) -> list[schemas.Pack]:
    """List the knowledge packs, with the default first."""
    return [summary(knowledge) for knowledge in models.packs()]


@router.get("/health")
async def health() -> schemas.Health:
    """Say that the server is up."""
    return schemas.Health(status="ok", version=__version__)


def _warning(model: Estimator, texts: list[str]) -> str | None:
    return foreign_language(texts, model.model.pack.language)
