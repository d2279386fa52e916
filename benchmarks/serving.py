"""The REST API under load, alone and during fits; a project's edits; and a large report."""

import asyncio
import io
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import numpy as np
import polars as pl

from benchmarks.corpora import load
from benchmarks.tables import heading, row
from whytopic import Report, TopicModel

RATE, SECONDS, CONNECTIONS = 500, 20, 16
REPORT_TEXTS = 100_000
EDITS, TIMED = 5000, 200


@contextmanager
def server() -> Iterator[int]:
    """`whytopic serve` on a free loopback port."""
    command = [sys.executable, "-m", "whytopic", "serve", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=os.environ | {"WHYTOPIC_HOME": home}
        ) as process,
    ):
        try:
            found = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in process.stderr)
            yield int(next(filter(None, found))[1])
        finally:
            process.terminate()


def request(text: str, labels: list[str]) -> bytes:
    body = json.dumps({"text": text, "labels": labels})
    headers = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"POST /api/classify HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()


async def latencies(port: int, requests: list[bytes], rate: float | None, seconds: float) -> list:
    """At a set rate, each counts from when the request was due, so that a backlog shows."""
    numbers, found, start = itertools.count(), [], time.perf_counter()

    async def client() -> None:
        tokenizer, writer = await asyncio.open_connection("127.0.0.1", port)
        for number in numbers:
            due = start + number / rate if rate else time.perf_counter()
            if max(due, time.perf_counter()) > start + seconds:
                break
            await asyncio.sleep(due - time.perf_counter())
            writer.write(requests[number % len(requests)])
            head = await tokenizer.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise SystemExit(f"The server answered {head.splitlines()[0]}.")
            await tokenizer.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            found.append(time.perf_counter() - due)
        writer.close()

    await asyncio.gather(*(client() for _ in range(CONNECTIONS)))
    return found


@contextmanager
def fitting(port: int) -> Iterator[None]:
    """Keeps the server discovering the topics of 20ng, one fit after another."""
    file, is_over = io.BytesIO(), threading.Event()
    pl.DataFrame({"text": load("20ng").texts}).write_parquet(file)
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client:
        opened = client.post("/api/files?name=20ng.parquet", content=file.getvalue())
        path = f"/api/files/{opened.raise_for_status().json()['id']}"

        def fit() -> None:
            while not is_over.wait(0.1):
                job = client.get(path).json()["job"] or {"state": "done"}
                if job["state"] == "failed":
                    raise RuntimeError(job["error"])
                if job["state"] == "done":
                    client.post(f"{path}/discover", json={"topics": 20}).raise_for_status()

        with ThreadPoolExecutor(1) as pool:
            fits = pool.submit(fit)
            try:
                yield
            finally:
                is_over.set()
        fits.result()
        client.delete(path)


def load_table() -> None:
    corpus = load("agnews")
    requests = [request(text, corpus.labels) for text in corpus.texts]
    heading("Single-text requests", ["", "requests a second", "median, ms", "99th percentile, ms"])
    with server() as port:

        def measure(title: str, rate: float | None) -> None:
            found = asyncio.run(latencies(port, requests, rate, SECONDS))
            times = (f"{value:.1f}" for value in 1000 * np.percentile(found, [50, 99]))
            row(title, f"{len(found) / SECONDS:,.0f}", *times)

        asyncio.run(latencies(port, requests, None, 2))  # the labels' table is built once
        measure(f"{RATE} a second", RATE)
        with fitting(port):
            measure(f"{RATE} a second, during fits on 20ng", RATE)
        measure(f"As fast as {CONNECTIONS} connections go", None)


def edit_table() -> None:
    """Each correction is a request of its own, and is synced to the disk before its answer."""
    corpus, file, times = load("agnews"), io.BytesIO(), []
    pl.DataFrame({"text": corpus.texts}).write_parquet(file)
    with (
        server() as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
    ):
        opened = client.post("/api/files?name=agnews.parquet", content=file.getvalue())
        path = f"/api/files/{opened.raise_for_status().json()['id']}"
        client.post(f"{path}/classify", json={"labels": corpus.labels}).raise_for_status()
        client.get(f"{path}/view").raise_for_status()
        for edit in range(EDITS):
            start = time.perf_counter()
            client.post(f"{path}/correct", json={"rows": {edit: [0]}}).raise_for_status()
            times.append(time.perf_counter() - start)
    heading("A correction", ["", "median, ms", "99th percentile, ms"])
    for title, some in (
        (f"The first {TIMED}", times[:TIMED]),
        (f"The last {TIMED} of {EDITS:,}", times[-TIMED:]),
    ):
        row(title, *(f"{value:.1f}" for value in 1000 * np.percentile(some, [50, 99])))


def report_table() -> None:
    heading(f"A report on {REPORT_TEXTS:,} texts", ["", "texts listed", "MB", "seconds"])
    for name in "agnews", "20ng":
        texts = load(name).texts
        model = TopicModel(20).fit(texts)
        texts = list(itertools.islice(itertools.cycle(texts), REPORT_TEXTS))
        start = time.perf_counter()
        report = Report(model, texts)
        size, seconds = len(report.to_html().encode()), time.perf_counter() - start
        row(name, f"{len(report.contents['texts']):,}", f"{size / 1e6:.1f}", f"{seconds:.1f}")


def run() -> None:
    load_table()
    edit_table()
    report_table()
