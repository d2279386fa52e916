"""The bootstrapped transformer beside its teacher, on texts that neither has seen."""

import tempfile

import numpy as np

from benchmarks.classification import accuracy, unfitted
from benchmarks.corpora import load
from benchmarks.tables import heading, row
from whytopic import Training, train_student

HELD_OUT = 700
TRAINING = Training(most_texts=1500, most_tokens=64)  # what 2 cores do in a few minutes


def run() -> None:
    from transformers import pipeline

    heading(
        "Bootstrap: accuracy on held-out texts (%)", ["", "no fit", "fitted teacher", "student"]
    )
    for corpus in map(load, ("bbc", "agnews")):
        order = np.random.default_rng(0).permutation(len(corpus.texts))
        unseen, seen = corpus.part(order[:HELD_OUT]), corpus.part(order[HELD_OUT:])
        teacher = unfitted(corpus).fit(seen.texts)
        with tempfile.TemporaryDirectory() as scratch:
            folder = train_student(teacher, seen.texts, f"{scratch}/student", TRAINING)
            answers = pipeline("text-classification", str(folder))(
                unseen.texts, truncation=True, batch_size=16
            )
        student = 100 * np.mean(unseen.gold == [answer["label"] for answer in answers])
        figures = accuracy(unfitted(corpus), unseen), accuracy(teacher, unseen), student
        row(corpus.name, *(f"{figure:.1f}" for figure in figures))
