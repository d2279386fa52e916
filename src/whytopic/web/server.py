"""Run the app until it is interrupted."""

import gc
import socket
import warnings
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from whytopic import TopicClassifier
from whytopic.errors import InputError, WhytopicWarning
from whytopic.interpreted import INTERPRETER
from whytopic.web import limits
from whytopic.web.models import Models


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=limits.CONNECTIONS)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port."
        ) from error


def address_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        limit_concurrency=limits.CONNECTIONS,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)


def run(app: FastAPI, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    warnings.simplefilter("ignore", WhytopicWarning)  # each goes to the client that caused it
    _warm_up(app.state.models)
    gc.freeze()  # a full collection would walk all that was imported, and stall every request
    on_ready()
    server_for(app).run([listener])


def _warm_up(models: Models) -> None:
    """Compile and load now what the first request would wait for."""
    INTERPRETER.stop()
    terms = models.knowledge.complete("", 3)
    labels = {f"label {number}": term for number, term in enumerate(terms)}
    classifier = TopicClassifier(labels, knowledge=models.knowledge)
    for model in filter(None, (classifier, models.saved)):
        model.explain(" ".join(models.knowledge.complete("", 50)))
