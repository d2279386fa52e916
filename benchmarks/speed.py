"""Speed and memory, beside the peers in the same run. Run it on an idle machine."""

import statistics
import time
from collections.abc import Callable
from functools import partial

from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import peers
from benchmarks.corpora import Corpus, load
from benchmarks.tables import heading, row
from whytopic import Knowledge, TopicClassifier, TopicModel

ENCODED_TEXTS = 400  # the encoder is timed on this many, drawn evenly, and scaled up to the corpus
NASA = "A NASA spacecraft set a new milestone by entering orbit around an asteroid, Bennu."


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def in_turns(ours: Callable[[], object], theirs: Callable[[], object], turns: int) -> list[float]:
    """The median of each, run five times a turn so that both meet the same noise."""
    times = [(seconds(ours, 5), seconds(theirs, 5)) for _ in range(turns)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def compare(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    row(
        work,
        f"{ours:.4g} s",
        peer,
        f"{theirs:.4g} s",
        f"{theirs / ours:,.{2 if theirs < 10 * ours else 0}f}×",
        f"{target:,}×",
    )


def encoding_seconds(encode: Callable[[list[str]], object], corpus: Corpus) -> float:
    texts = corpus.texts[:: len(corpus.texts) // ENCODED_TEXTS]
    encode(texts[:32])
    return seconds(lambda: encode(texts)) * len(corpus.texts) / len(texts)


def beside_peers() -> None:
    heading("Speed beside the peers", ["work", "whytopic", "peer", "its time", "ratio", "target"])
    static, encoding = peers.static_model(), {}
    for corpus in map(load, ("agnews", "20ng")):
        classifier, texts, name = TopicClassifier(corpus.labels), corpus.texts, corpus.name
        classifier.predict(texts[::-1])
        ours, theirs = in_turns(
            partial(classifier.predict, texts), partial(static.encode, texts, max_length=None), 7
        )
        encoding[name] = encoding_seconds(peers.encoder().encode, corpus)
        quickest = encoding_seconds(peers.onnx_encoder(), corpus)
        compare(f"`predict`, {name}", ours, "model2vec", theirs, 2.5)
        compare(f"`predict`, {name}", ours, "all-MiniLM-L6-v2", encoding[name], 3000)
        compare(f"`predict`, {name}", ours, "the same in ONNX, 8 bits", quickest, 3000)
        ours = seconds(lambda: TopicClassifier(classifier.labels).fit(texts), 3)  # noqa: B023
        compare(f"`TopicClassifier.fit`, {name}", ours, "the same in ONNX, 8 bits", quickest, 100)
    corpus = load("20ng")
    ours = seconds(lambda: TopicModel(20).fit(corpus.texts), 3)
    vectoriser = TfidfVectorizer(stop_words="english", min_df=2)
    theirs = seconds(lambda: NMF(20, random_state=0).fit(vectoriser.fit_transform(corpus.texts)), 3)
    compare("`TopicModel.fit`, 20ng", ours, "TF-IDF + NMF", theirs, 2.5)
    compare("`TopicModel.fit`, 20ng", ours, "BERTopic's encoding alone", encoding["20ng"], 150)
    ours = seconds(lambda: TopicModel(20, encoder=peers.encoder()).fit(corpus.texts))
    compare("The same, with MiniLM as teacher", ours, "the same", encoding["20ng"], 3)


def latencies() -> None:
    heading("Latency", ["work", "whytopic", "target"])
    words = iter(term for term, _ in Knowledge.load().similar("science", 21))
    new_label = seconds(lambda: TopicClassifier([next(words), "sport"]).predict([NASA]), 21)
    row("A new label, beside a known one", f"{1000 * new_label:.1f} ms", "50 ms")
    for corpus in map(load, ("agnews", "20ng")):
        classifier, texts = TopicClassifier(corpus.labels), iter(corpus.texts[::37])
        taken = seconds(lambda: classifier.explain(next(texts)), 200)  # noqa: B023
        row(f"One explanation with paths, {corpus.name}", f"{1000 * taken:.1f} ms", "5 ms")


def slow_paths() -> None:
    texts = (load("banking77").texts * 8)[:100_000]
    labels = ["agriculture", "energy", "finance"]
    plain = TopicClassifier(labels)
    heading("Beside plain `predict`, on 100,000 short texts", ["work", "times as long", "target"])
    for name, work in {
        "`predict`, multi-label": TopicClassifier(labels, multi_label=True).predict,
        "`predict`, e-mail mode": TopicClassifier(labels, email=True).predict,
        "`shares`": plain.shares,
        "`strongest_words`": plain.strongest_words,
        "The columns of `--why`": partial(plain.result_columns, why=True),
    }.items():
        taken, base = in_turns(partial(work, texts), partial(plain.predict, texts), 3)
        row(name, f"{taken / base:.1f}", 3)


def run() -> None:
    beside_peers()
    slow_paths()
    latencies()
