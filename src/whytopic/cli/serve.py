"""`whytopic serve`."""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Option

import whytopic
from whytopic.cli.console import note
from whytopic.cli.llm import LlmOptions
from whytopic.cli.settings import PackOptions
from whytopic.errors import require
from whytopic.web import limits
from whytopic.web.access import LOOPBACK, Access


def serve(
    pack: PackOptions,
    asking: LlmOptions,
    model: Annotated[
        Path | None, Option(help="A saved model, which answers requests that give no labels.")
    ] = None,
    host: Annotated[str, Option(help="Where to listen; beyond loopback, with a token.")] = LOOPBACK,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    token: Annotated[
        str | None, Option(envvar="WHYTOPIC_TOKEN", help="A secret that clients must send.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, Option(help="Let this site's pages call the API. May be repeated.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(help="A name that the server is reached by. May be repeated.")
    ] = None,
    allow_fetch: Annotated[
        bool, Option("--allow-fetch", help="Let /api/predict fetch a public article by `uri`.")
    ] = False,
    max_upload: Annotated[
        int, Option(min=1, help="The largest file that may be uploaded, in MB.")
    ] = limits.UPLOAD_MEGABYTES,
    browser: Annotated[bool, Option(help="Open the app, when run from a terminal.")] = True,
) -> None:
    """Run the web app and the REST API."""
    access = Access(host, token, tuple(allow_origin or ()), tuple(allow_host or ()))
    for module in "fastapi", "fastapi_offline", "uvicorn":
        require(module, "web")
    from whytopic.web import server
    from whytopic.web.app import create_app
    from whytopic.web.fetching import Fetcher

    knowledge = pack.load(model)
    app = create_app(
        whytopic.load(model, knowledge=knowledge) if model else None,
        knowledge=knowledge,
        access=access,
        fetcher=Fetcher() if allow_fetch else None,
        upload_megabytes=max_upload,
        llm=asking.model(),
    )

    def announce() -> None:
        address = server.address_of(listener)
        note(f"The app is at {address} and the API at {address}/docs (Ctrl-C stops it).")
        if browser and sys.stderr.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with server.listen(host, port) as listener:
        note("Starting (the first run also compiles).")
        server.run(app, listener, announce)
