"""`whytopic info`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from whytopic.cli.console import AsJson, printable


def info(model: Annotated[Path, Argument(help="A saved model.")], as_json: AsJson = False) -> None:
    """Show how a saved model was made, so that a result can be cited and rerun."""
    from whytopic.io.models import read_about

    about = read_about(model)
    if as_json:
        print(json.dumps(about))
        return
    pack, fitted = about["pack"], "fitted" if about["fitted"] else "not fitted"
    lines = [
        f"{about['kind']}, {fitted}, model format {about['format']}",
        "made with: " + ", ".join(f"{name} {number}" for name, number in about["versions"].items()),
        f"pack: {pack['name']} ({pack['language']}), checksum {pack['checksum']}",
        *(f"  {credit['name']}: {credit['licence']}" for credit in pack["credits"]),
        "settings:",
        *(f"  {name} = {value}" for name, value in about["settings"].items()),
    ]
    print(printable("\n".join(lines)))
