"""What each stage of discovery earns: the mean figures with that stage switched off."""

import warnings
from functools import cache

import numpy as np

from benchmarks.ablation import changed
from benchmarks.corpora import BROAD, NARROW, load
from benchmarks.tables import heading, row
from whytopic import TopicModel
from whytopic.discover.settings import CLUSTERING
from whytopic.errors import WhytopicWarning
from whytopic.evaluate import agreement
from whytopic.learning.settings import BOILERPLATE, DISTILLATION, EMBEDDING, VOCABULARY

SIZE = 3000
PIPELINE = {
    "the word-vector view": (EMBEDDING, {"word_vector_weight": 0}),
    "the LSA view": (EMBEDDING, {"lsa_weight": 0}),
    "n-grams": (VOCABULARY, {"max_ngrams": 0}),
    "a weight for each term": (DISTILLATION, {"word_weights": False}),
}
DISCOVERY = {
    "boilerplate removal": (BOILERPLATE, {"min_share": 2}),
    "consensus of runs": (CLUSTERING, {"runs": 1}),
    "two thirds of the runs": (CLUSTERING, {"runs": 8}),
    "resampling": (CLUSTERING, {"sample_share": 1}),
    "the neighbours' mean": (CLUSTERING, {"neighbour_weight": 0}),
    "the engine's rounds": (CLUSTERING, {"rounds": 0}),
}


@cache
def sample(name: str):
    corpus = load(name)
    return corpus.part(np.random.default_rng(0).permutation(len(corpus.texts))[:SIZE])


def v_measure(corpus) -> float:
    model = TopicModel(len(set(corpus.groups))).fit(corpus.texts)
    return 100 * agreement(corpus.groups, model.labels_).v_measure


def ablate(title, measure, stages) -> None:
    def means():
        return np.array([np.mean([measure(sample(n)) for n in names]) for names in (BROAD, NARROW)])

    heading(title, ["without", "broad corpora", "narrow corpora"])
    whole = means()
    row("nothing", *(f"{figure:.1f}" for figure in whole))
    for name, (settings, values) in stages.items():
        with changed(settings, values):
            row(name, *(f"{change:+.1f}" for change in means() - whole))


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    ablate("V-measure (%)", v_measure, PIPELINE | DISCOVERY)
