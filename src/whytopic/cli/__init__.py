"""The command line. Commands import what is heavy only when they run."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import Annotated

import typer

from whytopic import __version__
from whytopic.cli import (
    classify,
    discover,
    evaluate,
    explain,
    knowledge,
    papers,
    raters,
    serve,
    watch,
)
from whytopic.cli.console import discard, note, stopping_cleanly
from whytopic.cli.settings import with_groups
from whytopic.errors import Message, WhytopicError, WhytopicWarning

app = typer.Typer(
    help="Topics with reasons: sort texts under label names, or find their topics, and see why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
_EVERYDAY, _MODELS, _RESEARCH = "Everyday commands", "Models and packs", "Research commands"
_COMMANDS: dict[str, list[Callable[..., None]]] = {
    _EVERYDAY: [
        classify.classify,
        discover.discover,
        explain.explain,
        evaluate.evaluate,
        serve.serve,
    ],
    _MODELS: [explain.describe, explain.info, watch.watch],
    _RESEARCH: [papers.papers, papers.study, raters.forms, raters.ratings, classify.bootstrap],
}
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(with_groups(command))
app.add_typer(knowledge.app, name="knowledge", rich_help_panel=_MODELS)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"whytopic {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None: ...


def main(arguments: list[str] | None = None) -> None:
    # Imports and rows make many objects but no cycles, so garbage collection is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block of this size, it reuses the memory of smaller ones, such as
    # batches, and no longer asks the system for new pages each time.
    bytes(30_000_000)
    # The same for Polars, which should still give back what it no longer needs.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "oversize_threshold:0,muzzy_decay_ms:0")
    for stream in sys.stdout, sys.stderr:  # Windows would redirect them in its own code page
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    note_once = cache(note)  # Python's own "once" forgets whenever a library changes a filter
    with stopping_cleanly(), warnings.catch_warnings(action="always", category=WhytopicWarning):
        warnings.showwarning = lambda message, *_, **__: note_once(Message("Warning: ", message))
        try:
            try:
                app(arguments, prog_name="whytopic")
            finally:
                print(end="", flush=True)
        except WhytopicError as error:
            note("Error: ", error)
            sys.exit(1)
        except OSError as error:
            if not error.errno:
                raise
            if not isinstance(error, BrokenPipeError):
                note(f"Error: Cannot use {error.filename or 'the output'}: {error.strerror}.")
            discard(sys.stdout)
            sys.exit(1)
        except MemoryError:
            note("Error: There is not enough memory. Close other programs, or raise the limit.")
            sys.exit(1)
