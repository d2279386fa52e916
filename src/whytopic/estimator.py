"""The base classes of the estimators: tokenizer settings, decisions and saving."""

import numbers
import os
import platform
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields, replace
from importlib.metadata import version
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from whytopic import __version__
from whytopic.arrays import Array
from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.models import write_model
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.scoring.model import DecisionRule, Decisions, Model
from whytopic.scoring.scorer import Scores
from whytopic.sklearn_bases import BaseEstimator
from whytopic.stored import flatten
from whytopic.text.corpus import Texts, as_list, as_sequence, as_texts
from whytopic.text.languages import unread_message
from whytopic.text.passages import Passage, Passages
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
    def _texts(texts: Texts, tokenizer: Tokenizer, *, fitting: bool = True) -> list[str]:
        """The texts as strings. Those in another language warn, or if most are, stop a fit."""
        strings = as_texts(texts)
        unread = tokenizer.unread(strings)
        if message := unread_message(unread, tokenizer.lexicon.languages):
            if fitting and 2 * unread.total() > sum(bool(text.strip()) for text in strings):
                raise InputError(message)
            warnings.warn(message, WhytopicWarning, stacklevel=3)
        return strings


class TableEstimator(TextEstimator):
    """An estimator whose answers come from one weight table."""

    noun: ClassVar[str]  # what users call its topics
    _STORED_KEYS: ClassVar[Mapping[str, str]] = {}  # for attributes with another key in a file
    _METHODS: ClassVar[Mapping[str, type]]
    method: Any
    encoder: Any
    random_state: int

    @property
    def model(self) -> Model:
        """The table that answers, with its tokenizer."""
        raise NotImplementedError

    @property
    def topic_names(self) -> dict[int, str]:
        """Each topic's name by its id, in order of id."""
        raise NotImplementedError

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

    def decide(self, X: Texts, top: int = 1) -> Decisions:
        """Rank each text's topics and say which apply, in one form for both estimators.

        Args:
            X: The texts, of shape (n_texts,).
            top: The least number of ranks to give, if there are so many topics.

        Returns:
            Topic ids, which `topic_names` names, with their probabilities.

        Examples:
            >>> TopicClassifier(["space", "sport"]).decide(["A late goal", ""]).selected()
            [[1], []]
        """
        if top < 1:
            raise InputError(f"`top` must be at least 1, not {top}.")
        rule, ids = self._rule(), np.array([*self.topic_names, -1])
        topics, proba, counts = zip(*self._map(lambda s: rule.decide(s, top), X), strict=True)
        return Decisions(ids[_stacked(topics, -1)], _stacked(proba, np.nan), np.concatenate(counts))

    def passages(self, X: Texts) -> list[list[Passage]]:
        """Cut texts at the ends of paragraphs and sentences. A short text is one passage.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            For each text, its passages in order, each with a `start` and an `end`.

        Examples:
            >>> TopicClassifier(["space", "sport"]).passages(["A late goal"])
            [[Passage(start=0, end=11)]]
        """
        return list(map(self.model.scorer.passages, as_texts(X)))

    def shares(self, X: Texts) -> Array:
        """Give the part of each text that is about each topic, by the length of its passages.

        A passage with several labels is divided among them. One with none belongs to no topic,
        so a row may sum to less than 1.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Shares, of shape (n_texts, n_topics), in the order of `topic_names`.

        Examples:
            >>> text = "The striker scored twice. " * 30 + "\\n\\n" + "A rocket is in orbit. " * 12
            >>> TopicClassifier(["space", "sport"]).shares([text]).round(2).tolist()
            [[0.25, 0.75]]
        """
        scorer, rule = self.model.scorer, self._rule()

        def shares(chunk: Sequence[str]) -> Array:
            passages = Passages.of(scorer.tokenizer.cleaned(chunk))
            scores, firsts = (
                scorer.scores(passages.texts),
                passages.sources.searchsorted(range(len(chunk))),
            )
            lengths = (passages.lengths * scores.has_evidence)[:, None]
            parts = np.add.reduceat(lengths * rule.parts(scores, passages.sources), firsts)
            return np.asarray(parts / np.maximum(np.add.reduceat(lengths, firsts), 1))

        texts = as_sequence(X)
        return (
            np.concatenate(scorer.tokenizer.by_chunk(shares, texts))
            if texts
            else np.zeros((0, rule.n_topics))
        )

    def skip_reasons(self, X: Texts) -> list[str | None]:
        """Say why texts are skipped: they get no label or topic, and take no part in a fit.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            For each text, "blank", "non-answer", "no usable word", or a language that the pack
            cannot read, as in "in French"; or None if it is read.

        Examples:
            >>> texts = ["A late goal", "", "No comment", "the"]
            >>> TopicClassifier(["space", "sport"]).skip_reasons(texts)
            [None, 'blank', 'non-answer', 'no usable word']
        """
        return self.model.scorer.tokenizer.skip_reasons(as_texts(X))

    def languages(self, X: Texts) -> list[str | None]:
        """Identify each text's language. A text too short to tell is taken to be in the pack's.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Codes such as "fr"; "und" for an unidentified language, and None for no word at all.

        Examples:
            >>> TopicClassifier(["card", "loan"]).languages(["My card", "Ma carte ne marche pas"])
            ['en', 'fr']
        """
        return self.model.scorer.tokenizer.languages(as_texts(X))

    def recount(self, sizes: Mapping[int, int], texts: Texts = ()) -> Self:
        """Set the topics' sizes, in a model that keeps them."""
        return self

    def save(self, path: str | os.PathLike[str], *, keep_examples: bool = False) -> None:
        """Write one file that holds all that is needed to predict; `whytopic.load` opens it.

        Args:
            path: The file, which is replaced only once it is whole.
            keep_examples: Keep the topics' example texts. Otherwise it holds none of the texts.

        Raises:
            InputError: `method` is an object of your own that cannot be stored.
        """
        model = self.model
        given = self._settings()
        if not _is_storable(self.method):
            raise InputError(
                f"The method {self.method!r} cannot be stored, so the model would not work once "
                "loaded. Make it a `@whytopic.stored.stored` dataclass, or pickle the estimator."
            )
        # Other objects, such as a clusterer, serve only a fit: the table has their result.
        settings = {name: value if _is_storable(value) else None for name, value in given.items()}
        state = self._state(keep_examples) | {"model_": model.compacted()}
        state = {self._STORED_KEYS.get(name, name): value for name, value in state.items()}
        about = {
            "kind": type(self).__name__,
            "versions": {"whytopic": __version__, "python": platform.python_version()}
            | {name: version(name) for name in ("numpy", "scipy", "numba", "scikit-learn")},
            "pack": asdict(model.pack),
            "fitted": model.learned,
            "settings": {name: repr(value) for name, value in given.items()},
        }
        write_model(path, about, (type(self).__name__, settings, state))

    @classmethod
    def _restored(cls, settings: dict[str, Any], state: dict[str, Any]) -> Self:
        if isinstance(settings.get("clusterer"), str):  # format 1 has its repr
            settings["clusterer"] = None
        estimator, names = cls(**settings), {key: name for name, key in cls._STORED_KEYS.items()}
        for key, value in state.items():
            setattr(estimator, names.get(key, key), value)
        return estimator

    def portable(self) -> Self:
        """Return a small copy that predicts with no pack installed. It holds what `save` keeps."""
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

    def _rule(self) -> DecisionRule:
        return DecisionRule(self.model.calibrator, len(self.topic_names))

    def _map(self, finish: Callable[[Scores], M], X: Texts) -> list[M]:
        """What `finish` makes of the scores of each chunk of the texts."""
        scorer, texts = self.model.scorer, as_sequence(X)
        chunks = scorer.map(lambda scores: (finish(scores), scores.has_evidence), texts)
        skipped = np.flatnonzero(~np.concatenate([has_evidence for _, has_evidence in chunks]))
        if len(skipped):
            self._texts([texts[row] for row in skipped.tolist()], scorer.tokenizer, fitting=False)
        return [finished for finished, _ in chunks]

    def _settings(self) -> dict[str, Any]:
        """The parameters, in a form that can be stored."""
        pack = self.knowledge
        name = pack.info.name if isinstance(pack, Knowledge) else pack and os.fspath(pack)
        encoder = os.fspath(self.encoder) if isinstance(self.encoder, str | os.PathLike) else None
        own = {"knowledge": name, "encoder": encoder, "ignore": self._ignored()}
        return dict(self.get_params(deep=False), **own)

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


def _stacked(blocks: tuple[Array, ...], fill: float) -> Array:
    shape = sum(map(len, blocks)), max(block.shape[1] for block in blocks)
    stacked, start = np.full(shape, fill, blocks[0].dtype), 0
    for block in blocks:
        stacked[start : start + len(block), : block.shape[1]] = block
        start += len(block)
    return stacked


def _is_storable(value: Any) -> bool:
    try:
        flatten(value, {})
    except TypeError:
        return False
    return True
