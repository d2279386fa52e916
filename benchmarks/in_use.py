"""A classifier in use: doubtful codes, a safe cutoff, further learning, and a changed batch."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import mode

import numpy as np

from benchmarks.corpora import load
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from benchmarks.tasks import accuracy, cross_validated, fitted, without
from whytopic import TopicClassifier, doubtful_codes
from whytopic.analysis import watch
from whytopic.classify.interview import Interview
from whytopic.errors import InputError
from whytopic.evaluate import evaluate_classifier
from whytopic.results.routing import lowest_cutoff, tally

TASKS = "dotnet_issues", "dbpedia", "msha_body_part"
EXAMPLES, HELD_OUT, CHECKED, DRAWS, PRECISION = 8, 3, 500, 200, 0.9
BANKING_SEEDS = range(100, 108)  # no threshold was chosen on these


def doubts(task: LabelledTask) -> dict[str, float]:
    """A twentieth of the codes are made wrong."""
    random, truth, count = np.random.default_rng(0), task.gold.argmax(axis=1), len(task.labels)
    is_wrong = random.random(len(truth)) < 0.05
    codes = np.array(task.labels)[
        (truth + is_wrong * random.integers(1, count, len(truth))) % count
    ]
    rows = doubtful_codes(TopicClassifier(task.labels), task.texts, codes)["row"].to_numpy()
    return {
        "listed codes that were made wrong": 100 * is_wrong[rows].mean(),
        "wrong codes listed": 100 * is_wrong[rows].sum() / is_wrong.sum(),
    }


def routing(classifier: TopicClassifier, task: LabelledTask) -> dict[str, float]:
    """Checked rows are drawn many times, and each cutoff is tried on all the rows."""
    proba = classifier.predict_proba(task.texts)
    scores, is_right = proba.max(axis=1), task.gold[np.arange(len(proba)), proba.argmax(axis=1)]
    shares, holds = np.zeros(DRAWS), np.ones(DRAWS)
    for draw, rows in enumerate(np.random.default_rng(0).choice(len(scores), (DRAWS, CHECKED))):
        with suppress(InputError):
            is_routed = scores >= lowest_cutoff(scores[rows], is_right[rows], PRECISION).min_score
            shares[draw], holds[draw] = is_routed.mean(), is_right[is_routed].mean() >= PRECISION
    return {"routed": 100 * shares.mean(), "cutoffs that hold": 100 * holds.mean()}


def changed(task: LabelledTask, seed: int = 0) -> dict[str, float]:
    """A model of half of the texts, without three labels, meets the other half."""
    random, truth = np.random.default_rng(seed), task.gold.argmax(axis=1)
    held = random.choice(len(task.labels), HELD_OUT, replace=False)
    kept, is_new = np.setdiff1d(range(len(task.labels)), held), np.isin(truth, held)
    first, second = np.array_split(random.permutation(len(truth)), 2)
    old, usual = (task.part(rows[~is_new[rows]]).with_labels(kept) for rows in (first, second))
    model, batch = fitted(old, old.drawn_examples(EXAMPLES)), task.part(second)
    news, answers = watch(model, batch.texts), model.predict(batch.texts)
    found = [np.bincount(truth[second][rows]).argmax() for rows in news.subjects["rows"]]
    missed = (answers[truth[second] == label].tolist() for label in set(held) - set(found))
    drift = watch(model, usual.texts)
    figures = routing(model, usual) | {
        "subjects found": len(set(found) & set(held)),
        "missed, but their label moved": sum(mode(x) in news.labels["label"] for x in missed),
        "false subjects": np.isin(found, kept).sum(),
        "findings in a usual batch": len(drift.subjects) + len(drift.labels),
        "old labels, before": accuracy(model, usual),
    }
    new = task.part(first[is_new[first]])
    examples = new.part(new.drawn_examples(EXAMPLES))
    y = examples.answers(range(len(examples.texts)))
    model.partial_fit(examples.texts, y, labels=[task.labels[label] for label in held])
    return figures | {
        "old labels, after": accuracy(model, usual),
        "new labels": accuracy(model, task.part(second[is_new[second]])),
    }


def round_share() -> float:
    """The processor time of a round of 20 answers on 20,000 texts, over that of a fit."""
    corpus = load("agnews_train")
    texts, classifier = corpus.texts[:20_000], TopicClassifier(sorted(set(corpus.gold)))
    classifier.fit(texts[:2000])  # compiles
    start = time.process_time()
    classifier.fit(texts)
    whole, interview = time.process_time() - start, Interview(classifier._task(), texts, 0, {})
    ids, answers = {name: id_ for id_, name in classifier.topic_names.items()}, {}
    for count in 180, 20:
        start = time.process_time()
        answers |= {at: (ids[corpus.gold[at]],) for at in interview.questions(count)}
        interview.learn(answers)
        interview.progress()
    return (time.process_time() - start) / whole


def whole_banking() -> LabelledTask:
    corpus, task = load("banking77"), next(x for x in load_tasks("single") if x.name == "banking77")
    return replace(task, texts=corpus.texts, gold=np.array(corpus.gold)[:, None] == task.labels)


def exact_cutoff(task: LabelledTask) -> dict[str, float]:
    """The share that is routed at a precision of 0.95, with all but the examples checked."""
    examples = task.drawn_examples(EXAMPLES)
    classifier, task = fitted(task, examples), without(task, examples)
    truth = np.array(task.labels)[task.gold.argmax(axis=1)]
    round_ones = evaluate_classifier(classifier, task.texts, truth).cutoffs
    scores = classifier.predict_proba(task.texts).max(axis=1)
    _, kept, right = tally(scores, classifier.predict(task.texts) == truth)
    return {
        "round cutoffs": max([0, *(x.coverage for x in round_ones if x.precision.low >= 0.95)]),
        "`route`": classifier.route(task.texts, truth, 0.95).share,
        "the most that has that precision": kept[right >= 0.95 * kept].max() / len(truth),
    }


def run() -> None:
    print(f"A round takes {round_share():.2f} of a fit.")
    banking = whole_banking()
    shares = cross_validated(banking, exact_cutoff)
    heading("Routed of all of banking77 (%)", list(shares))
    row(*(f"{100 * share:.1f}" for share in shares.values()))
    for task in banking, *(task for task in load_tasks("single") if task.name in TASKS):
        seeds = BANKING_SEEDS if task is banking else [0]
        draws = [cross_validated(task, partial(changed, seed=seed)) for seed in seeds]
        figures = {name: np.mean([draw[name] for draw in draws]) for name in draws[0]}
        figures |= cross_validated(task, doubts)
        if task is banking:
            heading("In use (%, or a count)", ["task", *figures])
        row(task.name, *(f"{figure:.3g}" for figure in figures.values()))
