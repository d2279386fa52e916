"""Sentiment of whole texts and by topic, beside VADER and DistilBERT.

Settings were chosen on the tasks without a *. Those with one were kept for reporting.
"""

import warnings
from collections.abc import Callable
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import balanced_accuracy_score, f1_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.corpora import SHARED
from benchmarks.tables import heading, row
from whytopic import Results, SentimentModel, TopicClassifier, analysis, sentiment
from whytopic.errors import WhytopicWarning
from whytopic.opinion.polarity import squashed
from whytopic.opinion.settings import SENTIMENT

TONE = ("products", "tweets", "apps*", "finance*")
ASPECTS = ("books", "groceries", "mams", "feedback*", "hotels*", "neighbourhoods*")
SIGNS = {"negative": -1, "neutral": 0, "mixed": 0, "positive": 1, None: 0}
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
FIRST = 500  # texts of each task, where DistilBERT is in the table
ABLATIONS = {
    "length_power": 0,
    "conceded_share": 1,
    "sharpness": 0,
    "text_weight": 0,
    "complaint_weight": 0,
}

Measure = Callable[[str], float]


@cache
def task(name: str) -> pl.DataFrame:
    kind = "tone" if name in TONE else "aspects"
    return pl.read_parquet(SHARED / "tasks" / kind / f"{name.rstrip('*')}.parquet")


def texts_of(name: str) -> list[str]:
    return task(name)["text"].to_list()


def signs(names) -> np.ndarray:
    return np.array([SIGNS[name] for name in names])


@cache
def analyser() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def vader(texts) -> np.ndarray:
    return np.array([analyser().polarity_scores(text)["compound"] for text in texts])


@cache
def distilbert(name: str) -> np.ndarray:
    """The log-odds for a task's first texts."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(DISTILBERT)
    model = AutoModelForSequenceClassification.from_pretrained(DISTILBERT)
    texts, scores = np.array(texts_of(name)[:FIRST], object), np.zeros(FIRST)
    for rows in np.array_split(np.argsort([len(text) for text in texts]), FIRST // 20):
        batch = tokenizer(list(texts[rows]), padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            scores[rows] = model(**batch).logits.diff().ravel().numpy()
    return scores


@cache
def adapted(name: str) -> SentimentModel:
    return SentimentModel().fit(texts_of(name))


def accuracy(gold: np.ndarray, scores: np.ndarray) -> float:
    """Balanced, on the positive and negative cases, by the sign of the score."""
    return 100 * balanced_accuracy_score(gold[gold != 0] > 0, scores[gold != 0] > 0)


def three_way(gold: np.ndarray, scores: np.ndarray, band: float | None = None) -> float:
    """Macro F1, with neutral for a score within the band: by default, that of the results."""
    band = squashed(np.array(SENTIMENT.neutral_band)) if band is None else band
    answers = (scores > band).astype(int) - (scores < -band)
    return 100 * f1_score(gold, answers, labels=[-1, 0, 1], average="macro", zero_division=0)


def table(title: str, names: tuple[str, ...], rows: dict[str, Measure]) -> None:
    heading(title, ["", *names, "mean", "mean of *"])
    for system, measure in rows.items():
        figures = np.array([measure(name) for name in names])
        kept = figures[[name.endswith("*") for name in names]]
        row(system, *(f"{figure:.1f}" for figure in [*figures, figures.mean(), kept.mean()]))


def gold_of(name: str) -> np.ndarray:
    return signs(task(name)["sentiment"])


def whole_accuracy(name: str) -> float:
    return accuracy(gold_of(name), sentiment(texts_of(name)))


def whole_texts() -> None:
    def taught(name: str, count: int) -> float:
        texts, half = texts_of(name), len(task(name)) // 2
        answers = task(name)["sentiment"].to_list()[:count] + [None] * (len(texts) - count)
        scores = SentimentModel().fit(texts, answers).sentiment(texts[half:])
        return accuracy(gold_of(name)[half:], scores)

    rows = {
        "VADER": lambda x: accuracy(gold_of(x), vader(texts_of(x))),
        "`sentiment`": whole_accuracy,
        "Adapted": lambda x: accuracy(gold_of(x), adapted(x).sentiment(texts_of(x))),
    }
    table("Whole texts: balanced accuracy", TONE, rows)
    rows = {f"{n:,} rows": lambda x, n=n: taught(x, n) for n in (0, 100, 1500)}
    table("Teaching: balanced accuracy on the second half", TONE, rows)


def whole_texts_beside_distilbert() -> None:
    def peer(name: str, band: float) -> float:
        return three_way(gold_of(name)[:FIRST], distilbert(name), band)

    chosen_on = [name for name in TONE if "*" not in name]
    band = max(np.arange(0, 9, 0.25), key=lambda band: sum(peer(x, band) for x in chosen_on))
    first = {name: (gold_of(name)[:FIRST], texts_of(name)[:FIRST]) for name in TONE}
    rows = {
        "Accuracy: DistilBERT": lambda x: accuracy(first[x][0], distilbert(x)),
        "Accuracy: `sentiment`": lambda x: accuracy(first[x][0], sentiment(first[x][1])),
        "Three-way F1: DistilBERT": lambda x: peer(x, band),
        "Three-way F1: `sentiment`": lambda x: three_way(first[x][0], sentiment(first[x][1])),
        "Three-way F1: adapted": lambda x: three_way(
            first[x][0], adapted(x).sentiment(first[x][1])
        ),
    }
    table(f"Whole texts beside DistilBERT: the first {FIRST}", TONE, rows)


@cache
def cases(name: str) -> pl.DataFrame:
    """Each gold mention's row, label, column and sentiment."""
    found = task(name).with_row_index("row").explode("labels", "sentiments").drop_nulls()
    return found.with_columns(column=pl.col("labels").rank("dense") - 1)


