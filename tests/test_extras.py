import subprocess
import sys

import pytest

from whytopic.errors import MissingExtraError, require


@pytest.mark.parametrize(
    ("python", "typed"),
    [("/env/bin/python", "/env/bin/python"), ("/my env/python", '"/my env/python"')],
)
def test_a_missing_extra_is_installed_into_the_running_environment(python, typed, monkeypatch):
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(MissingExtraError) as refusal:
        require("no_such_library", "web")
    assert str(refusal.value).endswith(f'Run: {typed} -m pip install "whytopic[web]"')


WITHOUT_EXTRAS = """
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys(["faiss", "simplemma", "wordfreq"]))  # importing these now fails
import whytopic
for name in whytopic.__all__:
    getattr(whytopic, name)
for module in pkgutil.walk_packages(whytopic.__path__, "whytopic."):
    if {"__main__", "distributed", "web"}.isdisjoint(module.name.split(".")):
        importlib.import_module(module.name)
"""


def test_the_package_imports_without_the_extras_faiss_and_packs():
    subprocess.run([sys.executable, "-c", WITHOUT_EXTRAS], check=True)
