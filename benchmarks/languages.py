"""Language identification, and the multilingual pack on each language and on a mixed file."""

import os
import time
import warnings
from functools import cache
from unittest import mock

import numpy as np
from sklearn.metrics import normalized_mutual_info_score, v_measure_score

from benchmarks.corpora import BROAD, NARROW, Corpus, frame, load
from benchmarks.peers import CACHE
from benchmarks.tables import heading, row
from whytopic import Knowledge, TopicClassifier, TopicModel, install_pack, installed_packs
from whytopic.errors import WhytopicWarning

CODES = {"deu": "de", "spa": "es", "rus": "ru", "tur": "tr", "arb": "ar", "zho": "zh"}


def run() -> None:
    with warnings.catch_warnings(action="ignore", category=WhytopicWarning):
        identification()
        one_language()
        mixed()


@cache
def pack() -> Knowledge:
    """Encoding takes minutes a language, so the pack is kept between runs."""
    with mock.patch.dict(os.environ, WHYTOPIC_HOME=str(CACHE)):
        if "multilingual" not in installed_packs():
            start = time.process_time()
            install_pack("multilingual", language=",".join(CODES.values()))
            print(f"Built in {time.process_time() - start:.0f} s of CPU.")
        return Knowledge.load("multilingual")


@cache
def sentences() -> dict[str, Corpus]:
    """The same 1,004 sentences in each language."""
    languages, more = frame("sib200_more")["language"].to_numpy(), load("sib200_more")
    parts = {code: more.part(np.flatnonzero(languages == name)) for name, code in CODES.items()}
    return parts | {"en": load("sib200_eng")}


def identification() -> None:
    languages = TopicClassifier(["sport", "politics"]).languages
    heading("English texts that the built-in pack skips (%)", [*BROAD, *NARROW, "reuters"])
    texts = [frame(name)["text"].to_list() for name in (*BROAD, *NARROW, "reuters")]
    row(*(f"{100 * np.mean([c not in ('en', None) for c in languages(t)]):.2f}" for t in texts))
    foreign = {code: sentences()[code] for code in CODES.values()} | {"fr": load("sib200_fra")}
    heading("Sentences in other languages (%)", ["", *foreign])
    found = {code: np.array(languages(corpus.texts)) for code, corpus in foreign.items()}
    row("skipped", *(f"{100 * np.mean(codes != 'en'):.1f}" for codes in found.values()))
    row("named rightly", *(f"{100 * np.mean(found[code] == code):.1f}" for code in found))


def one_language() -> None:
    corpora = sentences() | {"gnad": load("gnad")}
    heading("Each language alone", ["", *corpora])
    for title, fit in ("accuracy, no fit (%)", False), ("accuracy, fitted (%)", True):
        row(title, *(f"{100 * _is_right(corpus, fit).mean():.1f}" for corpus in corpora.values()))
    row("V-measure", *(f"{v_measure_score(c.groups, _topics(c)):.3f}" for c in corpora.values()))


def mixed() -> None:
    """A file that has each sentence once, and one that has it in every language."""
    parts, size = list(sentences().values()), len(sentences()["en"].texts)
    columns = "texts", "accuracy, fitted (%)", "V-measure", "NMI of topics with languages"
    heading("Seven languages in one file", ["", *columns])
    languages, numbers = np.divmod(np.arange(len(parts) * size), size)
    gold = np.concatenate([part.gold for part in parts])
    whole = Corpus("mixed", [text for part in parts for text in part.texts], gold, gold)
    once = np.flatnonzero(numbers % len(parts) == languages)
    for title, rows in ("all the sentences", np.arange(len(gold))), ("each sentence once", once):
        corpus = whole.part(rows)
        topics = _topics(corpus)
        row(
            title,
            f"{len(rows):,}",
            f"{100 * _is_right(corpus, True).mean():.1f}",
            f"{v_measure_score(corpus.groups, topics):.3f}",
            f"{normalized_mutual_info_score(languages[rows], topics):.3f}",
        )


def _is_right(corpus: Corpus, fit: bool) -> np.ndarray:
    classifier = TopicClassifier(corpus.labels, knowledge=pack())
    return (classifier.fit(corpus.texts) if fit else classifier).predict(
        corpus.texts
    ) == corpus.gold


def _topics(corpus: Corpus) -> np.ndarray:
    return TopicModel(len(corpus.labels), knowledge=pack()).fit(corpus.texts).labels_
