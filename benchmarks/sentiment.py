"""Sentiment of whole texts and by topic, beside VADER and DistilBERT.

Settings were chosen on the first tasks of each kind. Those marked * were kept for reporting.
"""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl
from sklearn.metrics import balanced_accuracy_score, f1_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.corpora import SHARED
from benchmarks.tables import heading, row
from whytopic import SentimentModel, sentiment
from whytopic.errors import WhytopicWarning

TONE = ("products", "tweets", "apps*", "finance*")
ASPECTS = ("books", "groceries", "mams", "feedback*", "hotels*", "neighbourhoods*")
SIGNS = {"negative": -1, "neutral": 0, "mixed": 0, "positive": 1, None: 0}
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
DISTILBERT_TEXTS = 500  # the first of each task


@cache
def task(kind: str, name: str) -> pl.DataFrame:
    return pl.read_parquet(SHARED / "tasks" / kind / f"{name.rstrip('*')}.parquet")


def signs(names) -> np.ndarray:
    return np.array([SIGNS[name] for name in names])


def vader(texts) -> np.ndarray:
    analyser = cache(SentimentIntensityAnalyzer)()
    return np.array([analyser.polarity_scores(text)["compound"] for text in texts])


def accuracy(gold: np.ndarray, scores: np.ndarray) -> float:
    """Balanced, on the positive and negative cases, by the sign of the score."""
    return 100 * balanced_accuracy_score(gold[gold != 0] > 0, scores[gold != 0] > 0)


def three_way(gold: np.ndarray, answers: np.ndarray) -> float:
    return 100 * f1_score(gold, answers, labels=[-1, 0, 1], average="macro", zero_division=0)


def table(title: str, names: tuple[str, ...], rows: dict[str, Callable[[str], float]]) -> None:
    heading(title, ["", *names, "mean", "mean of *"])
    for system, measure in rows.items():
        figures = np.array([measure(name) for name in names])
        kept = figures[[name.endswith("*") for name in names]]
        row(system, *(f"{figure:.1f}" for figure in [*figures, figures.mean(), kept.mean()]))


def whole_texts() -> None:
    def measured(score: Callable) -> Callable[[str], float]:
        return lambda name: accuracy(
            signs(task("tone", name)["sentiment"]), score(task("tone", name)["text"])
        )

    rows = {
        "VADER": measured(vader),
        "`sentiment`": measured(sentiment),
        "Fitted to the texts": measured(lambda texts: SentimentModel().fit(texts).sentiment(texts)),
    }
    table("Whole texts: balanced accuracy", TONE, rows)


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    whole_texts()
