"""A folder of results that appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from whytopic.io import formats
from whytopic.io.atomic import cannot_write, real_path


def check_new_folder(path: Path) -> None:
    target = real_path(path)
    if formats.TABLES.get(formats.extension(path), "parquet") != "parquet":
        raise cannot_write(path, "Ray writes a folder of Parquet files", "Give a folder's name")
    if not target.parent.is_dir():
        raise cannot_write(path, f"there is no folder {target.parent}", "Create it first")
    if not os.access(target.parent, os.W_OK):
        raise cannot_write(path, f"{target.parent} is read-only", "Choose another place")
    if target.exists():
        raise cannot_write(path, "it exists already", "Remove it, or choose a new name")


@contextmanager
def new_folder(path: Path, names: Iterable[str]) -> Iterator[Path]:
    """Give a hidden folder to work in. If the block succeeds, the files named become `path`.

    Whatever else is there, such as the half-written file of a worker that died, is dropped.
    """
    target = real_path(path)
    workshop = target.parent / f".whytopic-{secrets.token_hex(6)}"
    finished = workshop / "finished"
    try:
        finished.mkdir(parents=True)
    except OSError as error:
        raise cannot_write(path, error.strerror, "Choose another place") from error
    try:
        yield workshop
        for name in names:
            (workshop / name).rename(finished / name)
        try:
            finished.replace(target)
        except OSError as error:
            raise cannot_write(path, error.strerror, "Choose a new name") from error
    finally:
        shutil.rmtree(workshop, ignore_errors=True)
