"""Evaluation of a classifier, or of any predictions, against gold labels."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.estimator import TopicClassifier
from whytopic.errors import InputError, WhytopicWarning
from whytopic.evaluate.classifier_report import (
    CONFUSIONS_EXPLAINED,
    ClassifierReport,
    Confusion,
    Cutoff,
)
from whytopic.evaluate.gold import (
    Column,
    Names,
    check_gold,
    distinct,
    read_column,
    require_gold,
    unknown_labels,
)
from whytopic.evaluate.metrics import NO_LABEL, Outcomes, paired, wilson_interval
from whytopic.io.columns import listed
from whytopic.results.routing import tally
from whytopic.scoring.decomposition import Decomposition
from whytopic.scoring.scorer import Scorer
from whytopic.text.corpus import Texts, as_list, as_texts, is_missing, sample_rows

_CUTOFFS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_TEXTS = 200
_WORDS = 8


@dataclass(frozen=True)
class EvaluationSet:
    """The texts that a classifier is evaluated on, with gold labels in its own spelling."""

    texts: list[str]
    gold: list[Names]
    without_gold: int
    examples: int

    @classmethod
    def of(cls, classifier: TopicClassifier, texts: Texts, gold: Column) -> "EvaluationSet":
        strings, labels = as_texts(texts), classifier.classes_.tolist()
        truths = read_column(gold, len(strings), labels)
        require_gold(truths)
        if classifier.allow_other or classifier.multi_label:
            truths = _with_others(truths, labels)
        else:
            check_gold(truths, labels)
        is_example = classifier.is_example(strings)
        labelled = [row for row, names in enumerate(truths) if names]
        rows = [row for row in labelled if not is_example[row]]
        if not rows:
            raise InputError(
                "Every text with a gold label was used as an example, so none is left to score. "
                "Keep some gold labels out of the examples."
            )
        left_out = len(strings) - len(labelled), len(labelled) - len(rows)
        return cls([strings[row] for row in rows], [truths[row] for row in rows], *left_out)


def evaluate_classifier(
    classifier: TopicClassifier, texts: Texts, gold: Column
) -> ClassifierReport:
    """Evaluate a classifier as it stands, on the texts that have a gold label.

    No answer is a wrong answer. Where a text has several gold labels, any of them is right.
    Texts whose labels the classifier was fitted on are left out.

    Args:
        classifier: A `TopicClassifier`, fitted or not.
        texts: The texts.
        gold: For each text a label, a list of labels, or a missing value.

    Returns:
        Accuracy, F1, kappa and the confusions, with the words behind the commonest.

    Raises:
        InputError: A gold label is not among the classifier's labels, or no text has one.

    Examples:
        >>> from whytopic import TopicClassifier
        >>> classifier = TopicClassifier(["space", "sport"])
        >>> evaluate_classifier(classifier, ["A rocket in orbit"], ["space"]).accuracy.value
        1.0
    """
    data = EvaluationSet.of(classifier, texts, gold)
    labels, scores = classifier.rank(data.texts)
    answers = answers_in(labels[:, 0], classifier.unknown)
    report = _report(data.gold, answers, scores[:, 0], classifier.multi_label)
    report = replace(report, without_gold=data.without_gold, examples=data.examples)
    pairs = list(map(paired, data.gold, answers))
    topics = {name: topic for topic, name in enumerate(classifier.classes_.tolist())}
    for mistake in report.mistakes[:CONFUSIONS_EXPLAINED]:
        if mistake.predicted in topics:
            pair = mistake.gold, mistake.predicted
            confused = [text for text, its in zip(data.texts, pairs, strict=True) if its == pair]
            ends = topics.get(mistake.gold), topics[mistake.predicted]
            mistake.words.extend(misleading_words(classifier.model.scorer, confused, *ends))
    return report


def evaluate_predictions(
    gold: Column, predicted: Column, scores: Iterable[Any] | None = None
) -> ClassifierReport:
    """Evaluate any model's predictions against gold labels.

    Args:
        gold: For each text a label, a list of labels, or a missing value.
        predicted: The predictions, in the same form.
        scores: Each prediction's confidence, from 0 to 1, to set precision against coverage.

    Returns:
        Accuracy, F1, kappa and the confusions.

    Examples:
        >>> evaluate_predictions(["a", "b"], ["a", "a"]).mistakes[0].gold
        'b'
    """
    truths, answers, rows = _aligned(gold, predicted)
    labels, answered = distinct(truths), distinct(answers)
    unused = unknown_labels(answers, labels)
    if answered and len(unused) == len(answered):
        raise InputError(
            f"No prediction ({listed(unused, 5)}) is a gold label ({listed(labels, 5)}). "
            "Give both the same names."
        )
    if unused and (missed := unknown_labels(truths, answered)):
        message = (
            f"Only the predictions have {listed(unused, 5)}, and only the gold labels "
            f"{listed(missed, 5)}. If those mean the same, give them the same name."
        )
        warnings.warn(message, WhytopicWarning, stacklevel=2)
    confidences = None if scores is None else _confidences(scores, len(rows))[rows]
    report = _report(truths, answers, confidences, any(len(names) > 1 for names in answers))
    return replace(report, without_gold=int((~rows).sum()))


def accuracy(gold: Column, predicted: Column) -> float:
    """Compute the accuracy, by the rules of `evaluate_classifier`.

    Args:
        gold: For each text a label, a list of labels, or a missing value.
        predicted: The predictions, in the same form.

    Returns:
        The share of right answers among the texts that have a gold label.

    Examples:
        >>> accuracy(["a", "b", None], ["a", "a", "b"])
        0.5
    """
    truths, answers, _ = _aligned(gold, predicted)
    return float(np.mean([right == found for right, found in map(paired, truths, answers)]))


def answers_in(predicted: Iterable[Any], unknown: str | None = None) -> list[Names]:
    """Convert a model's own predictions to tuples of labels."""
    return [
        tuple(answer) if isinstance(answer, list) else () if answer == unknown else (answer,)
        for answer in predicted
    ]


