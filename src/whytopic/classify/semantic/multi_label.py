"""Pseudo-labels for multi-label classification, where each label stands alone.

In a survey answer, each word raises an aspect of its own. In an article, the words share a subject,
and self-training finds it better than they do. A fit measures which kind of corpus it has.
"""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array, SparseRows
from whytopic.classify.method import Examples
from whytopic.classify.semantic.self_training import SelfTraining, corpus_trust, need_for_guesses
from whytopic.classify.semantic.settings import MULTI_LABEL as SETTINGS
from whytopic.classify.semantic.settings import SELF_TRAINING, WEIGHTING
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import PseudoLabels, distil
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import scaled
from whytopic.scoring.calibration import AdaptiveSoftmax, Gated
from whytopic.scoring.table import WeightTable
from whytopic.text.corpus import sample_rows


def multi_label_targets(
    embeddings: Embeddings,
    prior: WeightTable,
    semantic: WeightTable,
    examples: Examples,
    granularity: float,
) -> PseudoLabels:
    """`prior` has the words' own votes, and self-training starts from `semantic`."""
    corpus, (rows, answers) = embeddings.corpus, examples
    kept = _ubiquity_weights(corpus)
    damped, by_concept = (
        replace(corpus, tf=scaled(corpus.tf, columns=kept)),
        np.ones(len(corpus.vocabulary.salience)),
    )
    by_concept[corpus.concepts] = kept
    prior = replace(
        prior, sparse=SparseRows.of(scaled(prior.sparse.matrix, rows=by_concept[: len(prior)]))
    )
    unity, targets = _unity(corpus, prior), corpus.scores(prior)
    # Where nearly every text raises some aspect, a weaker word is enough to say which.
    coverage = np.sum(targets.max(axis=1) > SETTINGS.threshold) / (
        len(corpus) + SETTINGS.few_documents
    )
    gain = float(np.interp(coverage, SETTINGS.coverages, [1, SETTINGS.coverage_gain])) ** (
        1 - unity
    )
    prior, targets = prior.times(gain), targets * gain
    need = need_for_guesses(len(rows), prior.width)
    if len(rows) < len(corpus) and unity:
        proba = _main_subjects(embeddings, damped.scores(semantic), examples, granularity)
        # A second subject whose words are as strong as the first's is no chance mention.
        strongest = np.maximum(targets.max(axis=1, keepdims=True), SETTINGS.strong_score)
        proba = np.maximum(proba, SETTINGS.second_subject * np.maximum(targets / strongest, 0))
        unity *= corpus_trust(*targets.shape) ** 0.5
        gains = np.exp(unity * np.interp(proba, [0, 1], SETTINGS.log_gains))
        targets = (np.maximum(targets, 0) + unity * SETTINGS.subject_score) * gains
    low, high = SETTINGS.threshold * np.array(SETTINGS.margins)
    sides = (targets > high).astype(np.int8)
    targets = np.minimum(targets, high)
    targets[rows], sides[rows] = np.where(answers, high, low), 2 * answers - 1
    weights = np.full(len(corpus), need**2 * (SETTINGS.guess_weight if len(rows) else 1))
    weights[rows] = SETTINGS.example_weight
    prior = prior.times(np.interp(need, [0, 1], [SETTINGS.least_prior_share, 1]))
    labels = PseudoLabels(corpus, targets, prior, weights, SELF_TRAINING.penalty, sides)
    return _with_thresholds(labels, examples, embeddings.seed)


def _ubiquity_weights(corpus: Corpus) -> Array:
    """Down to 0 for a word that nearly every text has, like a placeholder: it parts none."""
    share = corpus.document_frequency / (len(corpus) + SETTINGS.few_documents)
    return np.asarray(np.interp(share, SETTINGS.ubiquitous_shares, [1, 0]))


def _unity(corpus: Corpus, table: WeightTable) -> float:
    """From 0 to 1: how far two halves of a document's words agree on a label, by Cohen's kappa."""
    known = int(corpus.concepts.searchsorted(len(table)))
    weights, features = table.rows(corpus.concepts[:known]), corpus.features[:, :known]
    random, pairs = np.random.default_rng(0), []
    for _ in range(SETTINGS.halvings):
        half = random.random((known, 1)) < 0.5
        scores = np.stack([features @ (weights * side) for side in (half, ~half)])
        speaks = (scores.max(axis=2) > SETTINGS.weak_share * SETTINGS.threshold).all(axis=0)
        pairs.append(scores.argmax(axis=2)[:, speaks])
    first, second = np.hstack(pairs)
    count = len(first) + SETTINGS.few_documents * SETTINGS.halvings
    by_chance = np.bincount(first, minlength=table.width) @ np.bincount(
        second, minlength=table.width
    )
    by_chance = by_chance / max(len(first), 1)
    kappa = (np.sum(first == second) - by_chance) / (count - by_chance)
    return float(np.interp(kappa, SETTINGS.kappa_range, [0, 1]))


def _main_subjects(
    embeddings: Embeddings, scores: Array, examples: Examples, granularity: float
) -> Array:
    """The probability that each label is a document's one subject, beside that of none."""
    scores = np.pad(scores, ((0, 0), (0, 1)), constant_values=SETTINGS.no_subject_score)
    is_single = examples.answers.sum(axis=1) <= 1
    answers = examples.answers[is_single]
    single = Examples(examples.rows[is_single], np.column_stack([answers, ~answers.any(axis=1)]))
    calibrator = Gated(
        AdaptiveSoftmax(WEIGHTING.inverse_temperature),
        scores.shape[1] - 1,
        WEIGHTING.catch_all_inverse_temperature,
    )
    training = SelfTraining(embeddings, scores, calibrator(scores), single, granularity, True)
    return training.proba()[:, :-1]


def _with_thresholds(labels: PseudoLabels, examples: Examples, seed: int) -> PseudoLabels:
    """Move each label's baseline, so that held-out examples get it as often as they have it."""
    (corpus, targets, prior, weights, penalty, sides), folds = labels, SETTINGS.folds
    drawn = sample_rows(len(examples.rows), SETTINGS.max_examples, seed)
    rows, answers = examples.rows[drawn], examples.answers[drawn]
    if len(rows) < SETTINGS.min_examples or prior is None or weights is None or sides is None:
        return labels
    held_out, fold_of = np.zeros(answers.shape), np.full(len(corpus), -1)
    fold_of[rows] = np.random.default_rng(seed).permutation(len(rows)) % folds
    for fold in range(folds):
        seen = (fold_of >= 0) & (fold_of != fold)
        part = PseudoLabels(
            corpus.subset(seen), targets[seen], prior, weights[seen], penalty, sides[seen]
        )
        held_out[fold_of[rows] == fold] = corpus.subset(fold_of == fold).scores(distil(part))
    counts, ranked = answers.sum(axis=0), -np.sort(-held_out, axis=0)
    around = np.clip([counts - 1, counts], 0, len(rows) - 1)
    thresholds = np.take_along_axis(ranked, around, axis=0).mean(axis=0)
    support = np.minimum(counts, len(rows) - counts)
    shifts = (SETTINGS.threshold - thresholds) * support / (support + SETTINGS.half_shift_at)
    shifts = np.minimum(shifts, SETTINGS.max_baseline * SETTINGS.threshold)
    return labels._replace(
        targets=targets + shifts, prior=replace(prior, baseline=prior.baseline + shifts)
    )
