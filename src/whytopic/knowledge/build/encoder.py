"""A sentence encoder as a vector source. Needs the `transformers` extra."""

from dataclasses import dataclass

import numpy as np

from whytopic import pretrained
from whytopic.arrays import Array, unit_rows
from whytopic.knowledge.build.draft import GraphBuilder, TermVectors
from whytopic.knowledge.pack import Credit

_DEFINITION_WEIGHT = 0.4


@dataclass(frozen=True)
class Encoder:
    """A sentence-transformers model, by name or folder.

    A term is encoded in each template. A word alone is judged partly by its spelling, which a
    sentence about it, and its definitions, make up for.
    """

    model: str = pretrained.SMALL_ENCODER
    templates: tuple[str, ...] = ("{}",)
    definitions: bool = False
    licence: str = "see the model's card"

    @property
    def credit(self) -> Credit:
        return Credit(self.model, self.licence, "Vectors are distilled from this model.")

    def vectors(self, builder: GraphBuilder, terms: Array) -> TermVectors:
        spellings = [builder.terms[term] for term in terms]
        vectors = np.zeros((), np.float32)
        for template in self.templates:
            vectors = vectors + self._centred([template.format(term) for term in spellings])
        vectors = unit_rows(vectors)
        if self.definitions and builder.definitions:
            glosses = builder.senses()[terms] @ self._centred(builder.definitions)
            vectors += _DEFINITION_WEIGHT * unit_rows(glosses)
        return TermVectors(terms, unit_rows(vectors).astype(np.float16))

    def _centred(self, texts: list[str]) -> Array:
        vectors = unit_rows(self.encode(texts))
        return unit_rows(vectors - vectors.mean(axis=0))

    def encode(self, texts: list[str]) -> Array:
        encoder = pretrained.sentence_encoder(self.model)
        return pretrained.encode(encoder, texts, f"Encoding with {self.model}")
