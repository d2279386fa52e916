import doctest

import pytest

from whytopic import Report, evaluate

PUBLIC = [Report, *(getattr(evaluate, name) for name in evaluate.__all__)]


@pytest.mark.parametrize("item", [item for item in PUBLIC if ">>>" in item.__doc__])
def test_the_example_runs(item):
    names = {item.__name__: item}
    example = doctest.DocTestParser().get_doctest(item.__doc__, names, item.__name__, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0
