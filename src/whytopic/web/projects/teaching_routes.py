"""The REST endpoints that choose texts to answer, for a person or for a language model."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from whytopic.errors import Command, InputError
from whytopic.web.models import Served
from whytopic.web.projects import schemas
from whytopic.web.projects.edit_routes import Started
from whytopic.web.projects.routes import state_of

router = APIRouter(prefix="/api/files/{file}", tags=["Teaching"])


@router.post("/questions")
async def questions(
    body: schemas.ToQuestion,
    project: Started,
    purpose: Annotated[Literal["teach", "check"], Query()] = "teach",
) -> schemas.Questions:
    """Give the next texts: those that teach most, for `correct`, or random ones, for `check`."""
    return await project.questions(purpose, body.passed)


@router.post("/check")
async def check(body: schemas.ToCorrect, project: Started) -> schemas.FileState:
    """Give the true topics of random rows. They correct the shares, and are never learned."""
    project.editor.check(body.rows, body.text_columns)
    return state_of(project)


@router.post("/ask", status_code=202)
async def ask(body: schemas.ToAsk, project: Started, models: Served) -> schemas.FileState:
    """Start sending some texts to the server's language model, and learn from its answers."""
    if models.llm is None:
        restart = Command("whytopic serve --llm MODEL --llm-url URL", "start it with one")
        raise InputError("This server has no language model. To use one, ", restart, ".")
    project.check_idle()
    project.ask(models.llm, body.budget)
    return state_of(project)
