"""The examples in docstrings run, and the estimators document their arguments and returns."""

import doctest
import inspect
from importlib import import_module
from pathlib import Path

import pytest

import whytopic

SOURCE = Path(whytopic.__file__).parent
MODULES = [
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
    for path in sorted(SOURCE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
    and path.parent.name != "distributed"  # its examples need a cluster
]


@pytest.mark.parametrize("module", MODULES)
def test_examples(module, news, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {name: getattr(whytopic, name) for name in whytopic.__all__} | {"texts": news.texts}
    results = doctest.testmod(import_module(module), extraglobs=names)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("estimator", [whytopic.TopicClassifier, whytopic.TopicModel])
def test_public_methods_document_their_arguments_and_returns(estimator):
    for name, method in inspect.getmembers(estimator, inspect.isfunction):
        if method.__module__.startswith("whytopic") and not name.startswith(("_", "set_")):
            assert "Return" in method.__doc__ or name == "save", name
            for argument in list(inspect.signature(method).parameters)[1:]:
                assert f" {argument}: " in method.__doc__, (name, argument)
