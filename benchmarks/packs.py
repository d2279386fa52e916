"""The packs compared, French, and a build from files of ConceptNet's full size."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.metrics import v_measure_score

from benchmarks import generated_dump
from benchmarks.corpora import SHARED, Corpus
from benchmarks.peers import CACHE, MINILM
from benchmarks.tables import corpus_heading, corpus_row, heading, row
from whytopic import Knowledge, TopicClassifier, TopicModel, install_pack, installed_packs

ASSERTIONS = SHARED / "knowledge" / "conceptnet-excerpt.csv.gz"
VECTORS = SHARED / "knowledge" / "numberbatch-en-excerpt.txt.gz"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FRENCH = ("masakhanews_fra", "sib200_fra")

# Each runs in a process of its own, so that its time and memory are its own.
_BUILD = """
import json, resource, sys, time
start = time.perf_counter()
import whytopic
pack = whytopic.install_pack("conceptnet", assertions=sys.argv[1], vectors=sys.argv[2])
sizes = len(pack.lexicon), len(pack.graph), len(pack.vectors.codes)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(json.dumps([time.perf_counter() - start, time.process_time(), peak, *sizes]))
"""
_USE = """
import json, time
from whytopic import Knowledge, TopicClassifier
def explain(pack): TopicClassifier(["space", "sport"], knowledge=pack).explain("the moon's orbit")
explain(Knowledge.load().extend([("zorblax", "IsA", "drug")]))  # loads the compiled code
times = [time.perf_counter()]
pack = Knowledge.load("conceptnet-en"); times.append(time.perf_counter())
explain(pack); times.append(time.perf_counter())
pack.extend([("zorblax", "IsA", "drug"), ("apollo", "IsA", "database")])
times.append(time.perf_counter())
print(json.dumps([after - before for before, after in zip(times, times[1:])]))
"""


def run() -> None:
    quality()
    french()
    full_size()


def quality() -> None:
    packs = {
        "built-in": Knowledge.load(),
        "excerpt, Numberbatch excerpt": _pack("unrefined", vectors=VECTORS),
        "the same, --refine": _pack("refined", vectors=VECTORS, refine=True),
        "excerpt, MiniLM": _pack("minilm", encoder=MINILM),
        "excerpt and WordNet, MiniLM": _pack("joined", "wordnet", encoder=MINILM),
    }
    for title, measure, form in (
        ("Accuracy with no fit (%)", partial(_accuracy, fit=False), ".1f"),
        ("Accuracy after a fit (%)", partial(_accuracy, fit=True), ".1f"),
        ("Accuracy of ZeSTE (%)", partial(_accuracy, fit=False, method="zeste"), ".1f"),
        ("Discovery (V-measure)", _v_measure, ".3f"),
    ):
        corpus_heading(title)
        for name, knowledge in packs.items():
            corpus_row(name, partial(measure, knowledge), form)


def french_pack() -> Knowledge:
    return _pack("french", language="fr", encoder=MULTILINGUAL)


def french() -> None:
    knowledge = french_pack()
    corpus_heading("French", FRENCH)
    corpus_row("accuracy, no fit (%)", partial(_accuracy, knowledge, fit=False), names=FRENCH)
    corpus_row("accuracy, fitted (%)", partial(_accuracy, knowledge, fit=True), names=FRENCH)
    corpus_row("discovery (V-measure)", partial(_v_measure, knowledge), ".3f", FRENCH)


def full_size() -> None:
    files = generated_dump.generate(CACHE)
    with tempfile.TemporaryDirectory() as home:
        seconds, cpu, peak, terms, edges, vectors = _in_new_process(_BUILD, home, *files)
        disk = sum(file.stat().st_size for file in Path(home).rglob("*.npy"))
        opening, explaining, extending = _in_new_process(_USE, home)
    heading(f"A build of {terms:,} terms, {edges:,} edges, {vectors:,} vectors", ["", "measured"])
    row("build", f"{seconds:.0f} s ({cpu:.0f} s of CPU)")
    row("peak memory", f"{peak / 1e9:.2f} GB")
    row("on disk", f"{disk / 1e6:.0f} MB")
    row("opening", f"{opening:.3f} s")
    row("then the first explanation", f"{explaining:.2f} s")
    row("extending", f"{extending:.2f} s")


def _pack(name: str, *more_sources: str, **settings) -> Knowledge:
    """Encoding takes minutes, so packs are kept between runs."""
    with mock.patch.dict(os.environ, WHYTOPIC_HOME=str(CACHE)):
        if name not in installed_packs():
            install_pack("conceptnet", *more_sources, name=name, assertions=ASSERTIONS, **settings)
        return Knowledge.load(name)


def _accuracy(knowledge: Knowledge, corpus: Corpus, fit: bool, **settings) -> float:
    classifier = TopicClassifier(corpus.labels, knowledge=knowledge, **settings)
    if fit:
        classifier.fit(corpus.texts)
    return 100 * np.mean(classifier.predict(corpus.texts) == corpus.gold)


def _v_measure(knowledge: Knowledge, corpus: Corpus) -> float:
    model = TopicModel(len(set(corpus.groups)), knowledge=knowledge).fit(corpus.texts)
    return v_measure_score(corpus.groups, model.labels_)


def _in_new_process(script: str, home: str, *arguments: Path) -> list[float]:
    command, settings = [sys.executable, "-c", script, *arguments], {"WHYTOPIC_HOME": home}
    return json.loads(subprocess.check_output(command, env=os.environ | settings))
