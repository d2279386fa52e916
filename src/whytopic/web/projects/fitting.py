"""From a project's state to its model: a fit on the parts, the refit, then renames and merges.

No fit sees a rename or a merge, so each of them is exact, outlasts a refit, and can be undone.
"""

import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from whytopic import Label, TopicClassifier
from whytopic.classify.corrections import with_corrections
from whytopic.classify.editing import relisted
from whytopic.classify.examples import with_examples
from whytopic.classify.rehearsal import rehearsed
from whytopic.errors import Message, Option, WhytopicWarning
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.examples import Examples
from whytopic.learning.updating import UPDATE, Lesson, updated
from whytopic.loading import Estimator
from whytopic.results.codebook import NO_TOPIC
from whytopic.web.projects.edits import Part
from whytopic.web.projects.state import Answer, State, free_name, name_key

# An uploaded model's other settings could name a path or a download, so a refit leaves them.
_INHERITED = (
    "method",
    "knowledge",
    "ignore",
    "email",
    "allow_other",
    "multi_label",
    "min_score",
    "random_state",
)
_ONLY_THE_FIRST = Message(
    "Texts keep the several labels that you gave them, but this model gives one, so it learned "
    "the first. To learn them all, classify with ",
    Option("multi_label", True),
    ".",
)


class NamedModel(NamedTuple):
    """A model, and its name for each of the project's ids."""

    model: Estimator
    names: dict[int, str]

    @classmethod
    def in_order(cls, model: Estimator, parts: Sequence[Part]) -> Self:
        """A model whose topics are these parts."""
        ids = (part.id for part in parts)
        return cls(model, dict(zip(ids, model.topic_names.values(), strict=True)))

    def project_ids(self) -> dict[int, int]:
        """The project's id for each of the model's own."""
        ids = {name: id_ for id_, name in self.names.items()}
        return {own: ids[name] for own, name in self.model.topic_names.items()}

    def first_answers(self, texts: list[str | None]) -> list[int]:
        ids = self.project_ids()
        return [ids[own[0]] if own else NO_TOPIC for own in self.model.decide(texts).selected()]


def labels_of(state: State) -> dict[int, Label]:
    """The parts in use as a classifier's labels, under names that differ."""
    parts = state.read_parts.values()
    parents: set[str | None] = {part.name for part in parts}
    taken: set[str] = set()
    labels = {}
    for part in parts:
        parent = part.parent if part.parent in parents - {part.name} else None
        label = Label.described(part.name, part.description, parent)
        if (name := free_name(part.name, taken)) != part.name:
            label = replace(label, name=name, about=label.wording)
        labels[part.id] = label
    return labels


def fitted(
    state: State,
    template: TopicClassifier,
    sample: list[str | None],
    examples: Mapping[str, Answer],
    stored: NamedModel | None = None,
) -> TopicClassifier:
    """A classifier of the parts, with the settings of `template`.

    It goes on from a `stored` model that knows more than its labels say.
    """
    labels = labels_of(state)
    settings = {name: getattr(template, name) for name in _INHERITED}
    classifier = TopicClassifier(list(labels.values()), **settings)
    known: dict[str, list[str]] = {}
    for text, answer in examples.items():
        choices = [[labels[part].name for part in parts if part in labels] for parts in answer]
        if any(choices) or not choices:
            known[text] = [_likeliest(classifier, text, names) for names in choices if names]
    if not classifier.multi_label and any(len(names) > 1 for names in known.values()):
        known = {text: names[:1] for text, names in known.items()}
        warnings.warn(_ONLY_THE_FIRST, WhytopicWarning, stacklevel=2)
    if stored and template.model.learned and template._can_go_on:
        # A description of a merged label stands for all of its parts.
        covered = {x: edit.label for edit in state.described.values() for x in edit.covers}
        parts = {name: part for part, name in stored.names.items()}
        successors = []
        for label in template.taxonomy:
            part = parts[label.name]
            while part not in labels:
                part = covered[part]
            successors.append(labels[part])
        earlier = replace(template._earlier(), term_counts=earlier_counts(state, template))
        task = replace(template._task(), labels=template.taxonomy, earlier=earlier)
        task = relisted(task, classifier.taxonomy, successors)
        classifier.model_, classifier.taxonomy_ = template.model, template.taxonomy
        classifier._memory = template._memory
        classifier._learn(task, *with_examples(known, sample))
    elif known or state.is_fitted:
        classifier.fit(*with_examples(known, sample))
    return classifier


