"""Atomic writes: files and folders that appear whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from whytopic.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replace_when_done(path: Path | str) -> Iterator[Path]:
    """Give an empty temporary file that replaces `path` if the block succeeds.

    A path that cannot be written fails on entry, so enter before the long work.
    """
    target = real_path(path)  # a link keeps pointing at the file
    temporary = target.parent / f".whytopic-{secrets.token_hex(6)}{target.suffix}"
    try:
        check_writable(path)
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
    except OSError as error:
        raise cannot_write(path, error.strerror, "Choose another place") from error
    try:
        yield temporary
        with temporary.open("rb+") as finished:
            os.fsync(finished.fileno())
        try:
            temporary.replace(target)
        except OSError as error:
            raise cannot_write(path, error.strerror, "Close it in other programs") from error
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise cannot_write(path, error.strerror, "Free some disk space") from error
    finally:
        temporary.unlink(missing_ok=True)


def real_path(path: Path | str) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))


def check_writable(path: Path | str) -> None:
    """Refuse now a file that could not be written after the long work."""
    if not (target := real_path(path)).parent.is_dir():
        raise cannot_write(path, f"there is no folder {target.parent}", "Create it first")
    if target.exists() and not target.is_file():
        raise cannot_write(path, "it is a folder or a device", "Give the name of a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise cannot_write(path, "it is read-only", "Choose another name")


def cannot_write(path: Path | str, cause: str | None, remedy: str) -> InputError:
    return InputError(f"Cannot write {path}: {cause}. {remedy}.")


def check_new_folder(path: Path) -> None:
    if (target := real_path(path)).exists():
        raise cannot_write(path, "it exists already", "Remove it, or choose a new name")
    check_writable(path)
    if not os.access(target.parent, os.W_OK):
        raise cannot_write(path, f"{target.parent} is read-only", "Choose another place")


@contextmanager
def new_folder(path: Path, names: Iterable[str]) -> Iterator[Path]:
    """Give a hidden folder to work in. If the block succeeds, the files named become `path`.

    Whatever else is there, such as the half-written file of a worker that died, is dropped.
    """
    target = real_path(path)
    staging = target.parent / f".whytopic-{secrets.token_hex(6)}"
    finished = staging / "finished"
    try:
        finished.mkdir(parents=True)
    except OSError as error:
        raise cannot_write(path, error.strerror, "Choose another place") from error
    try:
        yield staging
        for name in names:
            (staging / name).rename(finished / name)
        try:
            finished.replace(target)
        except OSError as error:
            raise cannot_write(path, error.strerror, "Choose a new name") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
