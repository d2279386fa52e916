"""Write docs/commands.md from the commands' help. An option is described where it first comes."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
TYPER = "typer whytopic.cli utils docs --name whytopic"


def shortened(section: str, seen: set[str]) -> str:
    """A command's section, with the options that earlier ones describe in one line."""
    section = re.sub(
        r"(?:\*\*(?:Usage|Arguments)|\n\*\*Options)\*\*:\n\n|\* `--help`.*\n", "", section
    )
    lines, repeated = [], []
    for line in section.strip().splitlines():
        if line in seen:
            repeated.append(" / ".join(re.findall(r"--[\w-]+", line.split("`")[1])))
        else:
            lines.append(line)
            seen |= {line} if line.startswith("* `-") else set()
    if repeated:
        lines.append(f"* As above: `{'`, `'.join(repeated)}`.")
    return "\n".join(lines)


page = subprocess.check_output([sys.executable, "-m", *TYPER.split()], text=True)
_, *sections = re.split(r"^(?=##+ )", page, flags=re.M)
seen: set[str] = set()
head = "# Command reference\n\nEach command takes `--help`. `whytopic --version` shows the version."
PAGE.write_text("\n\n".join([head, *(shortened(x, seen) for x in sections)]) + "\n", "utf-8")
