from pathlib import Path

import pytest

from whytopic import TopicClassifier


@pytest.fixture(scope="session")
def guests_file():
    return Path(__file__).parents[2] / "examples" / "guests.csv"


@pytest.fixture(scope="session")
def clf():
    return TopicClassifier(["food", "price", "staff"], multi_label=True)
