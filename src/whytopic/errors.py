"""Exceptions and warnings. Each message gives the cause and the remedy, in one line."""

import importlib
import sys
from types import ModuleType


class WhytopicError(Exception):
    """Base class of errors that the user can fix. The command line prints no traceback for them."""


class InputError(WhytopicError, ValueError):
    """Texts, labels, settings or a file cannot be used as they are."""


class MissingExtraError(WhytopicError, ImportError):
    """A feature needs libraries that the default install leaves out."""


class WhytopicWarning(UserWarning):
    """The work went on, but the user should know something about its result."""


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
