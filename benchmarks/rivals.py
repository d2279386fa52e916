"""SetFit, BERTopic and Topeax, with all-MiniLM-L6-v2, on samples of the narrow corpora."""

import tempfile
import warnings
from functools import cache

import numpy as np

from benchmarks import peers
from benchmarks.classification import EXAMPLES, draw_examples, ours_taught
from benchmarks.corpora import NARROW, Corpus
from benchmarks.tables import corpus_heading, corpus_row
from whytopic import TopicModel
from whytopic.evaluate import agreement
from whytopic.learning.settings import TEACHER

SIZE, SCORED, SETFIT_STEPS, SETFIT_TOKENS = 3000, 600, 100, 64


@cache
def sample(corpus: Corpus) -> Corpus:
    """Every system gets the same openings, which are what our teacher would see."""
    part = corpus.part(np.random.default_rng(0).permutation(len(corpus.texts))[:SIZE])
    texts = [text[: TEACHER.opening] for text in part.texts]
    return Corpus(part.name, texts, part.groups, part.gold)


def bertopic(texts: list[str]) -> np.ndarray:
    from bertopic import BERTopic

    return np.array(BERTopic().fit_transform(texts, peers.embeddings(texts))[0])


def topeax(texts: list[str]) -> np.ndarray:
    from turftopic import Topeax

    model = Topeax(encoder=peers.encoder(), random_state=0)
    return model.fit_transform(texts, embeddings=peers.embeddings(texts)).argmax(axis=1)


def setfit(corpus: Corpus, is_example: np.ndarray) -> np.ndarray:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    seen, model = corpus.part(np.flatnonzero(is_example)), SetFitModel.from_pretrained(peers.MINILM)
    examples = Dataset.from_dict({"text": seen.texts, "label": seen.gold.tolist()})
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(
            folder,
            max_steps=SETFIT_STEPS,
            max_length=SETFIT_TOKENS,
            save_strategy="no",
            report_to="none",
        )
        Trainer(model, settings, examples).train()
    found, rows = np.full(len(is_example), None), np.flatnonzero(~is_example)[:SCORED]
    found[rows] = model.predict([corpus.texts[row] for row in rows])
    return found


def few_shot(predict):
    def measure(corpus: Corpus) -> float:
        is_example = draw_examples(part := sample(corpus), 0)
        return 100 * np.mean((predict(part, is_example) == part.gold)[~is_example][:SCORED])

    return measure


def ami(find):
    return lambda corpus: agreement(sample(corpus).groups, find(sample(corpus).texts)).ami


def run() -> None:
    warnings.simplefilter("ignore")
    teacher = {"encoder": peers.CachedEncoder()}
    corpus_heading("AMI, with the number of topics left open", NARROW)
    for name, find in {
        "whytopic": lambda texts: TopicModel().fit(texts).labels_,
        "whytopic, with the teacher": lambda texts: TopicModel(**teacher).fit(texts).labels_,
        "BERTopic": bertopic,
        "Topeax": topeax,
    }.items():
        corpus_row(name, ami(find), ".3f", NARROW)
    corpus_heading(f"Accuracy with {EXAMPLES} examples a label (%)", NARROW)
    for name, predict in {
        "whytopic": ours_taught,
        "whytopic, with the teacher": lambda *given: ours_taught(*given, **teacher),
        "SetFit": setfit,
    }.items():
        corpus_row(name, few_shot(predict), names=NARROW)
