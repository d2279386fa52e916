"""`watch`: how a new batch differs from the texts that a classifier was fitted on."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from whytopic.arrays import Array, SparseRows
from whytopic.classify.classifier import Classifier
from whytopic.errors import InputError
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.model import Decisions, score_sums
from whytopic.text.corpus import Texts, as_texts, sample_rows

_FALSE_ALARMS = 0.01  # the chance of any, in the tests of all the labels
_LEAST_RATIO = 1.5  # of a share to what it was, or the reverse
_LEAST_CHANGE = 0.1  # of a mean score
_LEAST_SCORES = 10  # for a mean
_OPTIMISM = 1.6  # by which a mean score falls outside the fit, times the root of the label's size
_EXAMPLES, _WORDS = 3, 6

_SUBJECTS = {"name": str, "size": int, "share": float, "words": list[str], "examples": list[str]}
_SUBJECTS |= {"sent_to": list[str], "rows": list[int]}


@dataclass(frozen=True)
class Drift:
    """What has changed in a batch. It is false where nothing has.

    Attributes:
        subjects: A Polars table of the subjects that no label covers, largest first: `name`,
            `size`, `share`, `words`, `examples`, the labels that it is `sent_to`, and its `rows`.
        labels: A table of the labels that moved: `label`, what `moved` ("share", "confidence" or
            both), `share_before`, `share_now`, `score_before` and `score_now`.
        texts: How many texts were compared. Of more than 20,000, that many are drawn.
    """

    subjects: pl.DataFrame
    labels: pl.DataFrame
    texts: int

    def __bool__(self) -> bool:
        return bool(len(self.subjects) or len(self.labels))


def watch(classifier: Classifier, texts: Texts) -> Drift:
    """Find the new subjects in a batch, and the labels whose share or confidence has moved.

    Args:
        classifier: A fitted one. It holds what is needed of its own texts.
        texts: The new batch, of shape (n_texts,).

    Returns:
        The subjects and the labels. Both are empty for a batch like the classifier's own texts.

    Raises:
        InputError: The classifier was not fitted, or there is no text to read.

    Examples:
        >>> texts = ["A rocket in orbit", "A late goal"]
        >>> bool(watch(TopicClassifier(["space", "sport"]).fit(texts), texts))
        False
    """
    from whytopic.analysis.novelty import new_groups

    if not classifier.term_counts_:
        raise InputError(
            "This model was not fitted, so there are no texts to compare a batch with."
        )
    strings, tokenizer = as_texts(texts), classifier.model.scorer.tokenizer
    rows = np.array(sample_rows(len(strings), SAMPLE_SIZE, classifier._seed()), int)
    sample = classifier._texts([strings[row] for row in rows], tokenizer)
    if all(classifier.skip_reasons(sample)):
        raise InputError("The batch has no text with a usable word.")
    rule, width = classifier._unrouted_rule, len(classifier.codebook)
    chunks = classifier.model.scorer.map(lambda scores: rule.decide(scores, 1), sample)
    selected = [ids for chunk in chunks for ids in chunk.selected()]
    with repeatable_algebra():
        embeddings = Pipeline(tokenizer, classifier._own_knowledge()).embed(sample)
        corpus = embeddings.corpus
        documents, firsts = np.unique(corpus.documents, return_index=True)
        firsts = firsts[documents >= 0]
        now = TopicTermCounts.overlapping(corpus.counts, [selected[at] for at in firsts], width)
        best = np.array([(selected[at] or [width])[0] for at in firsts])
        groups = new_groups(embeddings, now, _comparable(classifier.term_counts_, now), best)
    members = [np.flatnonzero(np.isin(corpus.documents, group)) for group in groups]
    lines = [
        _described(classifier, [sample[at] for at in some], [selected[at] for at in some])
        | {"size": round(len(some) * len(strings) / len(sample)), "share": len(some) / len(sample)}
        | {"rows": rows[some].tolist()}
        for some in sorted(members, key=len, reverse=True)
    ]
    subjects = pl.DataFrame(lines, _SUBJECTS)
    return Drift(subjects, _moved_labels(classifier, sample, chunks), len(sample))


def _comparable(before: TopicTermCounts, now: TopicTermCounts) -> TopicTermCounts:
    """The earlier counts, with the topics and the longer vocabulary of the later ones."""
    matrix = before.counts.to_sparse()
    matrix.resize(len(now), now.counts.width)
    texts = np.pad(before.texts, (0, max(len(now) - len(before), 0)))[: len(now)]
    return replace(before, counts=SparseRows.of(matrix), texts=texts, phrases=None)


def _described(
    classifier: Classifier, texts: list[str], given: list[list[int]]
) -> dict[str, object]:
    from whytopic.discover.estimator import TopicModel
    from whytopic.estimator import fit_quietly

    shared = {key: getattr(classifier, key) for key in ("knowledge", "ignore", "email")}
    topic = fit_quietly(TopicModel(1, **shared), texts).topics_[0]
    ids, counts = np.unique([id_ for some in given for id_ in some], return_counts=True)
    sent_to = [classifier.topic_names[ids[at]] for at in np.argsort(-counts, kind="stable")[:3]]
    words, examples = list(topic.words[:_WORDS]), list(topic.examples[:_EXAMPLES])
    return {"name": topic.name, "words": words, "examples": examples, "sent_to": sent_to}


def _moved_labels(
    classifier: Classifier, texts: list[str], chunks: list[Decisions]
) -> pl.DataFrame:
    from scipy.stats import hypergeom

    counts, width = classifier.term_counts_, len(classifier.codebook)
    assert counts
    level, size = _FALSE_ALARMS / width / 2, round(counts.size)
    every = np.ones(len(texts), bool)
    old, new = counts.texts[:width].round(), score_sums(chunks, every, width)[:, 0]
    tails = hypergeom(size + len(texts), (old + new).astype(int), len(texts))  # Fisher's exact test
    shares = old / size, new / len(texts)
    is_large = np.maximum(*shares) >= _LEAST_RATIO * np.minimum(*shares)
    is_large |= np.abs(shares[1] - shares[0]) >= _LEAST_CHANGE
    in_share = is_large & (np.minimum(tails.cdf(new), tails.sf(new - 1)) < level)
    before = np.zeros((width, 3)) if classifier.score_sums_ is None else classifier.score_sums_
    now = score_sums(chunks, ~classifier.is_example(texts), width)
    means, in_score = _moved_scores(before, now, level)
    moved = np.array(["", "share", "confidence", "share and confidence"])[in_share + 2 * in_score]
    columns = {"label": list(classifier.topic_names.values()), "moved": moved.tolist()}
    columns |= zip(("share_before", "share_now"), shares, strict=True)
    columns |= zip(("score_before", "score_now"), means, strict=True)
    table = pl.DataFrame(columns, nan_to_null=True).filter(pl.col("moved") != "")
    return table.sort((pl.col("share_now") - pl.col("share_before")).abs(), descending=True)


def _moved_scores(before: Array, now: Array, level: float) -> tuple[Array, Array]:
    """Each label's mean score before and now, and whether it moved, by Welch's test.

    A model is a little surer of the texts that it was fitted on, so so much of a fall is expected.
    """
    from scipy.special import stdtr

    sizes, sums, squares = np.moveaxis(np.array([before, now]), 2, 0)
    means = np.divide(sums, sizes, out=np.full(sizes.shape, np.nan), where=sizes > 0)
    errors = np.sqrt(((squares / sizes.clip(1) - means**2).clip(1e-3) / sizes.clip(1)).sum(axis=0))
    change, fewest = means[1] - means[0], sizes.min(axis=0)
    expected = _OPTIMISM / np.sqrt(sizes[0].clip(1))
    excess = np.where(change < 0, -change - expected, change)
    is_sure = stdtr(fewest.clip(2) - 1, -excess / errors) < level
    return means, is_sure & (np.abs(change) >= _LEAST_CHANGE) & (fewest >= _LEAST_SCORES)
