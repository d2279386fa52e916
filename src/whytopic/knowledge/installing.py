"""Install and remove packs. Whatever goes wrong, each name has a whole pack or none."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from whytopic import progress
from whytopic.errors import InputError
from whytopic.knowledge.build.builder import build_pack
from whytopic.knowledge.build.streams import UnusableFileError
from whytopic.knowledge.home import BUILT_IN, home_folder, installed_packs, packs_folder
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.order import Order, Place
from whytopic.knowledge.pack import MANIFEST, Pack, arrays_folder, write_pack
from whytopic.stored import DAMAGE

_NAME = re.compile(r"\w(?:[\w.-]{0,78}\w)?")
_ARRAYS = "arrays-"  # begins the name of a subfolder


def install_pack(
    *sources: Place,
    language: str = "en",
    name: str | None = None,
    assertions: Place | None = None,
    vectors: Place | None = None,
    encoder: str | None = None,
    wordnet: Place | None = None,
    refine: bool | None = None,
    replace: bool = False,
    keep_downloads: bool = False,
) -> Knowledge:
    """Build a pack in the user's data folder, and open it.

    Args:
        *sources: "conceptnet", "wordnet" or tables of `term, relation, term`; several are joined.
        language: The code of the pack's language, such as "fr".
        name: By default, the sources and the language, as in "conceptnet-en".
        assertions: A file or an address, in place of ConceptNet's own dump.
        vectors: A file or an address, in place of Numberbatch's own.
        encoder: A Hugging Face model that gives the vectors; with `vectors`, both are used.
        wordnet: WordNet's `dict` folder.
        refine: Turn the vectors towards subject matter. By default, only an encoder's.
        replace: Let the pack take the place of one with the same name.
        keep_downloads: Keep the downloaded files for a later install.
    """
    order = Order(sources, language, assertions, vectors, encoder, wordnet, refine)
    name = order.default_name if name is None else name
    folder = _folder_of(name)
    with _alone():
        if (folder / MANIFEST).exists() and not replace:
            raise InputError(
                f"The pack {name!r} is already installed. Give the new one a --name, or pass "
                "--replace, which changes the results of whatever uses that pack."
            )
        try:
            pack = build_pack(order.recipe(name))
        except UnusableFileError as error:
            for download in order.downloads.values():
                if download.path == error.path:
                    download.discard()
            raise
        _write(pack, folder)
        if not keep_downloads:
            for download in order.downloads.values():
                download.discard()
        return Knowledge.load(folder)


def remove_pack(name: str) -> None:
    """Delete an installed pack. Models that were saved with it still predict, without paths."""
    folder = _folder_of(name)
    with _alone():
        if name not in (installed := installed_packs()):
            raise InputError(f"There is no pack named {name!r}. Installed: {', '.join(installed)}.")
        if folder.is_symlink():
            folder.unlink()
        else:
            (folder / MANIFEST).unlink()
            shutil.rmtree(folder, ignore_errors=True)  # Windows keeps files that are open


def _folder_of(name: str) -> Path:
    if name.casefold() == BUILT_IN:
        raise InputError(f"The built-in pack {BUILT_IN!r} cannot be changed. Use another name.")
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a pack. Use letters, digits, dots and hyphens.")
    return packs_folder() / name


@contextmanager
def _alone() -> Iterator[None]:
    """Installs take turns, since they share downloads."""
    try:
        packs_folder().mkdir(parents=True, exist_ok=True)
        progress.report("Waiting for any other install")
        with filelock.FileLock(home_folder() / "install.lock"):
            yield
    except OSError as error:
        raise InputError(
            f"Cannot write in {home_folder()}: {error.strerror or error}. Free some disk space, "
            "or set WHYTOPIC_HOME to another folder."
        ) from error


def _write(pack: Pack, folder: Path) -> None:
    progress.report("Writing the pack")
    try:
        write_pack(pack, folder, _ARRAYS + secrets.token_hex(4))
    finally:
        _sweep(folder)


def _sweep(folder: Path) -> None:
    """Delete the arrays that the manifest does not name: an older pack's, or a failed try's."""
    in_use = None
    with suppress(FileNotFoundError, *DAMAGE):
        in_use = arrays_folder(folder)
    for arrays in folder.glob(f"{_ARRAYS}*"):
        if arrays != in_use:
            shutil.rmtree(arrays, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()  # if it is empty
