"""`whytopic bootstrap`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from whytopic.cli.console import note, showing_progress
from whytopic.cli.files import Source
from whytopic.cli.settings import Labelling, ModelFile, Reading
from whytopic.pretrained import SMALL_ENCODER


def bootstrap(
    source: Source,
    labelling: Labelling,
    reading: Reading,
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the model.")],
    encoder: Annotated[
        str, Option(help="A Hugging Face encoder's name or folder.")
    ] = SMALL_ENCODER,
    epochs: Annotated[int, Option(min=1, help="Passes over the texts.")] = 2,
    model: ModelFile = None,
) -> None:
    """Fine-tune a transformer on the classifier's confident answers."""
    from whytopic.classify.student import Training, train_student

    table = source.open()
    classifier = labelling.classifier(reading, model, is_email=table.is_email)
    with showing_progress():
        texts = table.texts(reading.sample(table))
        if not model:
            classifier.fit(texts)
        train_student(classifier, texts, output, Training(encoder, epochs))
    note(f"Saved a transformers model in {output}.")
