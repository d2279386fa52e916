"""The ceiling: TF-IDF with logistic regression, trained on gold labels."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline

from whytopic.errors import InputError
from whytopic.evaluate.baselines.bags import Bags
from whytopic.learning.sample import SAMPLE_SIZE
from whytopic.parallel import repeatable_algebra
from whytopic.text.corpus import sample_rows
from whytopic.text.tokenizer import Tokenizer

FOLDS = 5
_INVERSE_PENALTY = 20  # scikit-learn's default of 1 underfits rows of unit length


def supervised(
    tokenizer: Tokenizer,
    train: list[str],
    labels: Sequence[str | None],
    test: list[str],
    seed: int = 0,
) -> list[str | None]:
    """Learn from the texts of `train` that have a label, and predict those of `test`."""
    rows = [row for row, label in enumerate(labels) if label is not None]
    rows = [rows[place] for place in sample_rows(len(rows), SAMPLE_SIZE, seed)]
    train, labels = [train[row] for row in rows], [labels[row] for row in rows]
    bags = Bags.learn(train, tokenizer, least=1)
    if len(set(labels)) < 2 or not len(bags.concepts):
        return [labels[0] if labels else None] * len(test)
    model = make_pipeline(
        TfidfTransformer(sublinear_tf=True), LogisticRegression(C=_INVERSE_PENALTY)
    )
    # It would warn of labels with few texts, and of stopping at 100 steps.
    with repeatable_algebra(), warnings.catch_warnings(action="ignore", category=UserWarning):
        return list(model.fit(bags.counts(train), labels).predict(bags.counts(test)).tolist())


def cross_validated(
    tokenizer: Tokenizer, texts: list[str], labels: Sequence[str], seed: int = 0
) -> list[str | None]:
    """Each text's label from a model that has seen neither it nor a copy of it."""
    numbers: dict[str, int] = {}
    groups = [numbers.setdefault(text, len(numbers)) for text in texts]
    if len(numbers) < FOLDS:
        raise InputError(f"It needs at least {FOLDS} different texts with a gold label.")
    strings, gold = np.array(texts, object), np.array(labels, object)
    predicted = np.full(len(texts), None)
    folds = GroupKFold(FOLDS, shuffle=True, random_state=seed)
    for train, test in folds.split(texts, groups=groups):
        parts = strings[train].tolist(), gold[train].tolist(), strings[test].tolist()
        predicted[test] = supervised(tokenizer, *parts, seed)
    return list(predicted)
