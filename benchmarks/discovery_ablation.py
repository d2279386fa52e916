"""What each stage and each tuned number of discovery earns: the figures with it switched off.

Each table is a mean over every second one of the 27 tasks, with the shipped weights.
"""

import warnings
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, f1_score, v_measure_score

from benchmarks.ablation import changed
from benchmarks.discovery import numberbatch_coherence
from benchmarks.discovery_tasks import has_moved
from benchmarks.fitting.discovery import Grouping, Waves, nearly_all
from benchmarks.names import JUDGE, majorities, name_cosine
from benchmarks.peers import embeddings
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from whytopic import Knowledge, TopicModel, analysis
from whytopic.discover.representation.describe import describe_topics
from whytopic.discover.representation.phrases import count_phrases
from whytopic.discover.representation.priors import name_priors
from whytopic.discover.settings import (
    CLUSTERING,
    KEYWORDS,
    LEVELS,
    NAMING,
    ONLINE,
    PHRASES,
    SMALL_TOPICS,
)
from whytopic.errors import WhytopicWarning
from whytopic.learning.sampling import fit_sample
from whytopic.learning.settings import BOILERPLATE, DISTILLATION, EMBEDDING, VOCABULARY

PIPELINE = {
    "the word-vector view": (EMBEDDING, {"word_vector_weight": 0}),
    "the LSA view": (EMBEDDING, {"lsa_weight": 0}),
    "n-grams": (VOCABULARY, {"max_ngrams": 0}),
    "a weight for each term": (DISTILLATION, {"word_weights": False}),
    "boilerplate removal": (BOILERPLATE, {"min_share": 2}),
    "`displacing_share`": (SMALL_TOPICS, {"displacing_share": 0}),
}
GROUPS = {
    "consensus of runs": (CLUSTERING, {"runs": 1}),
    "half of `dimensions`": (CLUSTERING, {"dimensions": 32}),
    "resampling": (CLUSTERING, {"sample_share": 1}),
    "the neighbours' mean": (CLUSTERING, {"neighbour_weight": 0}),
    "the engine's rounds": (CLUSTERING, {"rounds": 0}),
}
SMALL = {
    "small topics": (SMALL_TOPICS, {"min_size": np.inf}),
    "`min_share`": (SMALL_TOPICS, {"min_share": 0}),
    "`cosine_share`": (SMALL_TOPICS, {"cosine_share": np.inf}),
    "`min_inside`": (SMALL_TOPICS, {"min_inside": 0}),
    "`sample_weight`": (SMALL_TOPICS, {"sample_weight": 1}),
}
UPDATES = {
    "`known_topic_cosine`": (ONLINE, {"known_topic_cosine": np.inf}),
    "`same_topic_cosine`": (ONLINE, {"same_topic_cosine": np.inf}),
    "`few_words`": (ONLINE, {"few_words": 1e-9}),
}
SPLITS = {"`split_margin`": (CLUSTERING, {"split_margin": 1})}
NAMES = {
    "half of the limits in `PHRASES`": (
        PHRASES,
        {"texts": 150, "characters": 400, "kept": 7, "spellings": 20},
    ),
    "half of the `candidates`": (NAMING, {"candidates": 6}),
    "`acronym_letters`": (PHRASES, {"acronym_letters": np.inf}),
    "`collocation_share`": (KEYWORDS, {"collocation_share": np.inf}),
    "`min_fit`": (KEYWORDS, {"min_fit": 1}),
    "`frequency_power`": (KEYWORDS, {"frequency_power": 0}),
    "`same_stem_cosine`": (KEYWORDS, {"same_stem_cosine": 2}),
    "`vague_*`": (KEYWORDS, {"vague_score": 0}),
    "`narrow_decay`": (NAMING, {"narrow_decay": 0}),
    "`prior`": (NAMING, {"prior": 0}),
    "`familiar_frequency`": (NAMING, {"familiar_frequency": 1}),
    "`noun_share`": (NAMING, {"noun_share": 0}),
    "`common_sense`": (NAMING, {"common_sense": 0}),
    "`witness_cosine`, `min_witnesses`": (NAMING, {"witness_cosine": -1}),
    "`synonym_cosine`": (NAMING, {"synonym_cosine": 2}),
}
PARENTS = {
    "`covering_cosine`": (NAMING, {"covering_cosine": -1}),
    "`covering_breadth`": (NAMING, {"covering_breadth": 0}),
    "`max_uncovered`": (NAMING, {"max_uncovered": 0}),
}
FEW_TEXTS = {
    "`least_refined`": (CLUSTERING, {"least_refined": 0}),
    "`min_mean_size`, `ample_size`": (LEVELS, {"min_mean_size": 2, "ample_size": 2}),
    "`min_coherence`": (LEVELS, {"min_coherence": -1}),
    "`label_share`": (CLUSTERING, {"label_share": 0}),
}


@cache
def model_of(task: LabelledTask) -> TopicModel:
    return TopicModel(len(task.labels)).fit(task.texts)


def whole_fit(task: LabelledTask) -> dict[str, float]:
    found = model_of.__wrapped__(task).labels_
    return {"V-measure": 100 * v_measure_score(task.gold.argmax(axis=1), found)}


def groups(task: LabelledTask) -> dict[str, float]:
    rows, count = nearly_all(task), len(task.labels)
    both = Grouping(task), Grouping(task.part(rows))
    found, fewer = (grouping.topics(grouping.ensemble.clusters(count)) for grouping in both)
    return {
        "V-measure": 100 * v_measure_score(task.gold.argmax(axis=1), found),
        "moved by 1% more rows": 100 * has_moved(fewer, found[rows]).mean(),
    }


