"""What each stage of the fits earns: the mean figures with that stage switched off."""

import warnings
from contextlib import contextmanager
from functools import cache

import numpy as np

from benchmarks.corpora import BROAD, NARROW, load
from benchmarks.tables import heading, row
from whytopic import TopicClassifier, TopicModel
from whytopic.classify import estimator
from whytopic.classify.semantic.settings import LABELS, LEXICAL, SELF_TRAINING, WEIGHTING
from whytopic.discover.settings import CLUSTERING, REFINEMENT
from whytopic.errors import WhytopicWarning
from whytopic.evaluate import agreement
from whytopic.learning.settings import BOILERPLATE, DISTILLATION, EMBEDDING, VOCABULARY

SIZE = 3000
ZERO_SHOT = {
    "anchors": (WEIGHTING, {"anchor_weight": 0}),
    "expansion through the graph": (LABELS, {"hops": 0}),
    "contrast between labels": (WEIGHTING, {"contrast_penalty": 1e6}),
    "query likelihood": (LEXICAL, {"weight": 0, "semantic_share": 1}),
    "word sense disambiguation": (LABELS, {"min_sense_cosine": 2}),
}
PIPELINE = {
    "the word-vector view": (EMBEDDING, {"word_vector_weight": 0}),
    "the LSA view": (EMBEDDING, {"lsa_weight": 0}),
    "n-grams": (VOCABULARY, {"max_ngrams": 0}),
    "a weight for each term": (DISTILLATION, {"word_weights": False}),
}
CLASSIFICATION = {
    "debiasing": (SELF_TRAINING, {"debiasing": 0}),
    "linear discriminant analysis": (SELF_TRAINING, {"lda_weight": 0}),
    "label propagation": (SELF_TRAINING, {"propagation_alpha": 0}),
    "naive Bayes": (SELF_TRAINING, {"naive_bayes_weight": 0}),
    "the damping for keywords": (SELF_TRAINING, {"settled_proba": 2}),
    "the keeping of rare labels": (SELF_TRAINING, {"rare_share": 0}),
}
DISCOVERY = {
    "boilerplate removal": (BOILERPLATE, {"min_share": 2}),
    "smoothing over the graph": (CLUSTERING, {"smoothing_steps": 0}),
    "whitening": (CLUSTERING, {"whitening": 0}),
    "consensus of runs": (CLUSTERING, {"kmeans_runs": 1}),
    "refinement": (REFINEMENT, {"rounds": 0}),
    "naive Bayes in refinement": (REFINEMENT, {"naive_bayes_weight": 0}),
    "propagation in refinement": (REFINEMENT, {"propagation_alpha": 0}),
}


@contextmanager
def changed(settings, values):
    """Change a frozen settings object for the length of a block."""
    before = dict(vars(settings))
    vars(settings).update(values)
    estimator._built.cache_clear()
    try:
        yield
    finally:
        vars(settings).update(before)
        estimator._built.cache_clear()


@cache
def sample(name: str):
    corpus = load(name)
    return corpus.part(np.random.default_rng(0).permutation(len(corpus.texts))[:SIZE])


def unfitted(corpus) -> float:
    return 100 * TopicClassifier(corpus.labels).score(corpus.texts, corpus.gold)


def fitted(corpus) -> float:
    return 100 * TopicClassifier(corpus.labels).fit(corpus.texts).score(corpus.texts, corpus.gold)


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
    ablate("Accuracy with no fit (%)", unfitted, ZERO_SHOT)
    ablate("Accuracy after a fit (%)", fitted, PIPELINE | CLASSIFICATION)
    ablate("V-measure (%)", v_measure, PIPELINE | DISCOVERY)
