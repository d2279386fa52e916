"""Zero-shot classification by entailment (Yin, Hay and Roth, 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from whytopic import pretrained, progress
from whytopic.classify.labels import Label
from whytopic.errors import InputError


@dataclass(frozen=True)
class Entailment:
    """The label X for which a text most entails "This text is about X."

    Args:
        model: The name or the folder of a Hugging Face model for natural language inference.
        texts: It is slow, so a comparison gives it a seeded sample of this many texts.
    """

    model: str = pretrained.ENTAILMENT_MODEL
    texts: int = 100

    def predict(self, labels: Sequence[Label], texts: list[str]) -> list[str | None]:
        """Each text's label; None for an empty text."""
        names = {", ".join(label.wording): label.name for label in labels}
        predicted: list[str | None] = [None] * len(texts)
        for row, text in enumerate(texts):
            progress.report("Entailment", row, len(texts))
            if text.strip():
                ranked = self.pipeline(text, [*names], hypothesis_template="This text is about {}.")
                predicted[row] = names[ranked["labels"][0]]
        return predicted

    @cached_property
    def pipeline(self) -> Any:
        """The transformers pipeline, which is loaded on first use."""
        with pretrained.loading(self.model) as transformers:
            pipeline = transformers.pipeline("zero-shot-classification", self.model)
        if pipeline.entailment_id < 0:
            raise InputError(f"{self.model!r} has no entailment label. Use an NLI model.")
        return pipeline