@cache
def classifier(name: str, is_fitted: bool = True) -> TopicClassifier:
    model = TopicClassifier(sorted(set(cases(name)["labels"])), multi_label=True)
    return model.fit(texts_of(name)) if is_fitted else model


def topic_accuracy(name: str, model: SentimentModel | None = None, is_fitted: bool = True) -> float:
    scores, gold = classifier(name, is_fitted).sentiment(texts_of(name), model=model), cases(name)
    return accuracy(signs(gold["sentiments"]), scores[gold["row"], gold["column"]])


def by_topic() -> None:
    rows = {
        "VADER": lambda x: accuracy(signs(cases(x)["sentiments"]), vader(cases(x)["text"])),
        "`clf.sentiment`, with no fit": lambda x: topic_accuracy(x, is_fitted=False),
        "`clf.sentiment`": topic_accuracy,
        "Adapted": lambda x: topic_accuracy(x, adapted(x)),
    }
    table("By topic: balanced accuracy", ASPECTS, rows)


def quotes() -> None:
    def right(name: str) -> float:
        gold = {(x, y): z for x, y, z in cases(name)["row", "labels", "sentiments"].rows()}
        found = analysis.tables(classifier(name), texts_of(name), sentiment=adapted(name))["Quotes"]
        lines = found.filter(pl.col("label").is_in(classifier(name).classes_.tolist()))
        sides = {"praise": ("positive", "mixed"), "complaints": ("negative", "mixed")}
        rows = lines["row", "label", "side"].rows()
        return 100 * np.mean([gold.get((at, label)) in sides[side] for at, label, side in rows])

    table("Quotes whose text truly has that label and side (%)", ASPECTS, {"Adapted": right})


def complaints_f1(name: str, found: pl.DataFrame) -> float:
    """Of (text, label, complaint) pairs in the first texts. A mixed mention is a complaint too."""
    gold = cases(name).filter(pl.col("sentiments").is_in(["negative", "mixed"]))
    true, given = (
        {x for x in pairs if x[0] < FIRST}
        for pairs in (gold["row", "labels"].rows(), found["row", "name"].rows())
    )
    return 200 * len(true & given) / (len(true) + len(given))


def end_to_end() -> None:
    def labelled(results: Results) -> pl.DataFrame:
        return results.by_topic.drop_nulls("name").filter(pl.col("row") < FIRST)

    def ours(name: str, model: SentimentModel | bool) -> float:
        lines = labelled(classifier(name).results(texts_of(name), sentiment=model))
        return complaints_f1(name, lines.filter(pl.col("sentiment").is_in(["negative", "mixed"])))

    def peer(name: str) -> float:
        lines = labelled(classifier(name).results(texts_of(name)))
        return complaints_f1(name, lines.filter(distilbert(name)[lines["row"]] < 0))

    def ceiling(name: str) -> float:
        lines = labelled(classifier(name).results(texts_of(name))).cast({"name": pl.String})
        gold = cases(name).filter(pl.col("sentiments").is_in(["negative", "mixed"]))
        return complaints_f1(name, lines.join(gold.rename({"labels": "name"}), ["row", "name"]))

    def peer_accuracy(name: str, scores: np.ndarray) -> float:
        gold = cases(name).filter(pl.col("row") < FIRST)
        cells = np.broadcast_to(scores, (FIRST, len(classifier(name).classes_)))
        return accuracy(signs(gold["sentiments"]), cells[gold["row"], gold["column"]])

    rows = {
        "Accuracy: DistilBERT": lambda x: peer_accuracy(x, distilbert(x)[:, None]),
        "Accuracy: `clf.sentiment`": lambda x: peer_accuracy(
            x, classifier(x).sentiment(texts_of(x)[:FIRST])
        ),
        "Complaints F1: our labels, DistilBERT": peer,
        "Complaints F1: `results`": lambda x: ours(x, True),
        "Complaints F1: adapted, as `--sentiment`": lambda x: ours(x, adapted(x)),
        "Complaints F1: our labels, true sentiment": ceiling,
    }
    table(f"By topic beside DistilBERT: the first {FIRST}", ASPECTS, rows)


@contextmanager
def changed(setting: str, value: float):
    old = getattr(SENTIMENT, setting)
    setattr(SENTIMENT, setting, value)
    yield
    setattr(SENTIMENT, setting, old)


def ablation() -> None:
    heading("What each setting earns: mean balanced accuracy", ["", "whole texts", "by topic"])
    for setting, value in {"floor": SENTIMENT.floor, **ABLATIONS}.items():
        with changed(setting, value):
            means = np.mean([*map(whole_accuracy, TONE)]), np.mean([*map(topic_accuracy, ASPECTS)])
        title = f"`{setting}={value}`" if setting in ABLATIONS else "Defaults"
        row(title, *(f"{mean:.1f}" for mean in means))


def written_remarks() -> None:
    heading("Model-written remarks", ["kind", "texts", "negative", "neutral", "positive", "mixed"])
    for section in (Path(__file__).parent / "remarks.txt").read_text("utf-8").split("\n[")[1:]:
        kind, _, lines = section.partition("]")
        found = SentimentModel().predict(lines.strip().replace("\n", "|").split("|"))
        shares = (np.mean(found == name) for name in ("negative", "neutral", "positive", "mixed"))
        row(kind, len(found), *(f"{share:.0%}" for share in shares))


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    whole_texts()
    by_topic()
    quotes()
    ablation()
    written_remarks()
    whole_texts_beside_distilbert()
    end_to_end()
