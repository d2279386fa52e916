"""CSTM and `ConceptVectorizer` against the paper's definition, written out slowly."""

import math
from collections import Counter

import numpy as np
import pytest
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.pipeline import make_pipeline

from whytopic import CSTM, ConceptVectorizer, Knowledge, TopicModel
from whytopic.arrays import Strings
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.pack import Pack, PackInfo
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.vectors import Vectors
from whytopic.text.lexicon import Lexicon

VECTORS = {
    "moon": (100, 0, 0),
    "orbit": (90, 10, 30),
    "rocket": (80, 0, 60),
    "comet": (100, 10, 10),  # in no text
    "cheese": (10, 100, 0),  # its cosine with "moon" is 0.1
    "bread": (0, 100, 20),
    "butter": (-10, 90, 10),
    "oven": (0, 40, 100),
}
EDGES = [
    ("moon", "RelatedTo", "orbit"),
    ("orbit", "PartOf", "moon"),
    ("rocket", "AtLocation", "orbit"),
    ("comet", "RelatedTo", "orbit"),
    ("moon", "MadeOf", "cheese"),
    ("butter", "RelatedTo", "moon"),
    ("bread", "RelatedTo", "butter"),
    ("cheese", "RelatedTo", "bread"),
]
TEXTS = [
    "moon moon orbit",
    "rocket orbit zork",
    "rocket moon",
    "bread butter butter",
    "cheese bread zork",
    "butter cheese oven",
]


@pytest.fixture(scope="module")
def tiny():
    terms, size = list(VECTORS), len(VECTORS)
    numbered = [(terms.index(a), terms.index(b), RELATION_IDS[r]) for a, r, b in EDGES]
    pack = Pack(
        PackInfo("tiny", "xx", ()),
        Lexicon(Strings.of(terms), np.zeros(size), Strings.of([]), np.zeros(0)),
        Graph.of(size, *np.array(numbered).T, np.ones(len(EDGES))),
        Vectors(np.array(list(VECTORS.values())), np.zeros((0, 4))),
        np.full(size, 1e-4),
        np.ones(size),
        np.zeros(size),
        Strings.of([]),
        np.zeros(0),
    )
    return Knowledge(pack)


def cosine(one, other):
    one, other = VECTORS[one], VECTORS[other]
    return np.dot(one, other) / math.hypot(*one) / math.hypot(*other)


def paper_bag(text, threshold):
    corpus, bag = " ".join(TEXTS).split(), Counter()
    for word in text.split():
        bag[word] += 1
        for neighbour in {b if a == word else a for a, _, b in EDGES if word in (a, b)}:
            bag[neighbour] += neighbour in corpus and cosine(word, neighbour) > threshold
    return +bag


def paper_matrix(threshold, tfidf, min_df):
    bags = [paper_bag(text, threshold) for text in TEXTS]
    df = Counter(word for bag in bags for word in bag)
    words = sorted(word for word in df if df[word] >= min_df)
    matrix = np.array([[bag[word] for word in words] for bag in bags], float)
    if tfidf:
        matrix *= [math.log((1 + len(bags)) / (1 + df[word])) + 1 for word in words]
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    return words, matrix


@pytest.mark.parametrize("threshold", [0, 0.15, 0.95])
@pytest.mark.parametrize(("tfidf", "min_df"), [(False, 1), (True, 2)])
def test_the_vectorizer_gives_the_papers_bags(tiny, threshold, tfidf, min_df):
    words, wanted = paper_matrix(threshold, tfidf, min_df)
    vectorizer = ConceptVectorizer(threshold=threshold, tfidf=tfidf, min_df=min_df, knowledge=tiny)
    fitted, features = vectorizer.fit_transform(TEXTS), vectorizer.get_feature_names_out()
    assert sorted(features) == words
    for bags in fitted, vectorizer.transform(TEXTS):
        assert bags.toarray()[:, np.argsort(features)] == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize("tfidf", [True, False])
def test_cstm_is_k_means_on_those_bags(tiny, tfidf):
    words, bags = paper_matrix(0.15, tfidf, 2)
    model = TopicModel(2, method=CSTM(tfidf=tfidf), knowledge=tiny).fit(TEXTS)
    centres = np.array([bags[model.labels_ == topic].mean(axis=0) for topic in (0, 1)])
    distances = ((bags[:, None] - centres) ** 2).sum(axis=2)
    assert model.labels_.tolist() == distances.argmin(axis=1).tolist()
    scores = ((bags**2).sum(axis=1, keepdims=True) - distances) / 2
    assert model.model.scorer.scores(TEXTS).raw == pytest.approx(scores, abs=1e-5)
    for topic, centre in zip(model.topics_, centres, strict=True):
        weights = [centre[words.index(word)] for word in topic.words]
        assert weights == pytest.approx(sorted(centre[centre > 0], reverse=True))


@pytest.mark.parametrize("last", [NMF, LatentDirichletAllocation])
def test_the_vectorizer_works_in_a_pipeline(tiny, last):
    pipeline = make_pipeline(ConceptVectorizer(knowledge=tiny), last(2, random_state=0))
    words, bags = paper_matrix(0.15, False, 1)
    mixes = pipeline.fit_transform(TEXTS)
    bags = bags[:, [words.index(word) for word in pipeline[0].get_feature_names_out()]]
    alone = last(2, random_state=0).fit_transform(bags.astype(np.float32))
    assert mixes == pytest.approx(alone, abs=1e-3)
