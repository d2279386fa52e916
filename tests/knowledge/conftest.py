"""Tiny sources in the official formats. Their edges are model-written, their vectors made up."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from whytopic import install_pack

EDGES = """
en/poodle/n/wn/animal IsA en/dog/n 2.0
en/poodle IsA en/dog 0.5
en/dog IsA en/animal 3.5
en/mouse IsA en/animal 1
en/mice/n FormOf en/mouse 1
en/dog Antonym en/cat 1
en/cat IsA en/animal 1
en/zorse IsA en/animal 1
en/guard_dog IsA en/dog 1
en/state_of_art RelatedTo en/medicine 1
en/walk_dog RelatedTo en/dog 1
en/in_house RelatedTo en/cat 1
en/aspirin IsA en/drug 1
en/drug PartOf en/medicine 1
en/doctor dbpedia/field en/medicine 1
en/covid_19 RelatedTo en/doctor 1
en/dog Synonym fr/chien 1
en/grobnik RelatedTo en/dog 1
en/grobnik RelatedTo en/doctor 1
en/grobnik/n HasContext en/ethnic_slur 1
en/grobniks FormOf en/grobnik 1
en/grobniks RelatedTo en/dog 1
en/grobnik_lover RelatedTo en/dog 1
en/grobnikish DerivedFrom en/grobnik 1
en/grobnikish RelatedTo en/dog 1
en/dog/n/wikt/en_1 HasContext en/derogatory 1
fr/chien IsA fr/animal 1
fr/chevaux FormOf fr/cheval 1
fr/cheval IsA fr/animal 1
fr/inflation PartOf fr/économie 1
fr/l_économie RelatedTo fr/économie 1
fr/chef_d_état RelatedTo fr/état 1
fr/clebzouille RelatedTo fr/chien 1
fr/clebzouille HasContext en/vulgar 1
"""
SUBJECTS = {
    "en": ["poodle dog animal mouse cat grobnik guard", "aspirin drug medicine doctor covid_##"],
    "fr": ["chien cheval animal clebzouille", "inflation économie état marché", "marche"],
}


class Sources(NamedTuple):
    assertions: Path
    vectors: Path
    multilingual: Path

    @property
    def options(self):
        return ["--assertions", self.assertions, "--vectors", self.vectors]

    def install(self, **settings):
        files = {"assertions": self.assertions, "vectors": self.vectors}
        return install_pack("conceptnet", **(files | settings))


def assertion_rows():
    for start, relation, end, weight in map(str.split, EDGES.strip().splitlines()):
        nodes = f"/r/{relation}", f"/c/{start}", f"/c/{end}"
        details = json.dumps({"surfaceText": 'a "weight": 9', "weight": float(weight)})
        yield "\t".join([f"/a/[{','.join(nodes)}]", *nodes, details])
    yield '/a/[]\t/r/ExternalURL\t/c/en/dog\thttp://example.org/dog\t{"weight": 1.0}'


def vector_rows(language, prefix):
    rng = np.random.default_rng(0)
    for subject, words in enumerate(SUBJECTS[language]):
        for word in words.split():
            vector = np.eye(16)[subject] + rng.normal(0, 0.1, 16)
            yield " ".join([prefix + word, *(f"{value:.4f}" for value in vector)])


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")

    def write(name, rows, header=False):
        lines = [f"{len(rows)} 16"] * header + rows
        (folder / name).write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))
        return folder / name

    both = [*vector_rows("en", "/c/en/"), *vector_rows("fr", "/c/fr/")]
    return Sources(
        write("assertions.csv.gz", list(assertion_rows())),
        write("numberbatch-en.txt.gz", list(vector_rows("en", "")), header=True),
        write("numberbatch.txt.gz", both, header=True),
    )


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYTOPIC_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def few_words(monkeypatch):
    """Cuts the lists of common words short, so that a tiny pack builds in a moment."""
    import wordfreq

    def commonest(code, whole=wordfreq.get_frequency_dict):
        listed = whole(code)
        return {word: listed[word] for word in wordfreq.top_n_list(code, 3000)}

    monkeypatch.setattr("wordfreq.get_frequency_dict", commonest)


class Server(ThreadingHTTPServer):
    """Serves files on the loopback address, as badly as a test asks."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}
        self.requests = []  # the name and the first byte
        self.most_bytes = None  # after which a connection drops
        self.answers_left = float("inf")
        self.resumes = True

    def serve(self, path):
        self.files[path.name] = path.read_bytes()
        return f"http://127.0.0.1:{self.server_port}/{path.name}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path[1:]
        server.answers_left -= 1
        if name not in server.files or server.answers_left < 0:
            self.send_error(503 if name in server.files else 404)
            return
        content = server.files[name]
        version = f'"{hash(content)}"'
        resumes = server.resumes and self.headers.get("If-Range", version) == version
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if resumes else 0
        server.requests.append((name, start))
        if start >= len(content):
            self.send_response(416)
            self.send_header("Content-Range", f"bytes */{len(content)}")
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        self.send_response(206 if start else 200)
        self.send_header("ETag", version)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start:][: server.most_bytes])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("whytopic.knowledge.download._RETRY_DELAYS", (0, 0))
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()
