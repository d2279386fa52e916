"""Every feature's time, on small and large inputs other than those that the speed was tuned on."""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import httpx
import polars as pl

from benchmarks import serving
from benchmarks.corpora import SHARED, frame, load
from benchmarks.speed import NASA, seconds
from benchmarks.tables import heading, row
from whytopic import Report, TopicClassifier, TopicModel, analysis, read_labels
from whytopic import load as load_model
from whytopic.errors import WhytopicWarning

LABELS = ["agriculture", "energy", "finance"]


def repeated(texts: list[str], size: int) -> list[str]:
    return (texts * (size // len(texts) + 1))[:size]


def timed(title: str, work, inputs: dict[str, list[str] | None]) -> None:
    work(repeated([NASA, "The bank cut its rates"], 600))  # loads the compiled code
    taken = [texts and seconds(lambda texts=texts: work(texts)) for texts in inputs.values()]
    row(title, *(f"{figure:.3g}" if figure else "" for figure in taken))


def in_python(scratch: Path) -> None:
    short, long = load("banking77").texts, frame("reuters")["text"].to_list()
    inputs = {
        "10 long": long[:10],
        "100,000 short": repeated(short, 100_000),
        "1,000,000 short": repeated(short, 1_000_000),
        "100,000 long": repeated(long, 100_000),
    }
    heading("Seconds in Python, by the number of texts", ["", *inputs])
    few = TopicClassifier(LABELS)
    many = TopicClassifier(read_labels(SHARED / "reference" / "iptc_mediatopics.parquet"))
    topics = TopicModel(10).fit(long)
    for title, work in {
        "`predict`, 3 labels": few.predict,
        f"`predict`, {len(many.classes_):,} labels": many.predict,
        "`predict`, e-mail mode": TopicClassifier(LABELS, email=True).predict,
        "`predict`, ZeSTE": TopicClassifier(LABELS, method="zeste").predict,
        "`predict`, multi-label": TopicClassifier(LABELS, multi_label=True).predict,
        "`shares`": few.shares,
        "`strongest_words`": few.strongest_words,
        "`fit`, 3 labels": TopicClassifier(LABELS).fit,
        "`fit`, multi-label": TopicClassifier(LABELS, multi_label=True).fit,
        "`TopicModel.fit`, with names": TopicModel().fit,
        "`text_map`": lambda texts: analysis.text_map(topics, texts),
        "`Report`": lambda texts: Report(topics, texts).to_html(),
    }.items():
        timed(title, work, inputs)

    heading("Seconds for other work", ["", "seconds"])
    news = frame("agnews_train")["text"].to_list()
    path = scratch / "model.whytopic"
    for title, work in {
        "1,000 topics on 28,916 texts": lambda: TopicModel(1000).fit(news),
        f"`fit`, {len(many.classes_):,} labels, 10,788 long texts": lambda: many.fit(long),
        "`explain`, 1,000 long texts": lambda: [few.explain(text) for text in long[:1000]],
        "`hierarchy`": lambda: analysis.hierarchy(topics),
        "`save`": lambda: topics.save(path),
        "`load`": lambda: load_model(path),
    }.items():
        row(title, f"{seconds(work):.3g}")


def through_the_fronts(scratch: Path) -> None:
    long = frame("reuters")["text"].to_list()

    def command(*arguments: object) -> str:
        line = [sys.executable, "-m", "whytopic", *arguments]
        taken = seconds(lambda: subprocess.run(line, check=True, capture_output=True))
        return f"{taken:.3g}"

    labels = "--labels", ",".join(LABELS)
    for size, extension in (10, "csv"), (100_000, "csv"), (100_000, "parquet"):
        source, output = scratch / f"in.{extension}", ("--output", scratch / f"out.{extension}")
        getattr(pl.DataFrame({"text": repeated(long, size)}), f"write_{extension}")(source)
        what = f"{size:,} long texts, {extension}"
        row(f"`whytopic classify`, {what}", command("classify", source, *labels, *output))
        row(f"`whytopic discover`, {what}", command("discover", source, *output))
    with serving.server() as port, httpx.Client(trust_env=False, timeout=60) as client:

        def post(size: int) -> None:
            body = {"texts": long[:size], "labels": LABELS}
            client.post(f"http://127.0.0.1:{port}/api/classify/batch", json=body).raise_for_status()

        post(1)
        for size in 10, 10_000:
            row(
                f"HTTP, a batch of {size:,} long texts",
                f"{seconds(lambda size=size: post(size)):.3g}",
            )


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore", WhytopicWarning)
        in_python(Path(scratch))
        through_the_fronts(Path(scratch))
