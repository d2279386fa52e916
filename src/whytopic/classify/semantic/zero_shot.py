"""The model that the labels give with no corpus."""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.method import Task
from whytopic.classify.semantic.label_embedding import LabelEmbedding
from whytopic.classify.semantic.lexical import own_term_floors, phrase_weights
from whytopic.classify.semantic.qualifiers import qualifier_weights
from whytopic.classify.semantic.settings import LEXICAL, MULTI_LABEL
from whytopic.classify.semantic.weighting import Components, with_exclusions
from whytopic.errors import WhytopicWarning
from whytopic.learning.fitted import constants
from whytopic.learning.links import ONE_LABEL, SEVERAL_LABELS, Link
from whytopic.scoring.calibration import AdaptiveSoftmax, Calibrator, Sigmoid
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable


def link_of(task: Task) -> Link:
    return SEVERAL_LABELS if task.multi_label else ONE_LABEL


def zero_shot_table(
    components: Components, task: Task, link: Link, mix: Mapping[str, float]
) -> WeightTable:
    """A mix of the components, in which a label's own terms are sure to give it."""
    labels = components.labels
    is_residual = np.isin(np.arange(len(labels)), task.residual_topics)
    table = with_exclusions(_emptied(components.table(mix), is_residual), labels)
    if link is SEVERAL_LABELS:
        weight, baseline = MULTI_LABEL.keyword_weight, 0.0
        # Half of "rude staff" must not give it, unless the label has other subjects too.
        counts = np.bincount([x.label for x in components.qualified], minlength=len(labels))
        is_qualified = (counts > 0) & (counts == [len(label.subjects) for label in labels])
        table = _emptied(with_own_weights(table, components, weight), is_qualified)
    else:
        # The best of more labels scores higher by chance.
        weight, table = LEXICAL.phrase_margin, with_own_weights(table, components)
        baseline = mix["catch-all"] + mix["more labels"] * np.log(len(labels))
    tokenizer = components.vocabulary.tokenizer
    pairs = qualifier_weights(components.qualified, tokenizer, len(labels), weight)
    return replace(table.plus_sparse(pairs), baseline=baseline * is_residual)


def with_own_weights(table: WeightTable, components: Components, least: float = 0) -> WeightTable:
    """The table with what each label needs to win its own words, and to score `least` on them."""
    labels, vocabulary = components.labels, components.vocabulary
    table = table.plus_sparse(own_term_floors(labels, table, vocabulary, components.knowledge))
    return table.plus_sparse(phrase_weights(labels, table, vocabulary, least))


def _emptied(table: WeightTable, is_emptied: Array) -> WeightTable:
    columns = table.column_topics
    return table.select(np.where(is_emptied, -1, columns), columns) if is_emptied.any() else table


def zero_shot_calibrator(link: Link) -> Calibrator:
    fitted = constants(link, "calibration")
    if link is SEVERAL_LABELS:
        return Sigmoid(MULTI_LABEL.threshold, **fitted)
    return AdaptiveSoftmax(**fitted)


def zero_shot_model(components: Components, task: Task) -> Model:
    labels, link = components.labels, link_of(task)
    _warn_of_twins(task, labels)
    table = zero_shot_table(components, task, link, constants(link, "zero-shot"))
    pooled_share = MULTI_LABEL.pooled_share if task.multi_label else None
    return Model(
        scorer=Scorer(components.vocabulary.tokenizer, table, pooled_share),
        calibrator=zero_shot_calibrator(link),
        label_concepts=[label.concepts for label in labels],
        pack=task.knowledge.info,
        learned=False,
        senses=[label.senses for label in labels],
    )


def _warn_of_twins(task: Task, labels: list[LabelEmbedding]) -> None:
    names: dict[Hashable, list[str]] = {}
    for label, embedded in zip(task.labels, labels, strict=False):
        terms = frozenset(map(frozenset, embedded.own_terms))
        names.setdefault(terms and (terms, label.without, label.parent), []).append(label.name)
    for twins in (group for key, group in names.items() if key and len(group) > 1):
        warnings.warn(
            f"The labels {' and '.join(map(repr, twins))} are read as the same words, so only "
            "examples can tell them apart. Describe each in other words, or keep one.",
            WhytopicWarning,
            stacklevel=2,
        )
