"""A saved model: one zip file with `model.json` and a `.npy` file for each array."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from whytopic.errors import InputError
from whytopic.io.atomic import replace_when_done
from whytopic.stored import DAMAGE, flatten, restore

FORMAT = 3
MOST_UNPACKED_BYTES = 4 * 2**30

_MANIFEST = "model.json"
_MOST_MANIFEST_BYTES = 2**28


def write_model(
    path: str | os.PathLike[str],
    about: dict[str, Any],
    contents: Any,
    compression: int = zipfile.ZIP_DEFLATED,
) -> None:
    """`about` is plain JSON, for people; `contents` is anything that can be stored."""
    arrays: dict[str, Any] = {}
    manifest = {"format": FORMAT, "about": about, "contents": flatten(contents, arrays)}
    with (
        replace_when_done(Path(path)) as temporary,
        zipfile.ZipFile(temporary, "w", compression, compresslevel=1) as archive,
    ):
        with archive.open(_MANIFEST, "w") as member:
            member.write(json.dumps(manifest).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_about(path: str | os.PathLike[str]) -> dict[str, Any]:
    """What a model says of itself, without loading it."""
    with _opened(path) as (manifest, _):
        return {"format": manifest["format"], **manifest["about"]}


@contextmanager
def model_contents(path: str | os.PathLike[str]) -> Iterator[Any]:
    """The contents. Whatever shows them to be wrong within the block is reported as damage."""
    with _opened(path) as (manifest, archive):
        yield restore(
            manifest["contents"],
            lambda name: np.load(BytesIO(archive.read(f"{name}.npy")), allow_pickle=False),
        )


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"There is no model file {path}. Check its path.")
    try:
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            manifest_bytes = archive.getinfo(_MANIFEST).file_size
            if unpacked > MOST_UNPACKED_BYTES or manifest_bytes > _MOST_MANIFEST_BYTES:
                raise ValueError(f"it unpacks to {unpacked:,} bytes, more than any model")
            manifest = json.loads(archive.read(_MANIFEST))
            version = manifest["format"]
            if version <= FORMAT:
                yield manifest, archive
                return
    except (*DAMAGE, OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is damaged, or is not a whytopic model ({error}). Copy or save it again."
        ) from error
    raise InputError(
        f"{path} has model format {version}, and this whytopic reads up to format {FORMAT}. "
        "Upgrade whytopic."
    )
