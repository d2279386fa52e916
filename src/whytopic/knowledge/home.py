"""Where packs live."""

import os
from pathlib import Path

import platformdirs

from whytopic.errors import InputError

BUILT_IN = "english"
_BUILT_IN_FOLDER = Path(__file__).parent / "packs" / BUILT_IN


def packs_folder() -> Path:
    """The folder of installed packs, under WHYTOPIC_HOME or the user's data folder."""
    home = os.environ.get("WHYTOPIC_HOME") or platformdirs.user_data_dir("whytopic")
    return Path(home).expanduser() / "packs"


def installed_packs() -> dict[str, Path]:
    manifests = sorted(packs_folder().glob("[!.]*/pack.json"))
    installed = {manifest.parent.name: manifest.parent for manifest in manifests}
    return installed | {BUILT_IN: _BUILT_IN_FOLDER}


def locate(pack: str | os.PathLike[str]) -> Path:
    """The folder of a pack, given its name or its folder."""
    if pack == BUILT_IN:
        return _BUILT_IN_FOLDER
    installed = installed_packs()
    if isinstance(pack, str) and pack in installed:
        return installed[pack]
    folder = Path(pack).expanduser()
    if (folder / "pack.json").is_file():
        return folder
    raise InputError(
        f"There is no pack named {str(pack)!r}, nor one in such a folder. Installed: "
        f"{', '.join(installed)}. Add one with: whytopic knowledge install conceptnet"
    )
