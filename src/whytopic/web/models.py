"""The packs and the models that requests may use. A request names them, and never a path."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

import numpy as np
from fastapi import Depends, Request

from whytopic import Knowledge, Semantic, TopicClassifier, ZeSTE
from whytopic.classify.labels import as_labels
from whytopic.classify.llm import LanguageModel
from whytopic.errors import Command, InputError
from whytopic.knowledge.home import installed_packs
from whytopic.knowledge.relations import RELATIONS
from whytopic.loading import Estimator
from whytopic.web import limits
from whytopic.web.schemas import ClassifierFields, PackSummary


@dataclass(frozen=True)
class Models:
    knowledge: Knowledge  # for requests that name no pack
    saved: Estimator | None = None
    llm: LanguageModel | None = None
    _built: dict[str, TopicClassifier] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def packs(self) -> Iterator[Knowledge]:
        """The server's own pack first. One that is damaged does not hide the others."""
        yield self.knowledge
        others = installed_packs().keys() - {self.knowledge.info.name}
        if self.saved and self.saved.model.pack.name not in (*others, self.knowledge.info.name):
            with suppress(InputError):
                yield self.saved._own_knowledge()
        for name in sorted(others):
            with suppress(InputError):
                yield Knowledge.load(name)

    def pack(self, name: str | None) -> Knowledge:
        for knowledge in self.packs():
            if name in (None, knowledge.info.name):
                return knowledge
        names = ", ".join(knowledge.info.name for knowledge in self.packs())
        raise InputError(f"There is no pack named {name!r}. Use one of: {names}.")

    def to_send(self) -> dict[str | None, Knowledge | str]:
        """The packs by name, for another process, which opens the installed ones itself."""
        installed = installed_packs()
        packs = {knowledge.info.name: knowledge for knowledge in self.packs()}
        return {
            name: name if name in installed and Knowledge.load(name) is knowledge else knowledge
            for name, knowledge in packs.items()
        }

    def pack_for(self, language: str | None) -> Knowledge:
        for knowledge in self.packs():
            if language in (None, knowledge.info.language):
                return knowledge
        raise InputError(
            f"No pack is installed for the language {language!r}. To read it, ",
            Command(f"whytopic knowledge install conceptnet --language {language}", "install one"),
            ".",
        )

    def for_request(self, body: ClassifierFields) -> Estimator:
        if body.labels is not None:
            return self._built.get(_key(body)) or self._build(body)
        if self.saved is None:
            raise InputError('Give the labels, as in "labels": ["sport", "politics"].')
        for name, setting in ClassifierFields.model_fields.items():
            if getattr(body, name) != setting.default:
                raise InputError(f"The saved model has its own settings. Leave out {name!r}.")
        return self.saved

    def is_ready(self, body: ClassifierFields) -> bool:
        return body.labels is None or _key(body) in self._built

    def _build(self, body: ClassifierFields) -> TopicClassifier:
        built = classifier(body, self.pack(body.knowledge))
        # It holds its own table from here on, so that no later call has to look for it.
        built.model_, built.taxonomy_ = built.model, as_labels(built.labels)
        with self._lock:
            self._built[_key(body)] = built
            if len(self._built) > limits.CLASSIFIERS:
                del self._built[next(iter(self._built))]
        return built


def _key(body: ClassifierFields) -> str:
    return body.model_dump_json(include=set(ClassifierFields.model_fields))


def classifier(body: ClassifierFields, knowledge: Knowledge) -> TopicClassifier:
    without = tuple(sorted(set(body.without)))
    return TopicClassifier(
        body.labels or [],
        method=ZeSTE(without=without) if body.method == "zeste" else Semantic(without=without),
        knowledge=knowledge,
        ignore=body.ignore,
        email=body.email,
        allow_other=body.allow_other,
        multi_label=body.multi_label,
        min_score=body.min_score,
    )


@lru_cache(maxsize=8)
def summary(knowledge: Knowledge) -> PackSummary:
    counts = np.bincount(knowledge.graph.relations)
    commonest = [RELATIONS[number] for number in np.argsort(-counts) if counts[number]]
    return PackSummary(
        name=knowledge.info.name,
        language=knowledge.info.language,
        relations={relation.name: relation.forward for relation in commonest},
        backward={relation.name: relation.backward for relation in commonest},
        credits=list(map(str, knowledge.info.credits)),
    )


async def _models(request: Request) -> Models:
    models: Models = request.app.state.models
    return models


Served = Annotated[Models, Depends(_models)]
