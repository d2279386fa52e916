"""The texts that a person should look at: those to label next, and those coded wrongly."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.classifier import Classifier
from whytopic.classify.examples import examples_of, for_task
from whytopic.classify.interview import Interview
from whytopic.classify.method import residual_topics
from whytopic.errors import InputError
from whytopic.learning.examples import Examples
from whytopic.learning.noise import chances_of_error
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.results.cells import SEPARATOR, Cell, read_answers
from whytopic.results.known import USER
from whytopic.results.ranks import named
from whytopic.text.corpus import Texts, as_texts

if TYPE_CHECKING:
    import polars as pl


def worth_checking(classifier: Classifier, texts: Texts, n: int) -> list[int]:
    """Choose the texts that a person should label next, as `fit` does for a labeller.

    They are close calls that are like many others and unlike each other, and likely texts of each
    label that has no example yet.

    Args:
        classifier: A fitted or unfitted classifier.
        texts: The candidates.
        n: How many to choose.

    Returns:
        Their rows, best first, with no text twice, and none that a person has answered.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"])
        >>> worth_checking(clf, ["A spacecraft in orbit", "Astronauts played football"], 1)
        [1]
    """
    strings = as_texts(texts)
    if not strings:
        return []
    given = classifier._remembered(strings)
    sure = {row: x.topics for row, x in given.items() if x.by == USER}
    task = classifier._task_for(strings)
    interview = Interview(task, strings, classifier._seed(), sure)
    if hearsay := {row: x.topics for row, x in given.items() if x.by != USER}:
        interview.learn(sure, hearsay)
    return interview.questions(n)


def doubtful_codes(classifier: Classifier, texts: Texts, y: Iterable[Cell]) -> "pl.DataFrame":
    """List the coded rows whose code is probably wrong.

    Each code is judged by the label names and by the other rows' codes, without its own.

    Args:
        classifier: It gives the labels and the settings. It need not be fitted, and is not changed.
        texts: The texts, of shape (n_texts,).
        y: Their codes, as for `fit`. None marks a row that is not coded.

    Returns:
        A Polars table, surest first: `row`, `text`, its `code`, the `suggested` one, and `doubt`,
        the estimated chance that the code is wrong, which is above a half.

    Examples:
        >>> texts = ["A rocket", "The moon", "In orbit", "A late goal", "Tennis", "Football"]
        >>> codes = ["space", "space", "space", "sport", "sport", "space"]
        >>> doubtful_codes(TopicClassifier(["space", "sport"]), texts, codes)["row"][0]
        5
    """
    import polars as pl

    strings, codebook, task = as_texts(texts), classifier.codebook, classifier._task()
    answers = read_answers(y, codebook, len(strings)).topics
    if all(ids is None for ids in answers):
        raise InputError("No row has a code, so there is none to doubt.")

    def cell(ids: Iterable[int]) -> str:
        return SEPARATOR.join(codebook.names[id_] for id_ in ids if id_ < len(codebook)) or "none"

    lines, parts = [], -(-len(strings) // SAMPLE_SIZE)
    for rows in (range(start, len(strings), parts) for start in range(parts)):
        coded = {at: ids for at, row in enumerate(rows) if (ids := answers[row]) is not None}
        interview = Interview(task, strings[rows.start :: parts], classifier._seed(), coded)
        at, marks = for_task(examples_of(coded, len(codebook)), task)
        documents = interview.documents(at.tolist())
        if not (is_read := documents >= 0).any():
            continue
        given = Examples(documents[is_read], marks[is_read])
        doubts = chances_of_error(interview.engine, interview.logits, given)
        suggested = interview.engine.link.applies(interview.logits[given.rows])
        for index in np.flatnonzero((doubts > 0.5) & (suggested != given.answers).any(axis=1)):
            row, ours = rows[at[is_read][index]], np.flatnonzero(suggested[index]).tolist()
            lines.append((row, strings[row], cell(answers[row] or ()), cell(ours), doubts[index]))
    schema = {"row": int, "text": str, "code": str, "suggested": str, "doubt": float}
    table = pl.DataFrame(lines, schema, orient="row")
    return table.sort("doubt", "row", descending=[True, False])


def closest_calls(classifier: Classifier, texts: Texts) -> tuple[Array, Array, Array]:
    """For each text of a multi-label classifier, the label that is nearest to its threshold.

    Gives its name, its probability, and the distance in log odds, which is infinite for a text
    with no usable word.
    """
    proba = np.concatenate(classifier._map(classifier._rule().proba, texts))
    threshold = 0.5 if classifier.min_score is None else classifier.min_score
    distances = np.abs(_log_odds(proba) - _log_odds(np.array(threshold)))
    distances[~proba.any(axis=1)] = np.inf
    distances[:, residual_topics(classifier.taxonomy)] = np.inf  # no threshold decides "Other"
    at = np.arange(len(proba)), distances.argmin(axis=1)
    return named(classifier.codebook, at[1]), proba[at], distances[at]


def _log_odds(proba: Array) -> Array:
    clipped = proba.clip(1e-12, 1 - 1e-12)
    return np.asarray(np.log(clipped / (1 - clipped)))
