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
