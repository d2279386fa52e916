"""The data folder, and the location of each pack in it."""

import os
from pathlib import Path

import platformdirs

from whytopic.errors import InputError

BUILT_IN = "english"
EXTENDED = "+own"  # ends the name of a pack that has a user's own edges
_BUILT_IN_FOLDER = Path(__file__).parent / "packs" / BUILT_IN


def home_folder() -> Path:
    home = os.environ.get("WHYTOPIC_HOME") or platformdirs.user_data_dir("whytopic")
    return Path(home).expanduser()


def packs_folder() -> Path:
    return home_folder() / "packs"


def installed_packs() -> dict[str, Path]:
    """List the knowledge packs that can be opened by name.

    Returns:
        The folder of each pack, by name: those of `install_pack`, and the built-in "english".

    Examples:
        >>> "english" in installed_packs()
        True
    """
    manifests = sorted(packs_folder().glob("[!.]*/pack.json"))
    installed = {manifest.parent.name: manifest.parent for manifest in manifests}
    return installed | {BUILT_IN: _BUILT_IN_FOLDER}


def locate(pack: str | os.PathLike[str]) -> Path:
    """The folder of a pack, given its name or its folder."""
    if pack == BUILT_IN:
        return _BUILT_IN_FOLDER
    installed = installed_packs()
    folder = Path(pack).expanduser()
    is_folder = (folder / "pack.json").is_file()
    if isinstance(pack, str) and pack in installed:
        if is_folder and not folder.samefile(installed[pack]):
            raise InputError(
                f"{pack!r} is both an installed pack and a folder here. "
                f"Say which: ./{pack} or {installed[pack]}"
            )
        return installed[pack]
    if is_folder:
        return folder
    if str(pack).endswith(EXTENDED):
        raise InputError(
            f"The pack {str(pack)!r} was {str(pack).removesuffix(EXTENDED)!r} with edges of your "
            "own. Give them again, with --extend or `Knowledge.extend`."
        )
    raise InputError(
        f"There is no pack named {str(pack)!r}, nor one in such a folder. Installed: "
        f"{', '.join(installed)}. Add one with: whytopic knowledge install conceptnet"
    )
