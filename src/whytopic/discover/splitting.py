"""Part one topic into several."""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.discover.columns import picked, with_table
from whytopic.discover.description import described
from whytopic.discover.findings import Findings, best_places, typical
from whytopic.discover.grouping import Grouping, as_shares
from whytopic.discover.reading import distinct_sample
from whytopic.discover.refinement import refined
from whytopic.discover.tally import Tally
from whytopic.discover.topic import Topic
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.distillation import distil
from whytopic.learning.sample import SAMPLE_SIZE, Vocabulary
from whytopic.scoring.table import WeightTable
from whytopic.text.corpus import sample_rows

_GAP = 0.3  # between the parts' scores; a wider one moves the topic's borders with the others


def split(
    findings: Findings, place: int, parts: int, texts: list[str], knowledge: Knowledge, seed: int
) -> tuple[Findings, Array]:
    """The findings with the largest part under the topic's id, and each text's id under them.

    Each part has the topic's weights, plus a small change that tells it from the other parts.
    """
    scorer, topics = findings.model.scorer, findings.topics
    before = scorer.best(texts)
    members = np.flatnonzero(before == place)
    own = [texts[row] for row in members[sample_rows(len(members), SAMPLE_SIZE, seed)]]
    counts = scorer.tokenizer.matrix(own)
    change = _differences(counts, Vocabulary.of(scorer.tokenizer, knowledge), parts, seed)
    if change is None:
        raise InputError(f"Topic {topics[place].id} has too few different texts for {parts} parts.")
    places = [place, *range(len(topics), len(topics) + parts - 1)]
    model = with_table(findings.model, _parted(scorer.table, change, places))
    model = replace(model, goals=model.goals + [[]] * (parts - 1))

    after, scores = model.scorer.best(texts), model.scorer.scores(own)
    sizes = _sizes(topics, before, after, places)
    topics = topics + [Topic(findings.next_id + part) for part in range(parts - 1)]
    topics = [replace(topic, size=size) for topic, size in zip(topics, sizes, strict=True)]
    for part in places:
        topics[part] = replace(topics[part], examples=typical(own, scores, part))
    old = len(findings.topics)
    both = findings.tally.beside(Tally.of(counts, best_places(scores), len(topics)))
    tally = both.summed([[old + p if p in places else p] for p in range(len(topics))])
    result = Findings(model, topics, tally, findings.next_id + parts - 1)
    return described(result, places, knowledge), result.ids[after]


def _differences(
    counts: Sparse, vocabulary: Vocabulary, parts: int, seed: int
) -> WeightTable | None:
    """A column for each part, largest first, that is 0 for its texts and less for the others'."""
    if not counts.nnz:
        return None
    sample = distinct_sample(counts, vocabulary, seed)
    shares = refined(sample, as_shares(Grouping(sample).groups(parts)))
    shares = shares[:, np.argsort(-shares.sum(axis=0), kind="stable")]
    return distil(sample, _GAP * (shares - 1)).table() if shares.shape[1] == parts else None


def _parted(table: WeightTable, change: WeightTable, places: list[int]) -> WeightTable:
    is_own = table.column_topics == places[0]
    others, own = np.flatnonzero(~is_own), np.flatnonzero(is_own)
    parts = np.repeat(np.arange(len(places)), len(own))
    owners = np.concatenate([table.column_topics[others], np.array(places)[parts]])
    copied = picked(table, np.concatenate([others, np.tile(own, len(places))]), owners)
    return copied.plus(picked(change, np.concatenate([np.full(len(others), -1), parts]), owners))


def _sizes(topics: list[Topic], before: Array, after: Array, places: list[int]) -> list[int]:
    """Old sizes, moved in the way that these texts moved; exact if they are the fitted ones."""
    moves = np.zeros((len(topics), len(topics) + len(places) - 1))
    known = (before >= 0) & (after >= 0)
    np.add.at(moves, (before[known], after[known]), 1)
    unseen = np.flatnonzero(~moves.any(axis=1))
    moves[unseen, unseen] = 1
    sizes = [topic.size for topic in topics] @ (moves / moves.sum(axis=1, keepdims=True))
    return list(np.diff(np.rint(np.cumsum(sizes)), prepend=0).astype(int).tolist())
