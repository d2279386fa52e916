import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["graph", "home", "installing", "lookup"])
def test_the_examples_run(name, few_words):
    results = doctest.testmod(import_module(f"whytopic.knowledge.{name}"))
    assert results.attempted and not results.failed
