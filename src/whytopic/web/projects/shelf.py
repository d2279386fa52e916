"""A project's models. Each is made when it is first wanted, and then comes from the store."""

import secrets
import warnings
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_STORED

from whytopic import Knowledge, TopicModel, load
from whytopic.classify.advice import accuracy_warning
from whytopic.errors import InputError, WhytopicWarning
from whytopic.estimator import fit_quietly
from whytopic.io.models import write_model
from whytopic.io.table import Table
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.loading import Estimator
from whytopic.web.models import classifier
from whytopic.web.projects import fitting
from whytopic.web.projects.edits import Request, Start
from whytopic.web.projects.fitting import NamedModel
from whytopic.web.projects.result import by_text
from whytopic.web.projects.state import Answer, Answers, State
from whytopic.web.projects.store import Store

Pack = Knowledge | str
Packs = Mapping[str | None, Pack]  # those that the server has, by name

_FILE = Path("model.whytopic")


class Shelf:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.stored = lru_cache(3)(self._load)

    def discovered(
        self, request: Request, table: Table, sample: list[str | None], packs: Packs
    ) -> tuple[str, TopicModel]:
        """The topics that a request asks for, and the key that they are stored under."""
        settings, pack = request.settings, _pack(packs, request.settings.knowledge)
        if request.model:
            model = self.stored(request.model, pack)
            assert isinstance(model, TopicModel)
            if model.level_ == request.level:
                return request.model, model
            is_finer = (request.level or 0) > (model.level_ or 0)
            model = model.finer(sample) if is_finer else model.broader(sample)
        else:
            model = TopicModel(
                settings.topics or "auto",
                knowledge=pack,
                ignore=settings.ignore,
                email=settings.email or table.is_email,
            )
            fit_quietly(model, sample)
        self._keep(key := f"topics-{secrets.token_hex(8)}", model)
        return key, model

    def started(self, start: Start, packs: Packs) -> NamedModel:
        """The model that was discovered or given, as it was."""
        model = self.stored(str(start.model), _pack(packs, start.settings.knowledge))
        return NamedModel.in_order(model, start.parts)

    def of(self, state: State, table: Table, packs: Packs) -> NamedModel:
        """The model of a state's parts."""
        key, pack = state.model_key, _pack(packs, state.started.settings.knowledge)
        if key == state.base_key:
            named = self._base(state, table, pack)
            if warning := accuracy_warning(named.model.model):
                warnings.warn(warning, WhytopicWarning, stacklevel=1)
            return named
        if not self._store.has_file(key):
            self._keep(key, self._refitted(state, table, pack))
        return self._named(key, state, pack)

    def _refitted(self, state: State, table: Table, pack: Pack) -> Estimator:
        """It goes on from the latest step that is still stored."""
        stored = next(filter(self._store.has_file, reversed(state.refits)), None)
        named = self._named(stored, state, pack) if stored else self._base(state, table, pack)
        sample, known = sample_of(table), _examples(table, state.base_examples)
        for key, lesson in state.refits.items():
            examples = _examples(table, lesson)
            if not stored:
                named = named._replace(model=fitting.taught(state, named, sample, examples, known))
            stored, known = (None if key == stored else stored), known | examples
        return named.model

    def _base(self, state: State, table: Table, pack: Pack) -> NamedModel:
        start, key = state.started, state.base_key
        if not self._store.has_file(key):
            if start.model:
                stored = NamedModel.in_order(self.stored(start.model, pack), start.parts)
                template = stored.model.to_classifier()
            else:
                stored, template = None, classifier(start.settings, Knowledge.load(pack))
            template.email |= table.is_email
            examples = _examples(table, state.examples)
            self._keep(key, fitting.fitted(state, template, sample_of(table), examples, stored))
        return self._named(key, state, pack)

    def _named(self, key: str, state: State, pack: Pack) -> NamedModel:
        model = self.stored(key, pack)
        if state.has_stored_base:
            return NamedModel.in_order(model, state.started.parts)
        return NamedModel(model, {id_: x.name for id_, x in fitting.labels_of(state).items()})

    def _keep(self, key: str, model: Estimator) -> None:
        """The table stays in factors, so that the word vectors need not be stored."""
        write_model(_FILE, *model._contents(model.model), ZIP_STORED)
        self._store.add_model(key, _FILE, _vectors_of(model.knowledge))
        _FILE.unlink()

    def _load(self, key: str, pack: Pack) -> Estimator:
        self._store.extract(key, _FILE, _vectors_of(pack))
        model = load(_FILE, knowledge=pack)
        _FILE.unlink()
        return model


def sample_of(table: Table) -> list[str | None]:
    return table.texts(table.sample(SAMPLE_SIZE))


def _vectors_of(knowledge: KnowledgeLike) -> list[bytes]:
    """The large arrays that a model has from its pack, without which no project opens anyway."""
    pack = Knowledge.load(knowledge).pack
    return [table.codes.tobytes() for table in (pack.vectors, pack.pieces) if table]


def _examples(table: Table, answers: Answers) -> dict[str, Answer]:
    return {text: x for text, x in by_text(table, answers).items() if isinstance(text, str)}


def _pack(packs: Packs, name: str | None) -> Pack:
    if name not in packs:
        raise InputError(f"This needs the pack {name!r}. Install it, or change the settings.")
    return packs[name]