def planted(task: LabelledTask) -> dict[str, float]:
    """A class of another task is added, as 0.5% of the texts."""
    tasks = load_tasks("single")
    other = tasks[tasks.index(task) - 2]
    rows = np.flatnonzero(other.gold[:, other.gold.sum(axis=0).argmax()])
    rare = other.part(rows[: max(10, len(task.texts) // 200)]).texts
    model = TopicModel().fit(task.texts + rare)
    is_rare, found = np.arange(len(model.labels_)) >= len(task.texts), model.labels_
    return {
        "F1 of the rare class": 100
        * max(f1_score(is_rare, found == x) for x in set(found[is_rare])),
        "AMI": 100 * adjusted_mutual_info_score(task.gold.argmax(axis=1), found[~is_rare]),
        "small topics": len(model.topics_) - model.level_,
    }


@cache
def first_wave(task: LabelledTask) -> tuple[TopicModel, Waves]:
    waves = Waves.of(task)
    return TopicModel().fit(waves.first), waves


def updates(task: LabelledTask) -> dict[str, float]:
    """`partial_fit` on a batch with a class that the first fit lacked."""
    model, waves = first_wave(task)
    updated = copy(model).partial_fit(waves.second)
    in_new = updated.labels_ >= len(model.topics_)
    return {
        "its texts in new topics": 100 * in_new[waves.is_new].mean(),
        "other texts in new topics": 100 * in_new[~waves.is_new].mean(),
        "new topics": len(updated.topics_) - len(model.topics_),
    }


def splits(task: LabelledTask) -> dict[str, float]:
    model = model_of(task)
    after, was_in = copy(model).split(0, texts=task.texts).labels_, model.labels_ == 0
    is_in = np.isin(after, [0, len(model.topics_)])
    return {"texts that leave or join the topic": 100 * np.sum(is_in != was_in) / was_in.sum()}


@cache
def sample_of(task: LabelledTask) -> tuple[list[str], np.ndarray]:
    texts = fit_sample(task.texts, 0)
    return texts, model_of(task).predict(texts)


def names(task: LabelledTask) -> dict[str, float]:
    model, gold = model_of(task), np.array(task.labels)[task.gold.argmax(axis=1)]
    found, count = model.findings, len(model.topics_)
    texts, indices = sample_of(task)
    phrases = count_phrases(found.model.scorer.tokenizer, texts, indices, count)
    found = replace(found, term_counts=replace(found.term_counts, phrases=phrases))
    topics = describe_topics(found, range(count), Knowledge.load(None)).topics
    named = [(new, *old[1:]) for new, old in zip(topics, majorities(model, gold), strict=True)]
    pairs = list(zip(topics, model.topics_, strict=True))
    return {
        "names' cosine": 100 * name_cosine(named),
        "names changed": 100 * np.mean([new.name != old.name for new, old in pairs]),
        "words' coherence": 100 * numberbatch_coherence([topic.words for topic in topics]),
        "words changed": 100 * np.mean([new.words != old.words for new, old in pairs]),
    }


def parents(task: LabelledTask) -> dict[str, float]:
    """A parent's name beside the gold labels of its texts."""
    model, labels = model_of(task), embeddings(task.labels, JUDGE)
    branches = [branch for branch in analysis.hierarchy(model).children if branch.children]
    shares = [task.gold[np.isin(model.labels_, x.topics)].mean(axis=0) for x in branches]
    named = [branch.name for branch in branches]
    cosines = [x @ labels @ y for x, y in zip(shares, embeddings(named, JUDGE), strict=True)]
    return {
        "cosine": 100 * np.mean(cosines or np.nan),
        "words of a name": np.mean([len(name.split()) for name in named] or np.nan),
    }


def few_texts(task: LabelledTask) -> dict[str, float]:
    """Twelve texts each of the five largest classes."""
    task = task.with_labels(np.argsort(-task.gold.sum(axis=0), kind="stable")[:5])
    rows = task.drawn_examples(12)
    few, rest = (
        task.part(rows),
        task.part(np.setdiff1d(np.flatnonzero(task.gold.any(1)), rows)[:300]),
    )
    model, known = TopicModel().fit(few.texts), TopicModel(labels=few.labels).fit(few.texts)
    answers = np.array([known.topic_names.get(x, "") for x in known.predict(rest.texts).tolist()])
    is_right = answers == np.array(task.labels)[rest.gold.argmax(axis=1)]
    return {
        "AMI": 100 * adjusted_mutual_info_score(few.gold.argmax(axis=1), model.labels_),
        "topics": len(model.topics_),
        "known labels' accuracy on other texts": 100 * is_right.mean(),
    }


def ablate(title, measure, stages) -> None:
    def means():
        name_priors.cache_clear()
        figures = [measure(task) for task in load_tasks("single")[::2]]
        return list(figures[0]), np.nanmean([list(x.values()) for x in figures], axis=0)

    columns, whole = means()
    heading(title, ["without", *columns])
    row("nothing", *(f"{figure:.1f}" for figure in whole))
    for name, (settings, values) in stages.items():
        with changed(settings, values):
            row(name, *(f"{change:+.1f}" for change in means()[1] - whole))


TABLES = {
    "The pipeline": (whole_fit, PIPELINE),
    "Clustering": (groups, GROUPS),
    "Small topics": (planted, SMALL),
    "Updates": (updates, UPDATES),
    "Splits": (splits, SPLITS),
    "Names and top words": (names, NAMES),
    "Parents": (parents, PARENTS),
    "Few texts": (few_texts, FEW_TEXTS),
}


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    for title, (measure, stages) in TABLES.items():
        ablate(f"{title} (%)", measure, stages)