def earlier_counts(state: State, model: Estimator) -> TopicTermCounts | None:
    """The term counts of a model's own texts, unless those are the project's."""
    return model.term_counts_ if state.started.job == "apply" else None


def taught(
    state: State,
    base: NamedModel,
    sample: list[str | None],
    new: Mapping[str, Answer],
    known: Mapping[str, Answer],
) -> Estimator:
    """The model of the parts, once it has learned the new examples. Little else moves."""
    model, ids, examples = copy(base.model), list(base.project_ids().values()), {**known, **new}
    task, marks = model.to_classifier()._task(), {}
    raw = model.model.scorer.scores(list(examples)).raw if examples else ()
    for (text, answer), scores in zip(examples.items(), raw, strict=True):
        groups = [*filter(None, ([ids.index(x) for x in parts if x in ids] for parts in answer))]
        if answer and not groups:
            continue
        if len(groups) > 1 and not task.multi_label:
            warnings.warn(_ONLY_THE_FIRST, WhytopicWarning, stacklevel=2)
        marks[text] = np.full(len(scores), -1)
        if not groups and task.catch_all is not None and not task.multi_label:
            groups = [[task.catch_all]]
        for rank, group in enumerate(groups):  # any part of a merged label is right
            marks[text][group] = 0
            marks[text][group[np.argmax(scores[group])]] = task.multi_label or rank == 0
    if not marks:
        return model
    texts = [text for text in sample if text]
    remembered = {texts[row]: given.topics for row, given in model._remembered(texts).items()}
    bags = rehearsed(earlier_counts(state, model), len(model.model.scorer.table), UPDATE.anchors)
    lesson = Lesson(marks, known.keys() - new.keys(), texts, bags)
    model.model_ = updated(model.model, model._own_knowledge(), lesson)
    return answering(model, {text: own for text, own in remembered.items() if text not in marks})


def answering(model: Estimator, answers: Mapping[str, Sequence[int]]) -> Estimator:
    """A copy of a model that gives these texts these of its topics; the first, if it gives one."""
    model = copy(model)
    if not answers:
        return model
    task, ids = model.to_classifier()._task(), list(model.topic_names)
    given = [topics if task.multi_label else topics[:1] for topics in answers.values()]
    examples = Examples(np.arange(len(given)), np.array([np.isin(ids, x) for x in given]))
    model.model_ = with_corrections(model.model, task, list(answers), examples)
    if isinstance(model, TopicClassifier):
        model._memory = model._memory.plus(model.model, task, list(answers), examples.answers)
        model.taxonomy_ = model.taxonomy
    return model


def arranged(parts: NamedModel, state: State) -> NamedModel:
    """The model of the parts, as one of the labels that the user sees."""
    model, names = copy(parts.model), dict(parts.names)
    labels = [x._replace(parts=[*filter(names.get, x.parts)]) for x in state.labels.values()]

    def rename(part: int, name: str) -> None:
        for other, its_name in names.items():
            if other != part and name_key(its_name) == name_key(name):
                rename(other, f"{its_name} ({other})")  # until its own turn comes
        model.rename(names[part], name)
        names[part] = name

    for label in labels:
        if len(label.parts) > 1 or names[label.parts[0]] != label.name:
            rename(label.parts[0], label.name)  # which also keeps a merge from choosing a name
    for label in labels:
        if len(label.parts) > 1:
            model.merge([names[part] for part in label.parts])
    return NamedModel(model, {label.id: label.name for label in labels})


def _likeliest(classifier: TopicClassifier, text: str, names: list[str]) -> str:
    """Which part of a merged label a text is an example of."""
    if len(names) == 1:
        return names[0]
    columns = [list(classifier.classes_).index(name) for name in names]
    return names[int(np.argmax(classifier.predict_proba([text])[0, columns]))]
