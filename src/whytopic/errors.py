"""Exceptions and warnings. Each message gives the cause and the remedy, in one line.

A remedy that names an option holds it as an `Option`, so that each front can word it in its own
way: as a Python argument, a flag or a field of a request.
"""

import importlib
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple, Self


class Option(NamedTuple):
    """An option that a message is about.

    Attributes:
        name: Its name in Python, such as "text_column".
        value: The value that the message suggests, if any.
    """

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


class Command(NamedTuple):
    """A step of a remedy that takes a terminal.

    Attributes:
        line: What to type.
        effect: What it does, as a verb phrase, for a user who has no terminal.
    """

    line: str
    effect: str

    def __str__(self) -> str:
        return f"run `{self.line}`"


class Message(str):
    """A text, worded for Python, that keeps the options which it names."""

    parts: tuple[object, ...]

    def __new__(cls, *parts: object) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(piece for part in parts for piece in _parts_of(part))
        return message


class _WithOptions(Exception):
    """Its arguments are the parts of one message: strings, `Option`s and other messages."""

    def __str__(self) -> str:
        return worded(self, str)

    @property
    def options(self) -> list[Option]:
        """The options that the message names."""
        return [part for part in _parts_of(self) if isinstance(part, Option)]


class WhytopicError(_WithOptions):
    """Base class of errors that the user can fix. The command line prints no traceback for them.

    Attributes:
        options: The options that the message names, each with a `name` and any suggested `value`.
    """


class InputError(WhytopicError, ValueError):
    """Texts, labels, settings or a file cannot be used as they are."""


class MissingExtraError(WhytopicError, ImportError):
    """A feature needs libraries that the default install leaves out."""


class WhytopicWarning(_WithOptions, UserWarning):
    """The work went on, but the user should know something about its result."""


def warn(*parts: object) -> None:
    """Issue a `WhytopicWarning` from the parts of its message."""
    warnings.warn(WhytopicWarning(*parts), stacklevel=3)


def worded(
    message: object, wording: Callable[[Option], str], command: Callable[[Command], str] = str
) -> str:
    """The text of a message, an error or a warning, in a front's own wording."""
    return "".join(
        wording(x) if isinstance(x, Option) else command(x) if isinstance(x, Command) else str(x)
        for x in _parts_of(message)
    )


def _parts_of(message: object) -> tuple[object, ...]:
    if isinstance(message, _WithOptions):
        message = Message(*message.args)
    return message.parts if isinstance(message, Message) else (message,)


def require(module: str, extra: str) -> ModuleType:
    """Import a module that belongs to an optional extra."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        # This Python's pip finds whytopic installed, and so fetches only the extra's libraries.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise MissingExtraError(
            f"This needs {error.name}, which is not installed. "
            f'Run: {python} -m pip install "whytopic[{extra}]"'
        ) from error
