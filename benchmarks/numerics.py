"""Our own SVD, neighbour search and solver, beside scikit-learn's and SciPy's, on 20ng."""

from functools import partial
from timeit import repeat

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import extmath

from benchmarks.corpora import load
from benchmarks.tables import heading, row
from whytopic import Knowledge
from whytopic.arrays import unit_rows
from whytopic.learning.linalg import least_squares, product, randomized_svd
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.propagation import nearest_neighbours
from whytopic.parallel import repeatable_algebra
from whytopic.text.tokenizer import Tokenizer


def compare(name, ours, theirs) -> None:
    with repeatable_algebra():
        own = min(repeat(ours, number=1, repeat=3))
    other = min(repeat(theirs, number=1, repeat=3))
    row(name, f"{own:.2f} s", f"{other:.2f} s", f"{other / own:.1f}×")


def run() -> None:
    knowledge = Knowledge.load()
    embeddings = Pipeline(Tokenizer(knowledge.lexicon), knowledge).embed(load("20ng").texts)
    tfidf, vectors = embeddings.corpus.tfidf, unit_rows(embeddings.reduced(128))
    transposed, width = tfidf.T.tocsr(), tfidf.shape[1]
    targets = vectors[:, :20]
    normal = LinearOperator(
        (width, width), lambda x: transposed @ (tfidf @ x) + x, dtype=np.float32
    )

    heading("Our numerics beside the libraries'", ["", "ours", "library", "gain"])
    compare(
        "Randomized SVD; scikit-learn's",
        lambda: randomized_svd(tfidf, 112, embeddings.corpus.hashes),
        lambda: extmath.randomized_svd(tfidf, 112, n_oversamples=16, n_iter=2, random_state=0),
    )
    compare(
        "15 nearest neighbours; scikit-learn's",
        lambda: nearest_neighbours(vectors, 15),
        lambda: NearestNeighbors(n_neighbors=15, algorithm="brute").fit(vectors).kneighbors(),
    )
    compare(
        "Conjugate gradients for 20 columns; SciPy's",
        lambda: least_squares(
            partial(product, tfidf), partial(product, transposed), (targets, targets), 1, 15
        ),
        lambda: [cg(normal, column, maxiter=15, rtol=0) for column in (transposed @ targets).T],
    )
