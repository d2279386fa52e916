"""The texts that have other labels in one result than in another."""

import polars as pl

from whytopic.results.codebook import NO_TOPIC
from whytopic.text.corpus import sample_rows
from whytopic.web import limits
from whytopic.web.projects.history import Change
from whytopic.web.projects.result import Result, texts_at
from whytopic.web.projects.schemas import LabelChange, MovedText, Moves

_CHARACTERS_SHOWN = 300


def count_moved(before: Result, after: Result) -> int:
    """A text whose label was only merged into another does not count."""
    roots = {label: after.state.root(label) for label in before.state.labels}
    old, new = _pairs(before).with_columns(pl.col("topic").replace(roots)), _pairs(after)
    return pl.concat([_without(old, new), _without(new, old)])["row"].n_unique()


def moves(change: Change, before: Result, after: Result) -> Moves:
    old, new = _pairs(before), _pairs(after)
    lost, gained = _without(old, new), _without(new, old)
    losses, gains = (dict(pairs["topic"].value_counts().rows()) for pairs in (lost, gained))
    names = {x.id: x.name for result in (before, after) for x in result.state.labels.values()}
    labels = [
        LabelChange(id=id_, name=names.get(id_), gained=gains.get(id_, 0), lost=losses.get(id_, 0))
        for id_ in (*names, NO_TOPIC)
    ]
    moved = pl.concat([lost, gained])["row"].unique().sort()
    rows = moved.gather(list(sample_rows(len(moved), limits.MOVED_TEXTS, 0))).sort().to_list()
    texts = texts_at(after.table, rows)
    was, now = (x.results.take(rows).lists().to_list() for x in (before, after))
    return Moves(
        edit=change.id,
        summary=change.summary,
        moved=len(moved),
        labels=sorted(labels, key=lambda label: label.lost - label.gained),
        texts=[
            MovedText(row=row, text=(texts[row] or "")[:_CHARACTERS_SHOWN], before=old, after=new)
            for row, old, new in zip(rows, was, now, strict=True)
        ],
    )


def _pairs(result: Result) -> pl.DataFrame:
    return result.results.by_topic.select("row", "topic")


def _without(pairs: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    return pairs.join(others, on=["row", "topic"], how="anti")
