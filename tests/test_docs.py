"""The examples in the README and the docs run as written, and the references are current."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import whytopic
from whytopic.cli import app
from whytopic.discover import settings as discover_settings
from whytopic.explanation import settings as explanation_settings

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


def with_subcommands(name, command):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from with_subcommands(f"{name} {word}", inner)


def test_the_command_reference_is_current():
    """It compares content, since Typer's layout differs between its versions."""
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    _, *parts = re.split(r"^##+ `(.+)`$", page, flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    _, *commands = with_subcommands("whytopic", get_command(app))
    assert list(sections) == [name for name, _ in commands]
    for name, command in commands:
        section = sections[name]
        flags = {flag for p in command.params for flag in p.opts + p.secondary_opts if "--" in flag}
        listed = " ".join(re.findall(r"^\* (`.+?`|As above: .*)", section, re.M))
        assert set(re.findall(r"--[\w-]+", listed)) == flags, name
        for text in command.help, *(parameter.help for parameter in command.params):
            assert text in page, name


def test_the_python_reference_has_every_public_name_with_a_docstring():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^::: whytopic\.(\w+)$", page, re.M)) >= set(whytopic.__all__)
    for module in whytopic, whytopic.analysis, whytopic.distributed, whytopic.evaluate:
        for name in module.__all__:
            docstring = getattr(module, name).__doc__
            assert docstring and not docstring.startswith(f"{name}("), name  # a dataclass's own


@pytest.mark.parametrize("page", ["discovery.md", "names-and-reasons.md"])
def test_the_settings_that_a_page_names_exist(page):
    groups = vars(discover_settings) | vars(explanation_settings)
    text = (ROOT / "docs" / "methods" / page).read_text(encoding="utf-8")
    named = re.findall(r"`([A-Z_]+)\.(\w+)`", text)
    assert named and [x for x in named if not hasattr(groups.get(x[0]), x[1])] == []
