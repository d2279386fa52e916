"""The REST endpoints that upload a file, run jobs on it and download the results."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from starlette.requests import ClientDisconnect

from whytopic.errors import InputError
from whytopic.web import file_schemas as bodies
from whytopic.web.file_schemas import FileState
from whytopic.web.models import Served
from whytopic.web.schemas import Why
from whytopic.web.workspaces import Workspace, Workspaces

router = APIRouter(prefix="/api/files", tags=["Whole files"])

_BUSY = "This file is being worked on. Wait for that, or stop it."
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


async def _workspaces(request: Request) -> Workspaces:
    workspaces: Workspaces = request.app.state.workspaces
    return workspaces


All = Annotated[Workspaces, Depends(_workspaces)]


async def _open(file: str, workspaces: All) -> Workspace:
    return workspaces.find(file)


Open = Annotated[Workspace, Depends(_open)]


async def _with_result(workspace: Open) -> Workspace:
    if workspace.view is None:
        raise HTTPException(409, "There is no result yet. Classify or discover first.")
    return workspace


WithResult = Annotated[Workspace, Depends(_with_result)]


def _check_idle(workspace: Workspace, workspaces: Workspaces) -> None:
    if workspace.is_busy:
        raise HTTPException(409, _BUSY)
    workspaces.check_room_for_a_job()


def _started(workspace: Workspace, workspaces: Workspaces, *call: Any) -> FileState:
    _check_idle(workspace, workspaces)
    workspace.start(*call)
    return workspace.state


@router.post("", status_code=201, openapi_extra={"requestBody": {"content": _BYTES}})
async def upload(
    parsing: Annotated[bodies.Parsing, Query()], request: Request, workspaces: All
) -> FileState:
    """Open a file, which is the request's body."""
    try:
        return (await workspaces.add(parsing, request.stream())).state
    except ClientDisconnect:
        raise InputError("The upload broke off. Send it again.") from None


@router.get("/{file}")
async def file_state(workspace: Open) -> FileState:
    """Describe a file, with the progress of its job."""
    return workspace.state


@router.delete("/{file}", status_code=204)
async def close(workspace: Open, workspaces: All) -> None:
    """Remove a file and all that was made of it."""
    workspaces.close(workspace)


@router.post("/{file}/classify", status_code=202)
async def classify_file(
    body: bodies.ToClassify, workspace: Open, workspaces: All, models: Served
) -> FileState:
    """Start sorting the texts under labels, or with the saved model."""
    if body.labels is None:
        return _started(workspace, workspaces, "apply", body, models.for_request(body))
    pack = models.pack_to_send(body.knowledge)
    return _started(workspace, workspaces, "classify", body, pack)


@router.post("/{file}/discover", status_code=202)
async def discover(
    body: bodies.ToDiscover, workspace: Open, workspaces: All, models: Served
) -> FileState:
    """Start finding the topics."""
    return _started(workspace, workspaces, "discover", body, models.pack_to_send(body.knowledge))


@router.post("/{file}/rename", status_code=202)
async def rename(body: bodies.ToRename, workspace: WithResult, workspaces: All) -> FileState:
    """Start renaming a topic."""
    return _started(workspace, workspaces, "rename", body.topic, body.name)


@router.post("/{file}/merge", status_code=202)
async def merge(body: bodies.ToMerge, workspace: WithResult, workspaces: All) -> FileState:
    """Start merging topics."""
    return _started(workspace, workspaces, "merge", body.topics)


@router.post("/{file}/refit", status_code=202)
async def refit(body: bodies.ToRefit, workspace: WithResult, workspaces: All) -> FileState:
    """Start learning from corrections."""
    return _started(workspace, workspaces, "refit", body.corrections)


@router.delete("/{file}/job", status_code=204)
async def stop(workspace: Open) -> None:
    """Stop the job at its next step, keeping the result before it."""
    workspace.cancel()


@router.get("/{file}/view", response_model=dict[str, Any])
async def view(workspace: WithResult) -> Response:
    """Give the topics, the charts' figures and a sample of the texts, as the page draws them."""
    return Response(workspace.view, media_type="application/json")


@router.get("/{file}/rows/{row}")
async def explain_row(row: int, workspace: WithResult) -> Why:
    """Explain a text of the view."""
    if workspace.is_running:
        raise HTTPException(409, _BUSY)
    why: Why = await workspace.call("explain", row)
    return why


@router.get(
    "/{file}/download/{name}", response_class=Response, responses={200: {"content": _BYTES}}
)
async def download(name: bodies.Download, workspace: WithResult, workspaces: All) -> Response:
    """Give every row with its topic, or the model, or the report."""
    _check_idle(workspace, workspaces)
    await workspace.call("write", name)
    return FileResponse(workspace.folder / name, media_type=next(iter(_BYTES)), filename=name)
