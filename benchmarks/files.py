"""Whole commands: their speed on a large file, start-up and memory. Run it on an idle machine."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import polars as pl

from benchmarks import peers
from benchmarks.corpora import load
from benchmarks.tables import heading, row

ROWS = 1_000_000
TURNS = 3
WHYTOPIC = "-m", "whytopic"
EXPLAIN = *WHYTOPIC, "explain", "NASA's probe entered orbit", "--labels", "space,sport"
PEER = """
import sys
import polars as pl
from model2vec import StaticModel

source, output, folder, labels = sys.argv[1:]
model, labels = StaticModel.from_pretrained(folder), labels.split(",")
rows = pl.read_csv(source)
scores = model.encode(rows["text"].to_list(), max_length=None) @ model.encode(labels).T
topics = pl.Series(labels)[scores.argmax(axis=1)]
rows.with_columns(topic=topics, score=scores.max(axis=1)).write_csv(output)
"""
# A child starts with its parent's peak memory, so a small process stands between them.
WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float


def cost(*arguments: object, **settings: str) -> Cost:
    """Of a Python process, whose bytecode is cached as an installed package's is."""
    command = [sys.executable, "-c", WATCHER, sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | settings
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    if run.returncode:
        raise RuntimeError(run.stderr)
    return Cost(*map(float, run.stdout.split()))


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def commands(source: Path, output: Path) -> dict[str, tuple[object, ...]]:
    files, labels = (source, "--output", output), ",".join(load("agnews").labels)
    return {
        "`classify --no-fit`": (*WHYTOPIC, "classify", *files, "--labels", labels, "--no-fit"),
        "`classify`": (*WHYTOPIC, "classify", *files, "--labels", labels),
        "`discover --topics 4`": (*WHYTOPIC, "discover", *files, "--topics", 4),
    }


def news(rows: int) -> pl.Series:
    return pl.Series("text", load("agnews_train").texts).sample(rows, with_replacement=True, seed=0)


def whole_file(scratch: Path) -> None:
    source, output = scratch / "news.csv", scratch / "out.csv"
    peers.static_model().save_pretrained(scratch / "peer")
    labels = ",".join(load("agnews").labels)
    runs = {"Polars and model2vec": ("-c", PEER, source, output, scratch / "peer", labels)}
    runs |= commands(source, output)
    costs: dict[str, list[Cost]] = {name: [] for name in runs}
    for rows, turns in (2000, 1), (ROWS, TURNS):  # the first turn only compiles
        news(rows).to_frame().write_csv(source)
        os.sync()
        for name, arguments in list(runs.items()) * turns:
            costs[name].append(cost(*arguments))
            output.unlink()
    heading(f"{ROWS:,} rows, CSV to CSV", ["", "time", "CPU", "peak memory", "speed", "target"])
    peer = median(costs["Polars and model2vec"][1:])
    for (name, taken), target in zip(costs.items(), ("", "2.5×", "1.75×", "1.75×"), strict=True):
        seconds, cpu, peak = median(taken[1:])
        ratio = f"{peer.seconds / seconds:.2f}×"
        row(name, f"{seconds:.1f} s", f"{cpu:.1f} s", f"{peak:.2f} GB", ratio, target)


def start_up(scratch: Path) -> None:
    cache = {"NUMBA_CACHE_DIR": str(scratch / "compiled")}
    cost(*EXPLAIN)
    first = cost(*EXPLAIN, **cache)
    turns = [(cost("-c", "import sklearn.base"), cost(*EXPLAIN, **cache)) for _ in range(5)]
    peer, later = (median(list(column)) for column in zip(*turns, strict=True))
    heading("Start-up", ["", "time", "CPU", "times as long", "target"])
    for name, taken, target in (
        ("`import sklearn.base`", peer, ""),
        ("`whytopic explain`, first run", first, 5),
        ("`whytopic explain`, later runs", later, 2),
        ("`whytopic --help`", cost(*WHYTOPIC, "--help"), ""),
    ):
        ratio = f"{taken.seconds / peer.seconds:.1f}"
        row(name, f"{taken.seconds:.2f} s", f"{taken.cpu_seconds:.2f} s", ratio, target)


def memory(scratch: Path) -> None:
    source, output = scratch / "long.csv", scratch / "out.csv"
    runs = commands(source, output)
    runs["`discover --report`"] = *runs["`discover --topics 4`"], "--report", scratch / "out.html"
    heading("Peak memory on texts of 100 KB", ["texts", *runs])
    for count in 1000, 5000:
        texts = news(420 * count).reshape((count, 420)).arr.join(" ")
        texts.to_frame().write_csv(source)
        row(f"{count:,}", *(f"{cost(*run).gigabytes:.2f} GB" for run in runs.values()))


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for section in whole_file, start_up, memory:
            section(Path(scratch))
