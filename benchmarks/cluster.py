"""Each step of a run on a local Ray cluster, and from those, what a billion texts would take."""

import pickle
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora
from benchmarks.tables import heading, row
from whytopic import TopicClassifier, TopicModel, distributed
from whytopic.distributed.table import ClusterTable
from whytopic.distributed.workers import on_workers
from whytopic.io.reading import open_table
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.parallel import thread_count

ROOT = Path(__file__).parents[1]
COPIES = {"agnews_train": 80, "20ng": 16}  # files, each with the whole corpus
BILLION, FILES, TASKS = 10**9, 1000, 500
CORES = (2, 16, 64, 256)


class Costs(NamedTuple):
    """For one model on one corpus. Rates are texts a second for each core."""

    name: str
    texts: int
    disk_bytes: int
    shares: int
    sampling_rate: float
    fit_seconds: float
    model_bytes: int
    applying_rate: float
    rate_without_ray: float


def run() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        isolated = [ROOT / ".ci" / "only-loopback", sys.executable, "-m", "benchmarks", "cluster"]
        sys.stdout.flush()
        subprocess.run(isolated, cwd=ROOT, check=True)
        return
    began = time.perf_counter()
    with distributed.connect("local"), tempfile.TemporaryDirectory() as scratch:
        list(on_workers(_warm_up, [TopicClassifier(["sport", "food"])] * thread_count()))
        start = time.perf_counter() - began
        _, handing_out = _timed(lambda: list(on_workers(abs, range(TASKS))))
        many = _copies(corpora.frame("bills"), FILES, Path(scratch, "many"))
        _, opening = _timed(lambda: ClusterTable(open_table(many)))
        costs = [cost for name in COPIES for cost in _costs(name, Path(scratch))]
        memory = max(peak for _, peak in on_workers(_peak_megabytes, range(20)))

    heading(f"Fixed costs, with {thread_count()} workers", ["", "measured"])
    row("Start the cluster and its workers", f"{start:.1f} s")
    row(f"Check {FILES:,} files", f"{opening:.1f} s")
    row("Hand out one share and take its result", f"{1000 * handing_out / TASKS:.0f} ms")
    row("A worker's peak memory", f"{memory:,.0f} MB")
    _print_costs(costs)
    heading("A billion texts (estimated)", ["", "Parquet", *(f"{n} cores" for n in CORES)])
    for cost in costs:
        times = (_billion(cost, cores, start + opening, handing_out / TASKS) for cores in CORES)
        size = f"{cost.disk_bytes * BILLION / cost.texts / 1e9:,.0f} GB"
        row(cost.name, size, *(f"{seconds / 60:,.1f} min" for seconds in times))


def _costs(name: str, scratch: Path) -> list[Costs]:
    folder, output = _copies(corpora.frame(name), COPIES[name], scratch / name), scratch / "out"
    table, labels = ClusterTable(open_table(folder)), corpora.load(name).labels
    sample, sampling = _timed(table.sample, SAMPLE_SIZE)
    size = sum(file.stat().st_size for file in folder.iterdir())
    shares, each_core = len(table.shards), table.count() / thread_count()
    costs = []
    for command, model in ("classify", TopicClassifier(labels)), ("discover", TopicModel(20)):
        model.fit(table.texts(sample.gather_every(40)))  # so that no compiling is timed
        _, fitting = _timed(model.fit, table.texts(sample))
        _, applying = _timed(distributed.apply, model, folder, output)
        shutil.rmtree(output)
        model.save(scratch / "model")
        alone = [command, folder, "--model", scratch / "model", "-o", scratch / "alone.parquet"]
        _, without_ray = _timed(_command, alone)
        costs.append(
            Costs(
                name=f"{command} {name}",
                texts=table.count(),
                disk_bytes=size,
                shares=shares,
                sampling_rate=each_core / sampling,
                fit_seconds=fitting,
                model_bytes=len(pickle.dumps(model.portable())),
                applying_rate=each_core / applying,
                rate_without_ray=each_core / without_ray,
            )
        )
    return costs


def _print_costs(costs: list[Costs]) -> None:
    rates = ["sampling", "applying", "applying without Ray"]
    heading("Texts a second for each core", ["", "texts", *rates, "fit", "model"])
    for cost in costs:
        figures = cost.sampling_rate, cost.applying_rate, cost.rate_without_ray
        row(
            cost.name,
            f"{cost.texts:,}",
            *(f"{round(rate, -2):,.0f}" for rate in figures),
            f"{cost.fit_seconds:.1f} s",
            f"{cost.model_bytes / 1e6:.0f} MB",
        )


def _billion(cost: Costs, cores: int, fixed: float, seconds_a_share: float) -> float:
    """A pass over the rows is as slow as the workers, or as the driver that feeds them."""
    feeding = seconds_a_share * cost.shards * BILLION / cost.texts
    rates = cost.sampling_rate, cost.applying_rate
    return fixed + cost.fit_seconds + sum(max(BILLION / rate / cores, feeding) for rate in rates)


def _copies(frame, count: int, folder: Path) -> Path:
    frame.write_parquet(folder / "0.parquet", mkdir=True)
    for number in range(1, count):
        shutil.copy(folder / "0.parquet", folder / f"{number}.parquet")
    return folder


def _command(arguments: list) -> None:
    subprocess.run([sys.executable, "-m", "whytopic", *arguments], check=True, capture_output=True)


def _timed(work, *arguments):
    began = time.perf_counter()
    return work(*arguments), time.perf_counter() - began


def _warm_up(classifier: TopicClassifier) -> None:
    classifier.predict(["a first text loads the compiled code"])


def _peak_megabytes(_: int) -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000
