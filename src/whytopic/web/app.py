"""The ASGI app: its routes, pages, static files and middleware."""

import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from string import Template

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from whytopic import Knowledge, __version__
from whytopic.classify.llm import LanguageModel
from whytopic.errors import WhytopicError
from whytopic.knowledge.home import home_folder
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.loading import Estimator
from whytopic.web import api, limits, zeste
from whytopic.web.access import Access
from whytopic.web.fetching import Fetcher
from whytopic.web.guard import Guard
from whytopic.web.models import Models
from whytopic.web.projects import edit_routes, routes, teaching_routes
from whytopic.web.projects.library import Library
from whytopic.web.schemas import Problem, for_clients

LINKS = {"Try": "/", "Explore": "/explore", "API": "/docs"}
PAGES = {  # each one's file, and the link that it comes under
    "/": ("try", "Try"),
    "/explore": ("explore", "Explore"),
    "/project": ("project", "Explore"),
    "/docs": ("docs", "API"),
}

_STATIC = Path(__file__).parent / "static"
# For the OpenAPI document. It is the guard that checks the token.
_TOKEN = HTTPBearer(
    scheme_name="token", description="Needed if the server was started with one.", auto_error=False
)


def create_app(
    model: Estimator | None = None,
    *,
    knowledge: KnowledgeLike = None,
    access: Access = Access(),  # noqa: B008
    fetcher: Fetcher | None = None,
    upload_megabytes: float = limits.UPLOAD_MEGABYTES,
    projects: Path | None = None,
    llm: LanguageModel | None = None,
) -> FastAPI:
    """The ASGI app. `model` answers requests without labels; `fetcher` turns `uri` on.

    `projects` is the folder of the projects; by default it is in the user's data folder.
    `llm` is the language model that a project may be asked to send texts to.
    """
    app = FastAPI(
        title="whytopic",
        version=__version__,
        summary="Sort texts under label names, or find their topics, and see why.",
        docs_url=None,  # FastAPI's own pages load their scripts from the internet
        redoc_url=None,
        responses={"4XX": {"model": Problem, "description": "The request cannot be served."}},
        exception_handlers=dict.fromkeys(
            (WhytopicError, HTTPException, RequestValidationError), _problem
        ),
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
    )
    app.state.models = Models(Knowledge.load(knowledge), model, llm)
    app.state.projects = Library(projects or home_folder() / "projects", app.state.models)
    app.state.fetcher = fetcher
    for router in (
        api.router,
        routes.router,
        edit_routes.router,
        teaching_routes.router,
        zeste.router,
    ):
        app.include_router(router, dependencies=[Security(_TOKEN)])
    _add_pages(app)
    app.add_middleware(
        Guard, access=access, upload_bytes=round(upload_megabytes * 1e6), pages=[*PAGES]
    )
    if access.origins:  # outside the guard, because a browser's preflight carries no token
        app.add_middleware(
            CORSMiddleware, allow_origins=access.origins, allow_methods=["*"], allow_headers=["*"]
        )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    current_default_thread_limiter().total_tokens = limits.THREADS
    yield
    app.state.projects.close()


async def _problem(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    message = _first_fault(error) if isinstance(error, RequestValidationError) else error
    return JSONResponse({"error": for_clients(message).encode(errors="replace").decode()}, 422)


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid" or len(fault["loc"]) < 2:
        return "The body must be a JSON object, sent with `Content-Type: application/json`."
    # Of the ways to read a field, the one that got furthest says most.
    same = (other for other in error.errors() if other["loc"][:2] == fault["loc"][:2])
    fault = max(same, key=lambda other: (len(other["loc"]), not other["type"].endswith("_type")))
    rows = "".join(f"[{part}]" for part in fault["loc"] if isinstance(part, int))
    return f"`{str(fault['loc'][1])[:80]}{rows}`: {fault['msg']}. See /docs."


def _add_pages(app: FastAPI) -> None:
    for path in PAGES:
        app.add_api_route(path, _page(path), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise
    packages = "whytopic.web", "whytopic.report", "fastapi_offline"  # the last holds Swagger UI
    app.mount("/static", StaticFiles(packages=[(package, "static") for package in packages]))


def _page(path: str) -> Callable[[], HTMLResponse]:
    name, title = PAGES[path]
    links = "".join(
        f'<a href="{target}"{" aria-current=page" * (text == title)}>{text}</a>'
        for text, target in LINKS.items()
    )
    layout, content = ((_STATIC / f"{part}.html").read_text("utf-8") for part in ("layout", name))
    page = Template(layout).substitute(name=name, title=title, links=links, content=content)
    is_whole = name == "docs"  # Swagger UI brings its own layout and styles
    return lambda: HTMLResponse(content if is_whole else page)
