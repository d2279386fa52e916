"""Atomic installation and removal of packs: each name has a whole pack or none."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from whytopic import progress
from whytopic.errors import InputError
from whytopic.knowledge.build.draft import UnusableFileError
from whytopic.knowledge.home import BUILT_IN, home_folder, installed_packs, packs_folder
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.pack import MANIFEST, Pack, arrays_folder, write_pack
from whytopic.knowledge.request import MULTILINGUAL, InstallRequest, Location, MultilingualRequest
from whytopic.stored import DAMAGE

_NAME = re.compile(r"\w(?:[\w.-]{0,78}\w)?")
_ARRAYS = "arrays-"  # begins the name of a subfolder


def install_pack(
    *sources: Location,
    language: str = "en",
    name: str | None = None,
    assertions: Location | None = None,
    vectors: Location | None = None,
    encoder: str | None = None,
    wordnet: Location | None = None,
    refine: bool | None = None,
    replace: bool = False,
    keep_downloads: bool = False,
) -> Knowledge:
    r"""Build a knowledge pack in the user's data folder, and open it.

    It needs the `packs` extra. `install_pack("conceptnet")` downloads ConceptNet and Numberbatch.
    `install_pack("multilingual", language="de,es")` adds those languages to the built-in pack.

    Args:
        *sources: "conceptnet", "wordnet" or tables of `term, relation, term`; several are joined.
            Or "multilingual" alone.
        language: The code of the pack's language, such as "fr"; for "multilingual", several
            between commas.
        name: By default, the sources and the language, as in "conceptnet-en".
        assertions: A file or a URL to use instead of ConceptNet's own dump.
        vectors: A file or a URL to use instead of Numberbatch's own.
        encoder: A Hugging Face model that gives the vectors; with `vectors`, both are used.
        wordnet: WordNet's `dict` folder.
        refine: Project the vectors onto topical directions. By default, only an encoder's are.
        replace: Replace an installed pack of the same name.
        keep_downloads: Keep the downloaded files for a later install.

    Returns:
        The new pack, which `Knowledge.load(name)` opens from now on.

    Raises:
        InputError: A source, the language or the name is invalid, the name is taken, a download
            fails, or the data folder cannot be written. The installed packs stay as they were.
        MissingExtraError: The `packs` extra is missing, or with `encoder`, `transformers`.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     edges, vectors = pathlib.Path(folder, "pets.csv"), pathlib.Path(folder, "pets.txt")
        ...     _ = edges.write_text("poodle,IsA,dog")
        ...     _ = vectors.write_text("poodle 0.9 0.1\ndog 1.0 0.0")
        ...     pets = install_pack(edges, vectors=vectors, name="pets-example")
        >>> print(pets.neighbours("poodle")[0])
        [poodle] is a kind of [dog]
        >>> remove_pack("pets-example")
    """
    kind = MultilingualRequest if MULTILINGUAL in sources else InstallRequest
    request = kind(sources, language, assertions, vectors, encoder, wordnet, refine)
    name = request.default_name if name is None else name
    folder = _folder_of(name)
    with _install_lock():
        if (folder / MANIFEST).exists() and not replace:
            raise InputError(
                f"The pack {name!r} is already installed. Give the new one a --name, or pass "
                "--replace, which changes the results of whatever uses that pack."
            )
        try:
            pack = request.build(name)
        except UnusableFileError as error:
            for download in request.downloads.values():
                if download.path == error.path:
                    download.discard()
            raise
        _write(pack, folder)
        if not keep_downloads:
            for download in request.downloads.values():
                download.discard()
        return Knowledge.load(folder)


def remove_pack(name: str) -> None:
    """Delete an installed pack. Models that were saved with it still predict, without paths.

    Args:
        name: The pack's name, as `installed_packs` lists it.

    Raises:
        InputError: No pack has this name, or it is the built-in one.

    Examples:
        >>> if "pets-example" in installed_packs():
        ...     remove_pack("pets-example")
    """
    folder = _folder_of(name)
    with _install_lock():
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
def _install_lock() -> Iterator[None]:
    """A file lock that serialises installs, since they share downloads."""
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
        _delete_unused_arrays(folder)


def _delete_unused_arrays(folder: Path) -> None:
    """Delete the arrays that the manifest does not name: an older pack's, or a failed try's."""
    in_use = None
    with suppress(FileNotFoundError, *DAMAGE):
        in_use = arrays_folder(folder)
    for arrays in folder.glob(f"{_ARRAYS}*"):
        if arrays != in_use:
            shutil.rmtree(arrays, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()  # if it is empty
