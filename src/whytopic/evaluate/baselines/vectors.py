"""ZeSTE's baselines that use a pack's vectors and not its graph."""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array, SparseRows, largest_positive, unit_rows
from whytopic.classify.labels import read_label
from whytopic.classify.method import Task
from whytopic.learning.sample import Vocabulary
from whytopic.scoring.factors import Factors
from whytopic.scoring.scales import Unscaled
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable

NEIGHBOURS = 1000


def averaged_vectors(task: Task, texts: list[str]) -> list[str | None]:
    """The label whose vector has the highest cosine with the mean vector of the text's words."""
    vectors, size = (
        Vocabulary.of(task.tokenizer, task.knowledge).vectors,
        len(task.tokenizer.lexicon),
    )
    directions = unit_rows(np.array([terms.sum(axis=0) for terms in _label_vectors(task)]))
    factors = Factors.linear(vectors, np.ones(size), directions)
    return _predict(task, texts, SparseRows.empty(size, len(directions)), factors)


def vector_neighbourhood(task: Task, texts: list[str]) -> list[str | None]:
    """ZeSTE's scoring, with a label's nearest vectors in place of its neighbours in the graph."""
    columns = []
    for terms in _label_vectors(task):
        cosines = np.max([task.knowledge.vectors.similarities(term) for term in terms], axis=0)
        nearest = largest_positive(cosines, NEIGHBOURS)
        columns.append((nearest, cosines[nearest] / cosines[nearest].sum()))
    return _predict(task, texts, SparseRows.by_column(len(task.tokenizer.lexicon), columns))


def _label_vectors(task: Task) -> list[Array]:
    pack = task.knowledge
    return [pack.vectors.of(read_label(label, pack).concepts) for label in task.labels]


def _predict(
    task: Task, texts: list[str], sparse: SparseRows, factors: Factors | None = None
) -> list[str | None]:
    size = len(task.labels)
    table = WeightTable(
        np.zeros(size), np.arange(size), Unscaled(), sparse, factors, sublinear=False
    )
    tokenizer = replace(
        task.tokenizer, lexicon=task.tokenizer.lexicon.literal(forms=True, phrases=False)
    )
    names = [*(label.name for label in task.labels), None]
    return [names[topic] for topic in Scorer(tokenizer, table).best(texts).tolist()]
