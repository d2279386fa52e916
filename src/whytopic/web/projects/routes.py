"""The REST endpoints that make, start, read and delete projects."""

from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool

from whytopic.classify.labels import as_labels
from whytopic.errors import InputError
from whytopic.loading import Estimator
from whytopic.web.models import Models, Served
from whytopic.web.projects import schemas
from whytopic.web.projects.history import draft, listed_labels
from whytopic.web.projects.library import Library
from whytopic.web.projects.project import Project
from whytopic.web.projects.schemas import FileState, Settings
from whytopic.web.schemas import RequestBody, Why

router = APIRouter(prefix="/api/files", tags=["Projects"])

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_TAKES_BYTES = {"requestBody": {"content": _BYTES}}


async def _library(request: Request) -> Library:
    library: Library = request.app.state.projects
    return library


All = Annotated[Library, Depends(_library)]


async def _project(file: str, library: All) -> Project:
    return library.find(file)


Open = Annotated[Project, Depends(_project)]


def state_of(project: Project) -> FileState:
    log = project.log
    state, start, llm = log.state, log.state.start, project.llm
    return FileState(
        **vars(log.preview),
        id=project.id,
        job=project.job,
        has_result=bool(start and log.confirmed.start),
        revision=log.revision,
        waiting=[entry.id for entry in log.pending],
        started=schemas.Started.model_validate(start, from_attributes=True) if start else None,
        draft=draft(log),
        labels=listed_labels(state),
        llm=schemas.LanguageModelInUse(name=llm.name, url=llm.url) if llm else None,
        unlearned=state.unlearned(),
        set_aside=state.set_aside(),
    )


@router.get("")
async def projects(library: All) -> list[schemas.Listed]:
    """List the projects, the latest first."""
    return library.listed()


@router.post("", status_code=201, openapi_extra=_TAKES_BYTES)
async def upload(
    parsing: Annotated[schemas.Parsing, Query()], request: Request, library: All
) -> FileState:
    """Make a project of a file, which is the request's body."""
    return state_of(await library.add(parsing, request.stream()))


@router.get("/{file}")
async def file_state(project: Open) -> FileState:
    """Describe a project, with the progress of its job."""
    project.catch_up()
    return state_of(project)


@router.patch("/{file}")
async def rename_project(body: schemas.ToRenameProject, project: Open) -> FileState:
    """Give a project another name."""
    project.rename(body.name)
    return state_of(project)


@router.delete("/{file}", status_code=204)
async def delete(project: Open, library: All) -> None:
    """Remove a project: the file, the edits and all that was made of them."""
    await library.delete(project)


@router.post("/{file}/classify", status_code=202)
async def classify_file(body: schemas.ToClassify, project: Open, models: Served) -> FileState:
    """Start sorting the texts under labels, or with the server's saved model. Edits stay."""
    project.check_idle()
    if body.labels is None:
        key = await project.receive_model(_file_of(models.for_request(body)))
        project.editor.apply(key, _settings(body, models))
    else:
        as_labels(body.labels)
        listed = body.labels if isinstance(body.labels, dict) else dict.fromkeys(body.labels)
        project.editor.classify(_settings(body, models), listed, as_listed=body.as_listed)
    return await file_state(project)


@router.post("/{file}/discover", status_code=202)
async def discover(body: schemas.ToDiscover, project: Open, models: Served) -> FileState:
    """Start finding the topics. One that continues an earlier topic keeps its id and its edits."""
    project.check_idle()
    project.editor.discover(_settings(body, models))
    return await file_state(project)


@router.post("/{file}/level", status_code=202)
async def change_level(body: schemas.ToChangeLevel, project: Open) -> FileState:
    """Start finding the next broader or finer level of the discovered topics. Edits stay."""
    project.check_idle()
    project.editor.change_level(1 if body.to == "finer" else -1)
    return await file_state(project)


@router.post("/{file}/model", status_code=202, openapi_extra=_TAKES_BYTES)
async def apply_model(
    columns: Annotated[schemas.ColumnFields, Query()],
    request: Request,
    project: Open,
    models: Served,
) -> FileState:
    """Start applying a saved model, whose file is the request's body; with none, the one in use."""
    project.check_idle()
    key = await project.receive_model(request.stream())
    project.editor.apply(key, _settings(columns, models))
    return await file_state(project)


@router.delete("/{file}/job", status_code=204)
async def stop(project: Open) -> None:
    """Stop the job at its next step. The edits that waited for its fit are taken back."""
    project.stop()


@router.get("/{file}/view", response_model=dict[str, Any])
async def view(project: Open) -> Response:
    """Give the topics, the charts' figures and a sample of the texts, once the job has ended."""
    return Response(await project.view(), media_type="application/json")


@router.get("/{file}/rows/{row}")
async def explain_row(
    project: Open,
    row: int,
    topic: Annotated[int | None, Query(description="By default, the text's own.")] = None,
    against: Annotated[int | None, Query(description="A topic to compare it with.")] = None,
) -> Why:
    """Explain a row's text. Rows count from 0."""
    if row not in range(size := project.log.preview.rows):
        raise InputError(f"There is no row {row}. They count from 0 to {size - 1}.")
    return await project.explain(row, topic, against)


@router.get(
    "/{file}/download/{name}", response_class=Response, responses={200: {"content": _BYTES}}
)
async def download(name: schemas.Download, project: Open, skip_reasons: bool = False) -> Response:
    """Give every row with its topic, or the model, or the report.

    With `skip_reasons`, the rows get the column `skipped`, which says why a text was not read.
    """
    path = await project.write(name, skip_reasons)
    removal = BackgroundTask(path.unlink, missing_ok=True)
    return FileResponse(path, media_type=next(iter(_BYTES)), filename=name, background=removal)


def _settings(body: RequestBody, models: Models) -> Settings:
    """The pack is named, since the server's default may be another one next time."""
    settings = Settings(**body.model_dump(exclude={"labels", "as_listed"}))
    return settings.model_copy(update={"knowledge": models.pack(settings.knowledge).info.name})


async def _file_of(model: Estimator) -> AsyncIterator[bytes]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.whytopic")
        await run_in_threadpool(model.save, path)
        yield path.read_bytes()
