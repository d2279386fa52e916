"""The examples in the README and the docs run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"(<!-- not run -->\s*)?^```(python|sh)\n(.*?)^```", re.M | re.S)
RUNNABLE = re.compile(r"(?:^|bin/)whytopic ((?:\w+ examples/|explain |describe |info ).*)")


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, code) for skipped, language, code in blocks if not skipped]


def commands(code):
    """The arguments of the commands that need no network and no file of the reader's own."""
    for line in code.replace("\\\n", " ").splitlines():
        if (command := RUNNABLE.search(line)) and not re.search(
            r"--ray|--knowledge|--extend|[|>]", command[1]
        ):
            yield shlex.split(command[1], comments=True)


PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if any(language == "python" or any(commands(code)) for language, code in examples(page))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHYTOPIC_HOME", str(tmp_path / "home"))
    names = {"__name__": "__main__"}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            for arguments in commands(code):
                run = cli(*arguments)
                assert run.code == 0, run.err
