"""The pack format: a folder with `pack.json` and one memory-mapped `.npy` file per array."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from whytopic.arrays import Array, Strings, check_indices, freeze_array
from whytopic.errors import InputError
from whytopic.io.atomic import replace_when_done
from whytopic.knowledge.glossary import Glossary
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.pieces import PieceVectors
from whytopic.knowledge.vectors import Vectors
from whytopic.stored import DAMAGE, flatten, restore, stored
from whytopic.text.lexicon import Lexicon

FORMAT = 3
MANIFEST = "pack.json"


@stored("credit")
@dataclass(frozen=True)
class Credit:
    """A source of a pack, and its licence."""

    name: str
    licence: str
    notice: str

    def __str__(self) -> str:
        return f"{self.name} ({self.licence})"


@stored("pack info")
@dataclass(frozen=True)
class PackInfo:
    name: str
    language: str
    credits: tuple[Credit, ...]
    checksum: str = ""


@stored("pack", user_definitions="own_terms")
@dataclass(frozen=True, eq=False, repr=False)
class Pack:
    info: PackInfo
    lexicon: Lexicon
    graph: Graph
    vectors: Vectors
    frequency: Array  # each term's share of general text; 0 for one that is never read as itself
    salience: Array  # how much a term says about a text's subject; typically 1
    offensive: Array
    senses: Strings  # definitions that tell apart the meanings of common, ambiguous nouns
    sense_concepts: Array
    user_definitions: Array | None = None  # rows of (a user's term, a term that defines it)
    glossary: Glossary | None = None
    pieces: PieceVectors | None = None

    def __post_init__(self) -> None:
        size = len(self.lexicon)
        object.__setattr__(self, "lexicon", self.lexicon.reading(self.info.language))
        freeze_array(self, "frequency", np.float32, size)
        freeze_array(self, "salience", np.float32, size)
        freeze_array(self, "offensive", np.bool_, size)
        freeze_array(self, "sense_concepts", np.int32, len(self.senses))
        if self.user_definitions is not None:
            freeze_array(self, "user_definitions", np.int32, None, 2)
            check_indices(self.user_definitions, 0, size)
        if not size == self.graph.size == len(self.vectors):
            raise ValueError("its terms, graph and vectors differ in size")
        if self.pieces and self.pieces.codes.shape[1] != self.vectors.dimensions:
            raise ValueError("its pieces and its terms have unlike vectors")


def write_pack(pack: Pack, folder: Path, subfolder: str = "") -> None:
    """Write a pack into a folder. The manifest goes last, so half a pack never opens.

    With its arrays in a new subfolder, a pack replaces an older one atomically.
    """
    arrays: dict[str, Array] = {}
    flatten(pack, arrays)
    (folder / subfolder).mkdir(parents=True, exist_ok=True)
    checksum = hashlib.sha256()
    for name, array in arrays.items():
        # No model refers to these: the glossary is only quoted, and a model copies the pieces.
        if not name.startswith(("glossary.", "pieces.")):
            checksum.update(array.data)
        _write_array(array, folder / subfolder / f"{name}.npy")
    pack = replace(pack, info=replace(pack.info, checksum=checksum.hexdigest()))
    manifest = {"format": FORMAT, "subfolder": subfolder, "pack": flatten(pack, {})}
    with replace_when_done(folder / MANIFEST) as temporary:
        temporary.write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def _write_array(array: Array, path: Path) -> None:
    # `np.save` would report a full disk without saying so.
    with replace_when_done(path) as temporary, temporary.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.data)


def arrays_folder(folder: Path) -> Path:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    return folder / Path(manifest.get("subfolder", "")).name


def read_pack(folder: Path) -> Pack:
    def read_array(name: str) -> Any:
        return np.load(arrays / Path(f"{name}.npy").name, mmap_mode="r", allow_pickle=False)

    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] <= FORMAT:
            arrays = arrays_folder(folder)
            pack = restore(manifest["pack"], read_array)
            if not isinstance(pack, Pack):
                raise ValueError("it holds no pack")
            return pack
    except (*DAMAGE, OSError) as error:
        raise InputError(f"The pack in {folder} is damaged ({error}). Install it again.") from error
    raise InputError(
        f"The pack in {folder} has format {manifest['format']}, and this whytopic reads up to "
        f"format {FORMAT}. Upgrade whytopic."
    )
