"""`BaseEstimator` and `ClassifierMixin`, or stand-ins in a command that never hands a model on.

Importing any part of scikit-learn takes longer than classifying 100,000 texts.
"""

import inspect
from importlib import import_module
from typing import Any

_stand_ins: dict[str, type] = {}


class _Estimator:
    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def __sklearn_tags__(self) -> Any:
        return import_module("sklearn.base").BaseEstimator().__sklearn_tags__()


class _Classifier:
    pass


def use_stand_ins() -> None:
    """Call this before any estimator is imported."""
    _stand_ins.update(BaseEstimator=_Estimator, ClassifierMixin=_Classifier)


def __getattr__(name: str) -> Any:
    if name not in ("BaseEstimator", "ClassifierMixin"):
        raise AttributeError(name)
    return _stand_ins.get(name) or getattr(import_module("sklearn.base"), name)
