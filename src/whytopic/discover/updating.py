"""Learn from more texts, in bounded memory and with the old texts gone.

Bags of words drawn from the tally stand in for the old texts, and hold the old weights in place
while the new texts correct them. A group of new texts that is unlike every topic becomes one.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from whytopic.arrays import Array, Sparse
from whytopic.discover.columns import picked
from whytopic.discover.description import described
from whytopic.discover.findings import Findings, best_places, typical
from whytopic.discover.grouping import Grouping, as_shares
from whytopic.discover.kinship import centres
from whytopic.discover.reading import distinct_sample
from whytopic.discover.refinement import refined
from whytopic.discover.tally import Tally
from whytopic.discover.topic import Topic
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.distillation import distil
from whytopic.learning.sample import SAMPLE_SIZE, Sample, Vocabulary
from whytopic.learning.vocabulary import with_new_words
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.text.corpus import sample_rows

_STAND_INS = 4000
_LEAST_TEXTS = 5  # of a new topic
_FAMILIAR = 0.8  # the cosine from which a group belongs to a topic that there is
_AKIN = 0.65  # the cosine from which two unfamiliar groups are one topic
_FEW_WORDS = 40


def updated(
    findings: Findings, texts: list[str], most: int | None, knowledge: Knowledge, seed: int
) -> tuple[Findings, Array]:
    """The findings after these texts, with at most `most` topics; and each text's id."""
    batch = [texts[row] for row in sample_rows(len(texts), SAMPLE_SIZE, seed)]
    tokenizer, old = with_new_words(findings.model.scorer.tokenizer, batch), len(findings.topics)
    counts, vocabulary = tokenizer.matrix(batch), Vocabulary.of(tokenizer, knowledge)
    if not counts.nnz:
        return findings, np.full(len(texts), -1)
    sample = distinct_sample(counts, vocabulary, seed)
    room = len(sample) if most is None else max(most - old, 0)
    novel = _novel_groups(sample, counts[sample.rows], findings.tally, room, knowledge)
    stand_ins = _stand_ins(findings.tally, counts.shape[1], seed)
    both = Sample.counted(vstack([counts[sample.rows], stand_ins], "csr"), vocabulary, seed)
    scorer = Scorer(tokenizer, _corrected(findings.model.scorer.table, both, novel))

    total = scorer.table.topic_count
    places, scores = scorer.best(texts), scorer.scores(batch)
    sizes = np.bincount(places + 1, minlength=total + 1)[1:].tolist()
    topics = findings.topics + [Topic(findings.next_id + new) for new in range(total - old)]
    topics = [
        replace(t, size=t.size + size, examples=t.examples or typical(batch, scores, place))
        for place, (t, size) in enumerate(zip(topics, sizes, strict=True))
    ]
    tally = findings.tally.beside(Tally.of(counts, best_places(scores), total))
    tally = tally.summed([[p, old + p] if p < old else [old + p] for p in range(total)])
    goals = findings.model.goals + [[]] * (total - old)
    model = replace(findings.model, scorer=scorer, goals=goals)
    result = Findings(model, topics, tally, findings.next_id + total - old)
    return described(result, range(total), knowledge, keep_names=True), result.ids[places]


def _novel_groups(
    sample: Sample, counts: Sparse, tally: Tally, room: int, knowledge: Knowledge
) -> Array:
    """For each text, the number of its new topic, largest first, or -1."""
    if not room or len(sample) < _LEAST_TEXTS:
        return np.full(len(sample), -1)
    grouping = Grouping(sample)
    groups = refined(sample, as_shares(grouping.groups(grouping.natural_count()))).argmax(axis=1)
    sizes = np.bincount(groups)
    likeness = _likeness(tally.beside(Tally.of(counts, groups, len(sizes))), knowledge)
    to_topics, to_groups = np.hsplit(likeness[len(tally) :], [len(tally)])
    owners = np.full(len(sizes), -1)
    for group in np.flatnonzero(to_topics.max(axis=1) < _FAMILIAR):
        kin = (to_groups[group] >= _AKIN) & (owners >= 0)
        owners[np.isin(owners, owners[kin])] = owners[group] = group
    totals = np.bincount(owners + 1, sizes, len(sizes) + 1)[1:]
    kept = np.argsort(-totals, kind="stable")[: min(room, int((totals >= _LEAST_TEXTS).sum()))]
    numbers = np.full(len(sizes) + 1, -1)
    numbers[kept] = np.arange(len(kept))
    return np.asarray(numbers[owners][groups])


def _likeness(tally: Tally, knowledge: Knowledge) -> Array:
    """The topics' cosines, raised by what chance takes from those that have few words."""
    words = np.maximum(tally.counts.matrix.sum(axis=1), _FEW_WORDS)
    points = centres(tally, knowledge) * np.sqrt(1 + _FEW_WORDS / words)[:, None]
    return np.asarray(points @ points.T)


def _stand_ins(tally: Tally, width: int, seed: int) -> Sparse:
    """Bags of words that have each concept about as often as each topic's texts had it."""
    random, bags = np.random.default_rng(seed), [csr_array((0, width), dtype=np.float32)]
    share = min(1, _STAND_INS / max(tally.texts.sum(), 1))
    for place in np.flatnonzero(tally.texts).tolist():
        concepts, counts = tally.of_topic(place)
        size = int(np.ceil(share * tally.texts[place]))
        rounded = (counts * size / tally.texts[place] + random.random(len(counts))).astype(int)
        columns = np.repeat(concepts, rounded)
        rows = random.integers(size, size=len(columns), dtype=np.int32)
        bags.append(csr_array((np.ones(len(rows), np.float32), (rows, columns)), (size, width)))
    return vstack(bags, "csr")


def _corrected(table: WeightTable, sample: Sample, novel: Array) -> WeightTable:
    """The sample has the new texts first, then the stand-ins, whose scores are to stay."""
    old, count = len(table.column_topics), int(novel.max()) + 1
    columns = np.concatenate([np.arange(old), np.full(count, -1)])
    table = picked(
        table, columns, np.append(table.column_topics, table.topic_count + np.arange(count))
    )
    scores = sample.scores(table)
    new = scores[: len(novel)]
    best = np.where(novel >= 0, old + novel, new[:, :old].argmax(axis=1))
    errors = np.zeros_like(scores)
    errors[: len(novel)] = as_shares(best, old + count) - new
    return distil(sample, errors).table(table)
