"""`Storable`: a weight table and its settings, with saving and restoring."""

import inspect
import os
import platform
from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any, ClassVar, Self, cast

from whytopic import __version__
from whytopic.errors import InputError
from whytopic.io.models import write_model
from whytopic.knowledge.lookup import Knowledge
from whytopic.reader import TextReader
from whytopic.scoring.model import Model
from whytopic.stored import flatten


class Storable(TextReader):
    """The base of everything that can be saved as a model file."""

    _KIND: ClassVar[str]  # its name in a file
    _STORED_KEYS: ClassVar[Mapping[str, str]] = {}  # for attributes with another key in a file
    method: Any
    encoder: Any

    @property
    def model(self) -> Model:
        """The table that answers, with its tokenizer."""
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str], *, keep_examples: bool = False) -> None:
        """Write one file that holds all that is needed to predict; `whytopic.load` opens it.

        Args:
            path: The file, which is replaced only once it is whole.
            keep_examples: Keep the topics' example texts. Otherwise it holds none of the texts.

        Raises:
            InputError: `method` is an object of your own that cannot be stored.
        """
        model = self.model.compacted()
        scorer = replace(model.scorer, tokenizer=model.scorer.tokenizer.redacted(self._shown_words))
        write_model(path, *self._contents(replace(model, scorer=scorer), keep_examples))

    @property
    def _shown_words(self) -> list[str]:
        """What describes the topics. Any other word that a fit learned is saved as a hash."""
        return []

    def _contents(self, model: Model, keep_examples: bool = False) -> tuple[dict[str, Any], Any]:
        """What `write_model` takes, for this form of the table."""
        given = self._settings()
        if not _is_storable(self.method):
            raise InputError(
                f"The method {self.method!r} cannot be stored, so the model would not work once "
                "loaded. Make it a `@whytopic.stored.stored` dataclass, or pickle the estimator."
            )
        # Other objects, such as a clusterer, serve only a fit: the table has their result.
        settings = {name: value if _is_storable(value) else None for name, value in given.items()}
        state = self._state(keep_examples) | {"model_": model}
        state = {self._STORED_KEYS.get(name, name): value for name, value in state.items()}
        about = {
            "kind": self._KIND,
            "versions": {"whytopic": __version__, "python": platform.python_version()}
            | {name: version(name) for name in ("numpy", "scipy", "numba", "scikit-learn")},
            "pack": asdict(model.pack),
            "fitted": model.learned,
            "settings": {name: repr(value) for name, value in given.items()},
        }
        return about, (self._KIND, settings, state)

    def portable(self) -> Self:
        """Return a small copy that predicts with no pack installed. It holds what `save` keeps."""
        twin = type(self)(**self._settings())
        twin.__dict__.update(self._state(keep_examples=False), model_=self.model.compacted())
        return twin

    @classmethod
    def _restored(cls, settings: dict[str, Any], state: dict[str, Any]) -> Self:
        if isinstance(settings.get("clusterer"), str):  # format 1 has its repr
            settings["clusterer"] = None
        estimator, names = cls(**settings), {key: name for name, key in cls._STORED_KEYS.items()}
        for key, value in state.items():
            setattr(estimator, names.get(key, key), value)
        return estimator

    def __getstate__(self) -> dict[str, Any]:
        state = dict(cast("dict[str, Any]", super().__getstate__()))
        if "model_" in state:
            state["model_"] = state["model_"].compacted()
        return state

    def _settings(self) -> dict[str, Any]:
        """The parameters, in a form that can be stored."""
        pack = self.knowledge
        name = pack.info.name if isinstance(pack, Knowledge) else pack and os.fspath(pack)
        encoder = os.fspath(self.encoder) if isinstance(self.encoder, str | os.PathLike) else None
        own = {"knowledge": name, "encoder": encoder, "ignore": self._ignored()}
        names = sorted(inspect.signature(type(self)).parameters)
        return {name: getattr(self, name) for name in names} | own

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        """What was learned, beside the model."""
        return {}

    def _own_knowledge(self) -> Knowledge:
        """The pack that the model was made with, which reports and most edits need."""
        if knowledge := self._knowledge_if_here():
            return knowledge
        raise InputError(
            f"This needs the pack that the model was made with ({self.model.pack.name}). "
            "Install it, or give its folder as `knowledge`."
        )

    def _knowledge_if_here(self) -> Knowledge | None:
        try:
            knowledge = Knowledge.load(self.knowledge)
        except InputError:
            return None
        return knowledge if knowledge.info.checksum == self.model.pack.checksum else None


def _is_storable(value: Any) -> bool:
    try:
        flatten(value, {})
    except TypeError:
        return False
    return True
