"""What the two estimators share: reading settings, explaining and saving."""

import numbers
import os
import platform
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, Self, TypeVar

from sklearn.base import BaseEstimator

from whytopic import __version__
from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.models import write_model
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.scoring.model import Model
from whytopic.stored import flatten
from whytopic.text.corpus import Texts, as_list, as_texts
from whytopic.text.language import foreign_language
from whytopic.text.tokenizer import Tokenizer

M = TypeVar("M")
UNUSABLE = "have no usable word"


class TextEstimator(BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator that reads texts through a knowledge pack."""

    knowledge: KnowledgeLike
    ignore: Iterable[str]
    email: bool

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _ignored(self) -> tuple[str, ...]:
        given = () if self.ignore is None else self.ignore
        words = [given] if isinstance(given, str) else as_list(given, "words")
        if isinstance(self.ignore, Iterator) or not all(isinstance(word, str) for word in words):
            raise InputError("`ignore` takes words and phrases, as a list of strings.")
        return tuple(sorted(set(words)))

    def _tokenizer(self, knowledge: Knowledge) -> Tokenizer:
        return Tokenizer(knowledge.lexicon.ignoring(self._ignored()), self.email)

    @staticmethod
    def _texts(texts: Texts, language: str) -> list[str]:
        strings = as_texts(texts)
        if message := foreign_language(strings, language):
            warnings.warn(message, WhytopicWarning, stacklevel=3)
        return strings


class TableEstimator(TextEstimator):
    """An estimator whose answers come from one weight table."""

    method: Any
    random_state: int

    @property
    def model(self) -> Model:
        """The table that answers, with its reader."""
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str], *, keep_examples: bool = False) -> None:
        """Write one file that holds all that is needed to predict; `whytopic.load` opens it.

        It holds none of the texts, unless `keep_examples` asks for the topics' example texts.
        """
        model = self.model
        settings = {name: _storable(value) for name, value in self._settings().items()}
        state = self._state(keep_examples) | {"model_": model.compacted()}
        about = {
            "kind": type(self).__name__,
            "versions": {"whytopic": __version__, "python": platform.python_version()}
            | {name: version(name) for name in ("numpy", "scipy", "numba", "scikit-learn")},
            "pack": asdict(model.pack),
            "fitted": model.learned,
            "settings": {name: repr(value) for name, value in settings.items()},
        }
        write_model(path, about, (type(self).__name__, settings, state))

    def portable(self) -> Self:
        """A small copy that predicts where no pack is installed. It holds what `save` keeps."""
        twin = type(self)(**self._settings())
        twin.__dict__.update(self._state(keep_examples=False), model_=self.model.compacted())
        return twin

    def own_knowledge(self) -> Knowledge:
        """The very pack that the model was made with, which reports and most edits need."""
        if knowledge := self._knowledge_if_here():
            return knowledge
        raise InputError(
            f"This needs the pack that the model was made with ({self.model.pack.name}). "
            "Install it, or give its folder as `knowledge`."
        )

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "model_" in state:
            state["model_"] = state["model_"].compacted()
        return state

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """Notebooks ask for this first, and scikit-learn's would hide `_repr_html_`."""
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _settings(self) -> dict[str, Any]:
        """The parameters, in a form that can be stored."""
        pack = self.knowledge
        name = pack.info.name if isinstance(pack, Knowledge) else pack and os.fspath(pack)
        return dict(self.get_params(deep=False), knowledge=name, ignore=self._ignored())

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        """What was learned, beside the model."""
        return {}

    def _knowledge_if_here(self) -> Knowledge | None:
        try:
            knowledge = Knowledge.load(self.knowledge)
        except InputError:
            return None
        return knowledge if knowledge.info.checksum == self.model.pack.checksum else None

    def _method(self, named: Mapping[str, type[M]], verb: str) -> M:
        """The method of this name, or the user's object if it can do `verb`."""
        if hasattr(type(self.method), verb) and not isinstance(self.method, str):
            return self.method  # type: ignore[no-any-return]
        name = str(self.method).lower()
        if name not in named:
            raise InputError(f"There is no method {self.method!r}. Use one of: {', '.join(named)}.")
        return named[name]()

    def _seed(self) -> int:
        seed = 0 if self.random_state is None else self.random_state
        if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) < 2**31:
            raise InputError(f"The seed must be a whole number from 0 to 2**31 - 1, not {seed!r}.")
        return int(seed)


def fit_quietly(model: Any, texts: Texts) -> Any:
    """Fit with no warning of texts that get no topic, for a caller that does its own counting."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", f".* {UNUSABLE}", WhytopicWarning)
        return model.fit(texts)


def one_text(text: object) -> str:
    if isinstance(text, Iterable) and not isinstance(text, str | bytes):
        raise InputError("`explain` takes one text. Call it once for each.")
    return as_texts([text])[0]


def _storable(value: Any) -> Any:
    """A user's own object, such as a clusterer, is only recorded: the table has its result."""
    try:
        flatten(value, {})
    except TypeError:
        return repr(value)
    return value
