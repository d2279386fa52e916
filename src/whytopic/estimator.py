"""The scikit-learn base classes of the estimators."""

import warnings
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator

from whytopic.errors import InputError, WhytopicWarning
from whytopic.predictor import Predictor
from whytopic.reader import TextReader
from whytopic.text.corpus import Texts

UNUSABLE = "have no usable word"


class TextEstimator(TextReader, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator that reads texts through a knowledge pack."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class TableEstimator(Predictor, TextEstimator):
    """An estimator whose answers come from one weight table."""

    _METHODS: ClassVar[Mapping[str, type]]

    def set_params(self, **params: Any) -> Self:
        """Set parameters, as a grid search does.

        Args:
            **params: The estimator's own, and its method's, as in `method__depth`.

        Returns:
            This estimator.

        Examples:
            >>> TopicClassifier(["space"], method="zeste").set_params(method__depth=1).method.depth
            1
        """
        nested = [name for name in params if name.startswith("method__")]
        settings = {name.removeprefix("method__"): params.pop(name) for name in nested}
        super().set_params(**params)
        if settings:
            method: Any = self._method(self._METHODS, "__dataclass_fields__")
            if unknown := settings.keys() - {field.name for field in fields(method)}:
                raise InputError(f"{type(method).__name__} has no setting {min(unknown)!r}.")
            self.method = replace(method, **settings)
        return self

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """Notebooks ask for this first, and scikit-learn's would hide `_repr_html_`."""
        return {"text/plain": repr(self), "text/html": self._repr_html_()}


def fit_quietly(model: Any, texts: Texts) -> Any:
    """Fit with no warning of texts that get no topic, for a caller that does its own counting."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", f".* {UNUSABLE}", WhytopicWarning)
        return model.fit(texts)
