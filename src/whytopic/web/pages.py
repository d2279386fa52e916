"""The app's pages, and the scripts and styles that it shares with the report."""

import mimetypes
from collections.abc import Callable
from pathlib import Path
from string import Template

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

PAGES = {"/": ("try", "Try"), "/explore": ("explore", "Explore"), "/docs": ("docs", "API")}

_STATIC = Path(__file__).parent / "static"


def add_pages(app: FastAPI) -> None:
    for path in PAGES:
        app.add_api_route(path, _page(path), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise
    folders = [("whytopic.web", "static"), ("whytopic.report", "static")]
    app.mount("/static", StaticFiles(packages=[*folders]))


def _page(path: str) -> Callable[[], HTMLResponse]:
    name, title = PAGES[path]
    links = "".join(
        f'<a href="{target}"{" aria-current=page" * (target == path)}>{text}</a>'
        for target, (_, text) in PAGES.items()
    )
    layout, content = ((_STATIC / f"{part}.html").read_text("utf-8") for part in ("layout", name))
    page = Template(layout).substitute(name=name, title=title, links=links, content=content)
    return lambda: HTMLResponse(page)
