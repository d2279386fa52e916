"""The REST endpoints that edit a project. Each edit is saved before its answer is sent."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query

from whytopic.web.projects import schemas
from whytopic.web.projects.history import listed_edits
from whytopic.web.projects.project import Project
from whytopic.web.projects.routes import Open, file_state, state_of
from whytopic.web.projects.schemas import FileState
from whytopic.web.projects.state import NO_RESULT

router = APIRouter(prefix="/api/files/{file}", tags=["Edits"])


async def _started(project: Open) -> Project:
    if project.log.state.start is None:
        raise HTTPException(409, NO_RESULT)
    return project


Started = Annotated[Project, Depends(_started)]


@router.post("/correct")
async def correct(body: schemas.ToCorrect, project: Started) -> FileState:
    """Give texts their right topics. They keep them at once; a refit learns from them."""
    project.editor.correct(body.rows, body.text_columns)
    return state_of(project)


@router.post("/sentiment")
async def correct_sentiment(body: schemas.ToCorrectSentiment, project: Started) -> FileState:
    """Give a mention its right sentiment. No other changes until a refit learns from it."""
    project.editor.correct_sentiment(body)
    return state_of(project)


@router.post("/refit", status_code=202)
async def refit(body: schemas.ToRefit, project: Started) -> FileState:
    """Start learning from the corrections. The job tells how many other texts moved."""
    editor = project.editor
    editor.correct({row: [editor.id_of(name)] for row, name in body.corrections.items()})
    editor.refit(anew=body.anew)
    return await file_state(project)


@router.post("/rename", status_code=202)
async def rename(body: schemas.ToRename, project: Started) -> FileState:
    """Rename a topic. No text moves."""
    project.editor.rename(body.topic, body.name)
    return await file_state(project)


@router.post("/merge", status_code=202)
async def merge(body: schemas.ToMerge, project: Started) -> FileState:
    """Merge topics, under the first one's id and name. No other text moves."""
    project.editor.merge(body.topics)
    return await file_state(project)


@router.post("/add", status_code=202)
async def add_label(body: schemas.ToAdd, project: Started) -> FileState:
    """Add a label, and start the fit that gives it texts."""
    project.editor.add(body.name, body.description)
    return await file_state(project)


@router.post("/describe", status_code=202)
async def describe_label(body: schemas.ToDescribeTopic, project: Started) -> FileState:
    """Describe a label in other words, and start the fit that reads them."""
    project.editor.describe(body.topic, body.description)
    return await file_state(project)


@router.get("/edits")
async def list_edits(project: Open) -> list[schemas.ListedEdit]:
    """List the edits, the latest first."""
    return listed_edits(project.log)


@router.get("/moves")
async def list_moves(
    project: Open,
    edit: Annotated[int | None, Query(description="By default, the latest change.")] = None,
) -> schemas.Moves:
    """Tell which labels gained and lost texts by an edit, and list the texts that moved."""
    return await project.moves(edit)


@router.post("/undo", status_code=202)
async def undo(body: schemas.ToUndo, project: Open) -> FileState:
    """Take back any one edit. A later fit that it had a part in is made again without it."""
    project.editor.undo(body.edit, is_undone=True)
    return await file_state(project)


@router.post("/redo", status_code=202)
async def redo(body: schemas.ToUndo, project: Open) -> FileState:
    """Bring back an edit that was undone."""
    project.editor.undo(body.edit, is_undone=False)
    return await file_state(project)
