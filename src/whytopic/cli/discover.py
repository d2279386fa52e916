"""`whytopic discover`."""

from typing import Annotated

from typer import Option

import whytopic
from whytopic.cli.console import note, print_table
from whytopic.cli.files import Destination, Source
from whytopic.cli.results import writing_results
from whytopic.cli.settings import ModelFile, Reading


def discover(
    source: Source,
    destination: Destination,
    reading: Reading,
    topics: Annotated[int | None, Option(min=1, help="How many topics to find.")] = None,
    model: ModelFile = None,
) -> None:
    """Find and name the topics of a corpus."""
    import numpy as np

    from whytopic.learning.sample import SAMPLE_SIZE

    table = source.open()
    destination.check(table, inputs=(model,))
    with writing_results(table, destination) as writer:
        if model:
            found = reading.saved(model, whytopic.TopicModel)
        else:
            found = whytopic.TopicModel(
                topics or "auto", **reading.settings(is_email=table.is_email)
            )
            found.fit(table.texts(table.sample(SAMPLE_SIZE, reading.seed)))

        def answer(batch):  # type: ignore[no-untyped-def]
            scores = found.model.scorer.scores([text or "" for text in table.texts(batch)])
            chances = found.model.confidence(scores.raw).max(axis=1) * scores.has_evidence
            return {
                "topic": np.where(scores.has_evidence, scores.raw.argmax(axis=1), -1),
                "score": chances.round(4),
            }

        writer.stream(answer)
        if destination.save:
            found.save(destination.save)
    rows = [(topic.id, writer.counts[topic.id], ", ".join(topic.words)) for topic in found.topics_]
    print_table(["topic", "texts", "words"], rows, stderr=True)
    if writer.counts[-1]:
        note(f"{writer.counts[-1]:,} texts have no usable word, and so no topic.")
