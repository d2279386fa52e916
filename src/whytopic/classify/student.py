"""ZeSTE's bootstrap: fine-tune a transformer on a classifier's own confident predictions.

The student is an ordinary transformers model. It has no weight table, so it explains nothing.
Needs the `transformers` extra.
"""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from whytopic import pretrained, progress
from whytopic.arrays import Array, largest
from whytopic.classify.estimator import TopicClassifier
from whytopic.errors import InputError
from whytopic.text.corpus import Texts, as_texts, sample_rows


@dataclass(frozen=True)
class Training:
    """How a student is trained.

    Args:
        encoder: A Hugging Face encoder's name or folder.
        epochs: Passes over the texts.
        learning_rate: AdamW's, at its peak.
        batch_size: Texts in one step.
        most_tokens: Longer texts are cut.
        confident_share: The surest share of each label's texts, which is learned from.
        most_texts: At most this many are learned from, in all.
    """

    encoder: str = pretrained.SMALL_ENCODER
    epochs: int = 2
    learning_rate: float = 5e-5
    batch_size: int = 16
    most_tokens: int = 128
    confident_share: float = 0.7
    most_texts: int = 20_000


def train_student(
    classifier: TopicClassifier,
    texts: Texts,
    folder: str | os.PathLike[str],
    training: Training | None = None,
) -> Path:
    """Save a model for `transformers.pipeline("text-classification", folder)` in a new folder.

    It trains on a GPU where there is one.

    Args:
        classifier: The teacher, whose confident predictions are the pseudo-labels.
        texts: The texts to learn from.
        folder: Where the student is saved. It must not exist.
        training: The encoder and its hyperparameters.

    Returns:
        The folder.
    """
    training, folder, strings = training or Training(), Path(folder).expanduser(), as_texts(texts)
    if folder.exists() or not folder.parent.is_dir():
        raise InputError(f"Cannot make the new folder {folder}. Choose another name.")
    if classifier.multi_label:
        raise InputError("The student gives one label a text. Leave out multi-label mode.")
    torch, _ = pretrained.libraries()
    seed, names = classifier.random_state or 0, classifier.classes_.tolist()
    rows, targets = _confident(classifier, strings, training.confident_share)
    drawn = sample_rows(len(rows), training.most_texts, seed)
    torch.manual_seed(seed)
    with pretrained.loading(training.encoder) as hub:
        tokeniser = hub.AutoTokenizer.from_pretrained(training.encoder)
        model = hub.AutoModelForSequenceClassification.from_pretrained(
            training.encoder,
            id2label=dict(enumerate(names)),
            label2id={name: number for number, name in enumerate(names)},
            ignore_mismatched_sizes=True,
        )
    tokeniser.model_max_length = min(tokeniser.model_max_length, training.most_tokens)
    _train(model, tokeniser, [strings[row] for row in rows[drawn]], targets[drawn], training)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        for part in model, tokeniser:
            part.save_pretrained(Path(scratch) / "student")
        (Path(scratch) / "student").rename(folder)
    return folder


def _confident(classifier: TopicClassifier, texts: list[str], share: float) -> tuple[Array, Array]:
    """Each label's surest texts, so that a hard label is not crowded out, and their labels."""
    labels, scores = (column[:, 0] for column in classifier.rank(texts))
    groups = [np.flatnonzero(labels == name) for name in classifier.classes_]
    surest = [rows[largest(scores[rows], int(np.ceil(share * len(rows))))] for rows in groups]
    if sum(len(rows) > 0 for rows in surest) < 2:
        raise InputError("The classifier gives these texts fewer than two labels. Give more texts.")
    return np.concatenate(surest), np.repeat(np.arange(len(surest)), [len(rows) for rows in surest])


def _train(
    model: Any, tokeniser: Any, texts: list[str], targets: Array, training: Training
) -> None:
    torch, hub = pretrained.libraries()
    device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else "cpu"
    model.to(device).train()
    batches = [
        batch.tolist()
        for _ in range(training.epochs)
        for batch in torch.randperm(len(texts)).split(training.batch_size)
    ]
    optimiser = torch.optim.AdamW(model.parameters(), training.learning_rate, fused=True)
    schedule = hub.get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
    for done, batch in enumerate(batches):
        progress.report("Training the student", done, len(batches))
        chosen, labels = [texts[row] for row in batch], torch.tensor(targets[batch], device=device)
        inputs = tokeniser(chosen, padding=True, truncation=True, return_tensors="pt")
        model(**inputs.to(device), labels=labels).loss.backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    model.to("cpu").eval()
