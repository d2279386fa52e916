"""The speed of sentiment, beside VADER and within whole commands. Run it on an idle machine."""

import os
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import polars as pl

from benchmarks.files import ROWS, TURNS, WHYTOPIC, cost, median
from benchmarks.sentiment import TONE, classifier, texts_of, vader
from benchmarks.tables import heading, row
from whytopic import sentiment
from whytopic.errors import WhytopicWarning


def times(work: Callable[[list[str]], object], texts: list[str], repeats: int) -> list[float]:
    """The median wall time and CPU time."""
    taken = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        work(texts)
        taken.append((time.perf_counter() - wall, time.process_time() - cpu))
    return [statistics.median(column) for column in zip(*taken, strict=True)]


def beside_vader() -> None:
    texts = [text for name in TONE for text in texts_of(name)]
    sentiment(texts[::-1])
    ours, theirs = times(sentiment, texts, 15), times(vader, texts, 3)
    heading(f"`sentiment` on {len(texts):,} texts", ["", "whytopic", "VADER", "ratio", "target"])
    for clock, one, other in zip(("Time", "CPU"), ours, theirs, strict=True):
        row(clock, f"{one:.3f} s", f"{other:.2f} s", f"{other / one:.0f}×", "20×")


def whole_commands(scratch: Path, turns: int = TURNS) -> None:
    source, labels = scratch / "feedback.csv", ",".join(classifier("feedback*", False).classes_)
    texts = pl.Series("text", [x for name in (*TONE, "feedback*") for x in texts_of(name)])
    commands = {
        "`classify --no-fit`": ("classify", "--labels", labels, "--no-fit"),
        "`classify`": ("classify", "--labels", labels),
        "`classify --multi-label`": ("classify", "--labels", labels, "--multi-label"),
        "`discover --topics 8`": ("discover", "--topics", 8),
    }
    columns = [
        "",
        "time",
        "with `--sentiment`",
        "ratio",
        "CPU",
        "with it",
        "ratio",
        "memory with it",
    ]
    heading(f"{ROWS:,} rows of reviews and posts, CSV to CSV; the target is 2×", columns)
    for title, (command, *options) in commands.items():
        plain = *WHYTOPIC, command, source, *options, "--output", scratch / "out.csv"
        texts.head(2000).to_frame().write_csv(source)
        cost(*plain, "--sentiment")  # it compiles
        texts.sample(ROWS, with_replacement=True, seed=0).to_frame().write_csv(source)
        os.sync()
        pairs = [(cost(*plain), cost(*plain, "--sentiment")) for _ in range(turns)]
        before, after = (median(list(costs)) for costs in zip(*pairs, strict=True))
        cells = (
            cell
            for one, other in zip(before[:2], after[:2], strict=True)
            for cell in (f"{one:.1f} s", f"{other:.1f} s", f"{other / one:.2f}×")
        )
        row(title, *cells, f"{after.gigabytes:.2f} GB")


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    beside_vader()
    with tempfile.TemporaryDirectory() as scratch:
        whole_commands(Path(scratch))
