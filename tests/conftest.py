import csv
import json
import os
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

# Kernels are tested with bounds checks on. Numba's cache does not tell the two builds apart.
ROOT = Path(__file__).parent.parent
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".cache" / "numba")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Corpus(NamedTuple):
    texts: list[str]
    labels: list[str]

    @property
    def names(self):
        return sorted(set(self.labels))


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True, scope="session")
def _private_home():
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHYTOPIC_HOME", home)
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and knowledge, which cannot be part of the repository."""
    folder = Path(os.environ.get("WHYTOPIC_SHARED", ROOT.parent / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip(f"the research data is not in {folder}")
    return folder


@pytest.fixture(scope="session")
def corpus(shared):
    """Loads a real corpus by name, with its labels in the benchmark's wording."""
    import polars as pl

    def load(name):
        frame = pl.read_parquet(shared / "corpora" / f"{name}.parquet")
        wording = json.loads((shared / "corpora" / "labels.json").read_bytes()).get(name, {})
        return Corpus(frame["text"].to_list(), [wording.get(x, x) for x in frame["label"]])

    return load


@pytest.fixture(scope="session")
def news_file():
    return ROOT / "examples" / "news.csv"


@pytest.fixture(scope="session")
def news(news_file):
    rows = list(csv.DictReader(news_file.read_text(encoding="utf-8").splitlines()))
    return Corpus([row["text"] for row in rows], [row["label"] for row in rows])


@pytest.fixture(scope="session")
def english():
    from whytopic import Knowledge

    return Knowledge.load()


@pytest.fixture
def cli(capfd):
    """Runs the command line in this process."""
    from whytopic.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capfd.readouterr())

    return run


class ChatServer(ThreadingHTTPServer):
    """A mock language model. It answers as the news are labelled, after the mishaps in `script`."""

    def __init__(self, news):
        super().__init__(("127.0.0.1", 0), ChatHandler)
        self.known, self.script, self.requests = dict(zip(*news, strict=True)), [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = "--llm", "tiny", "--llm-url", self.url

    @property
    def texts(self):
        return [json.loads(body["messages"][1]["content"]).get("text") for _, body in self.requests]


class ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, body))
        data = json.loads(body["messages"][1]["content"])
        step = self.server.script.pop(0) if self.server.script else None
        if isinstance(step, float):
            return time.sleep(step)
        name = f"All about {data['words'][0]}" if "words" in data else None
        reply = json.dumps({"label": self.server.known.get(data.get("text")), "name": name})
        content = {"choices": [{"message": {"content": step if isinstance(step, str) else reply}}]}
        if isinstance(step, int):
            content = {"error": {"message": f"Wrong key: {self.headers['Authorization']}"}}
        self.send_response(step if isinstance(step, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        return self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def llm_server(news, tmp_path, monkeypatch):
    monkeypatch.setenv("WHYTOPIC_HOME", str(tmp_path / "home"))
    with ChatServer(news) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
