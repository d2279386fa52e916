"""Logistic regression from labelled remarks to the table's weights.

A weight is a linear function of what is known of its term, which carries over to words that the
remarks lack, plus a small correction of its own.
"""

import numpy as np
import polars as pl
import scipy.sparse as sp

from whytopic.arrays import Array, Sparse, Strings
from whytopic.opinion import clauses, terms
from whytopic.opinion.build.vocabulary import Vocabulary
from whytopic.opinion.clauses import CONTEXTS, NEGATED, PLAIN
from whytopic.opinion.reading import Reading
from whytopic.opinion.regression import logistic_weights
from whytopic.opinion.table import SentimentTable

# The standard deviations of the priors.
_FEATURE_SPREAD, _TERM_SPREAD, _WRITTEN_TERM_SPREAD = 2.0, 0.25, 0.75
_NEGATED_SHARE = 0.5  # of that spread
_MIN_CORRECTION = 0.5  # less is mostly the remarks' subject, such as cameras
_MIN_KEPT = 0.9  # of a written word's weight: small cameras are praised, but small rooms are not

# Reddit comments count for less than remarks on products.
_COMMENT_WEIGHTS = {-1: 0.6, 0: 0.18, 1: 0.36}

# The remarks cannot teach these two, so they are set.
_NEGATED_FAULT = 1.5  # "not rude" is mild praise
_ANSWER = 4.0  # "Everything"; "Nothing" has the opposite

_JOINERS = terms.CONTRAST | terms.CONCESSION | terms.CONJUNCTION  # they have no sentiment


def trained(vocabulary: Vocabulary, remarks: pl.DataFrame) -> SentimentTable:
    shape = len(vocabulary.terms), len(CONTEXTS)
    blank = SentimentTable(Strings.of(vocabulary.terms), vocabulary.roles, np.zeros(shape))
    texts = Reading.of(
        blank, remarks["text"].to_list(), np.zeros(len(remarks), np.int8)
    ).text_matrix()
    shared, own = _FEATURE_SPREAD * _features(vocabulary), sp.diags_array(_spreads(vocabulary))
    intercepts = remarks["source"].to_dummies().to_numpy()
    is_comment = pl.col("source") == "goemotions"
    weight = pl.when(is_comment).then(pl.col("sign").replace_strict(_COMMENT_WEIGHTS)).otherwise(1)
    fitted = logistic_weights(
        sp.hstack([texts @ shared, texts @ own, intercepts], format="csr"),
        remarks["sign"].to_numpy(),
        remarks.select(weight).to_series().to_numpy(),
    )
    for_shared, for_own, _ = np.split(fitted, np.cumsum([shared.shape[1], own.shape[1]]))
    general, corrections = (shared @ for_shared).reshape(shape), (own @ for_own).reshape(shape)
    weights = general + np.sign(corrections) * (np.abs(corrections) - _MIN_CORRECTION).clip(min=0)

    is_lost = np.nan_to_num(vocabulary.written)[:, None] * (weights - _MIN_KEPT * general) < 0
    weights[:, PLAIN] = np.where(is_lost, _MIN_KEPT * general, weights)[:, PLAIN]
    is_fault = vocabulary.roles & terms.BAD > 0
    weights[is_fault, NEGATED] = _NEGATED_FAULT
    weights[(vocabulary.roles & _JOINERS > 0) & np.isnan(vocabulary.written)] = 0
    weights[vocabulary.roles & terms.EVERYTHING > 0, clauses.ANSWERED] = _ANSWER
    weights[vocabulary.roles & terms.NOTHING > 0, clauses.ANSWERED] = -_ANSWER
    return SentimentTable(blank.terms, blank.roles, weights)


def _features(vocabulary: Vocabulary) -> Sparse:
    """Cells by features. Each context has features of its own."""

    def has(*roles: int) -> list[Array]:
        return [(vocabulary.roles & role > 0).astype(float) for role in roles]

    def parts(*valences: Array) -> list[Array]:
        return [part for some in valences for part in (some.clip(min=0), some.clip(max=0))]

    written, inferred = np.nan_to_num(vocabulary.written), vocabulary.inferred
    negation = terms.NEGATION | terms.NOTHING
    by_context = {
        PLAIN: [
            *parts(written, np.sign(written), *vocabulary.public.T),
            *parts(inferred * (written == 0), inferred * (written != 0)),
            *has(negation, terms.WISH, terms.CONDITION, terms.DOWNTONER),
        ],
        NEGATED: [
            *parts(vocabulary.valences),
            *has(terms.GOOD, terms.BAD, terms.BURDEN, terms.WISH, terms.EXCESS),
        ],
        clauses.WISHED: has(terms.COMPARISON, terms.BAD),
        clauses.EXCESSIVE: [np.ones(len(written))],
        clauses.SUPPOSED: [*parts(vocabulary.valences), *has(negation, terms.WISH)],
        clauses.MEASURED: [np.subtract(*has(terms.RISE, terms.FALL))],
    }
    contexts = np.eye(len(CONTEXTS))
    blocks = (
        sp.kron(sp.csr_array(np.column_stack(columns)), sp.csr_array(contexts[:, [context]]))
        for context, columns in by_context.items()
    )
    return sp.hstack(list(blocks), format="csr")


def _spreads(vocabulary: Vocabulary) -> Array:
    """How far each cell's correction may go. A word that is listed as neutral has none."""
    plain = np.where(np.isnan(vocabulary.written), _TERM_SPREAD, _WRITTEN_TERM_SPREAD)
    plain *= (vocabulary.written != 0) & (vocabulary.roles & terms.WISH == 0)
    spreads = np.zeros((len(plain), len(CONTEXTS)))
    spreads[1:, PLAIN], spreads[1:, NEGATED] = plain[1:], _NEGATED_SHARE * plain[1:]
    return spreads.ravel()
