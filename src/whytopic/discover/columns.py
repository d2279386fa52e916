"""Weight tables rearranged and added, as edits to topics need."""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array, SparseRows
from whytopic.scoring.model import Model
from whytopic.scoring.table import WeightTable


def with_table(model: Model, table: WeightTable) -> Model:
    return replace(model, scorer=replace(model.scorer, table=table))


def picked(table: WeightTable, columns: Array, owners: Array) -> WeightTable:
    """Some columns of a table, under new owners. A column may repeat, and -1 gives an empty one."""
    kept = (columns >= 0).astype(np.float32)
    factors = table.factors
    if factors:
        anchors, places = np.nonzero(factors.anchor_columns[:, None] == columns)
        factors = replace(
            factors,
            directions=factors.directions[columns] * kept[:, None],
            offsets=factors.offsets[columns] * kept,
            anchors=factors.anchors[anchors],
            anchor_columns=places,
        )
    sparse = table.sparse.to_sparse()
    sparse.resize(len(table), len(table.column_topics) + 1)
    return replace(
        table,
        baseline=table.baseline[columns] * kept,
        column_topics=owners,
        sparse=SparseRows.of(sparse[:, columns]),
        factors=factors,
        dense=None if table.dense is None else table.dense[:, columns] * kept,
    )
