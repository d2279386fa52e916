"""Cross-validation by task: the weights that were fitted without a task's fold."""

import json
from contextlib import contextmanager
from pathlib import Path

from whytopic.classify import classifier
from whytopic.learning.fitted import FITTED

FOLDS_PATH = Path(__file__).with_suffix(".json")


@contextmanager
def held_out(fold: int):
    before = dict(FITTED)
    FITTED.update(json.loads(FOLDS_PATH.read_bytes())[fold])
    classifier._built.cache_clear()
    try:
        yield
    finally:
        FITTED.update(before)
        classifier._built.cache_clear()
