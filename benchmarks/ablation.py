"""What each stage of the classifier earns: the means over the tasks with that stage left out."""

import copy
import warnings
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.fitting import stages
from benchmarks.fitting.episodes import Episode, episode_of
from benchmarks.tables import heading, row
from benchmarks.task_sets import FOLDS, LabelledTask, load_tasks
from benchmarks.tasks import EXAMPLES, accuracy, fitted
from whytopic import Knowledge, TopicClassifier
from whytopic.classify import classifier
from whytopic.classify.semantic.settings import LABELS, LEXICAL, WEIGHTING
from whytopic.errors import WhytopicWarning
from whytopic.learning.fitted import FITTED
from whytopic.learning.links import ONE_LABEL
from whytopic.learning.settings import DISTILLATION, EMBEDDING, ENGINE, VOCABULARY

SOURCES = {
    "direction and contrast": ("direction", "contrast"),
    "anchors": ("anchors",),
    "expansion": ("expansion",),
    "synonyms and likelihood": ("synonyms", "likelihood"),
    "names by shared terms": ("names by terms",),
    "standardised names": ("standardised names",),
    "regression": ("regression",),
    "naive Bayes": ("naive Bayes",),
    "shares": ("share", "expected share"),
    "the kernel on examples": ("examples", "errors on examples"),
    "excess on examples": ("excess on examples",),
}
SETTINGS = {
    "the labels' shared field": (WEIGHTING, {"field_focus": 0}),
    "word sense disambiguation": (LABELS, {"min_sense_cosine": 2}),
    "the floors of own words": (LEXICAL, {"word_floors": (0, 0)}),
    "the word-vector view": (EMBEDDING, {"word_vector_weight": 0}),
    "the LSA view": (EMBEDDING, {"lsa_weight": 0}),
    "whitening": (EMBEDDING, {"whitening": 0}),
    "n-grams": (VOCABULARY, {"short_text_concepts": 0}),
    "the damping of ubiquitous terms": (VOCABULARY, {"ubiquitous_shares": (2, 3)}),
    "the rounds": (ENGINE, {"rounds": 0}),
    "a weight for each term": (DISTILLATION, {"word_weights": False}),
}


@contextmanager
def changed(settings, values):
    """Change a frozen settings object for the length of a block."""
    before = dict(vars(settings))
    vars(settings).update(values)
    classifier._built.cache_clear()
    try:
        yield
    finally:
        vars(settings).update(before)
        classifier._built.cache_clear()


@contextmanager
def left_out(sources):
    """Fit no weight to these sources for the length of a block."""
    designs, before = stages.DESIGNS[ONE_LABEL.name], copy.deepcopy(FITTED)
    whole = dict(designs)
    for stage, design in whole.items():
        designs[stage] = design._replace(sources=[x for x in design.sources if x not in sources])
    try:
        yield
    finally:
        designs.update(whole)
        FITTED.update(before)


def refitted(episodes: list[Episode]) -> np.ndarray:
    """The engine's own accuracy, with weights that are fitted anew without each fold."""
    found = {"no fit": [], "whole": [], "examples": []}
    for fold in range(FOLDS):
        stages.fit_one_label([episode for episode in episodes if episode.fold != fold])
        for episode in (episode for episode in episodes if episode.fold == fold):
            rest = np.setdiff1d(np.arange(len(episode.gold)), episode.examples)
            scores = {
                episode.kind: episode.engine().logits(),
                "no fit": episode.name_scores().plain,
            }
            for kind, logits in scores.items():
                found[kind].append(100 * episode.gold[rest, logits.argmax(axis=1)[rest]].mean())
    return np.array([np.mean(figures) for figures in found.values()])


def end_to_end(tasks: list[LabelledTask], **options) -> np.ndarray:
    plain = [accuracy(TopicClassifier(task.labels, **options), task) for task in tasks]
    return np.mean([plain, [accuracy(fitted(task, **options), task) for task in tasks]], axis=1)


def ablate(title: str, columns: list[str], variants: dict) -> None:
    """Each variant is a context and a measure. The first is the whole, and the rest its changes."""
    heading(title, ["without", *columns])
    whole = None
    for name, (context, measure) in variants.items():
        with context:
            figures = measure()
        cells = (
            [f"{x:.1f}" for x in figures]
            if whole is None
            else [f"{x:+.1f}" for x in figures - whole]
        )
        whole = figures if whole is None else whole
        row(name, *cells)


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    tasks = load_tasks("single")
    episodes = [episode_of("whole", 1, task) for task in tasks]
    episodes += [
        episode.with_examples("examples", 1, task.drawn_examples(EXAMPLES))
        for episode, task in zip(episodes, tasks, strict=True)
    ]
    groups, measure = {"nothing": ()} | SOURCES, partial(refitted, episodes)
    variants = {name: (left_out(sources), measure) for name, sources in groups.items()}
    ablate("Sources of evidence (%)", ["no fit", "fitted", "8 examples"], variants)

    measure, no_pieces = (
        partial(end_to_end, tasks),
        Knowledge(replace(Knowledge.load().pack, pieces=None)),
    )
    variants = {"nothing": (nullcontext(), measure)}
    variants["word pieces"] = nullcontext(), partial(measure, knowledge=no_pieces)
    variants |= {name: (changed(*change), measure) for name, change in SETTINGS.items()}
    ablate("Other stages (%)", ["no fit", "fitted"], variants)