def _aligned(gold: Column, predicted: Column) -> tuple[list[Names], list[Names], Array]:
    """Both columns at the rows that have a gold label, and a mask of those rows."""
    truths = read_column(gold)
    require_gold(truths)
    answers = read_column(predicted, len(truths), distinct(truths))
    answers = [answer for answer, names in zip(answers, truths, strict=True) if names]
    return list(filter(None, truths)), answers, np.array(list(map(bool, truths)))


def _confidences(scores: Iterable[Any], size: int) -> Array:
    try:
        cells = [
            None if is_missing(cell) or cell == "" else cell for cell in as_list(scores, "scores")
        ]
        values = np.array([c.replace(",", ".") if isinstance(c, str) else c for c in cells], float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The scores must be numbers ({error}). Check the column.") from error
    if values.shape != (size,) or (values < 0).any() or (values > 1).any():
        raise InputError(f"Give a score from 0 to 1 for each of the {size:,} texts.")
    return values


def _with_others(truths: list[Names], labels: list[str]) -> list[Names]:
    """Map unknown gold labels to no label, for a classifier that may abstain."""
    if not (others := unknown_labels(truths, labels)):
        return truths
    if len(others) == len(distinct(truths)):
        check_gold(truths, labels)
    message = f"These gold labels are taken as other subjects: {listed(others, 8)}."
    warnings.warn(message, WhytopicWarning, stacklevel=4)
    known = set(labels)
    return [names and (tuple(n for n in names if n in known) or (NO_LABEL,)) for names in truths]


def _report(
    gold: Sequence[Names], answers: Sequence[Names], scores: Array | None, several: bool
) -> ClassifierReport:
    outcomes = Outcomes(gold, answers, several)
    counts = outcomes.confusions()
    totals: Counter[str] = Counter()
    for (truth, _), count in counts.items():
        totals[truth] += count
    macro_f1, by_label = outcomes.f1()
    scored = None if scores is None else _scored(gold, answers, scores)
    return ClassifierReport(
        texts=len(gold),
        without_gold=0,
        examples=0,
        accuracy=outcomes.accuracy(),
        macro_f1=macro_f1,
        kappa=outcomes.kappa(),
        by_label=by_label,
        confusions=[
            Confusion(*pair, counts[pair], wilson_interval(counts[pair], totals[pair[0]]), [])
            for pair in sorted(counts, key=lambda pair: (-counts[pair], pair))
        ],
        cutoffs=_cutoffs(*scored, len(gold)) if scored else [],
        _tally=tally(*scored) if scored else None,
    )


def _scored(gold: Sequence[Names], answers: Sequence[Names], scores: Array) -> tuple[Array, Array]:
    """For each text that has an answer: its score, and whether it is right."""
    is_right = np.array([right == found for right, found in map(paired, gold, answers)])
    is_answered = np.array(list(map(bool, answers)))
    return np.nan_to_num(scores)[is_answered], is_right[is_answered]


def _cutoffs(scores: Array, is_right: Array, texts: int) -> list[Cutoff]:
    """Precision and coverage at each round threshold that keeps a different set of texts."""
    cutoffs = {}
    for cutoff in _CUTOFFS:
        kept = scores >= cutoff
        if (count := int(kept.sum())) and count not in cutoffs:
            precision = wilson_interval(is_right[kept].sum(), count)
            cutoffs[count] = Cutoff(cutoff, count / texts, precision)
    return list(cutoffs.values())


def misleading_words(scorer: Scorer, texts: list[str], gold: int | None, answer: int) -> list[str]:
    """The terms whose contributions to `answer` most exceed those to `gold`, over the texts."""
    parts = Decomposition(scorer, [texts[row] for row in sample_rows(len(texts), _TEXTS, seed=0)])
    _, concepts, amounts = parts.contributions(parts.columns(answer))
    if gold is not None:
        amounts = amounts - parts.contributions(parts.columns(gold)).amounts
    margins: dict[int, float] = defaultdict(float)
    for concept, amount in zip(concepts.tolist(), amounts.tolist(), strict=True):
        margins[concept] += amount
    strongest = sorted(margins, key=lambda concept: -margins[concept])[:_WORDS]
    spellings = scorer.tokenizer.spellings_in(texts)
    return [
        spellings.get(concept) or scorer.tokenizer.lexicon.terms[concept]
        for concept in strongest
        if margins[concept] > 0
    ]
