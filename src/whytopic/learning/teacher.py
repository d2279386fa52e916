"""A teacher: a sentence encoder, or vectors made elsewhere, that takes part only in a fit."""

import os
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from whytopic import pretrained
from whytopic.arrays import Array, unit_rows
from whytopic.errors import InputError
from whytopic.learning.settings import TEACHER
from whytopic.pretrained import TextEncoder

EncoderLike: TypeAlias = "str | os.PathLike[str] | TextEncoder | None"


@dataclass(frozen=True, eq=False)
class Teacher:
    encoder: TextEncoder | None
    given: dict[str, Array]  # the vector of each text, where they were made elsewhere

    @classmethod
    def of(cls, encoder: EncoderLike, embeddings: Any, texts: list[str]) -> "Teacher | None":
        """With both, the texts have the given vectors, and the encoder encodes the labels."""
        given = {}
        if embeddings is not None:
            vectors = pretrained.checked_vectors(embeddings, len(texts), "The embeddings")
            given = dict(zip(texts, vectors, strict=True))
        if isinstance(encoder, str | os.PathLike):
            encoder = pretrained.sentence_encoder(os.fspath(encoder))
        elif encoder is not None and not hasattr(encoder, "encode"):
            raise InputError(
                "`encoder` takes a model's name or folder, or an object with an `encode` method, "
                f"not {type(encoder).__name__}."
            )
        return cls(encoder, given) if encoder is not None or given else None

    def document_vectors(self, texts: list[str], seed: int) -> Array:
        """Unit vectors. The encoder sees the openings of a bounded sample; other rows are zero."""
        if self.given:
            rows = np.flatnonzero([text in self.given for text in texts])
            width = len(next(iter(self.given.values())))
            found = np.array([self.given[texts[row]] for row in rows]).reshape(-1, width)
        else:
            rows = np.random.default_rng(seed).permutation(len(texts))
            lengths = np.minimum([len(texts[row]) for row in rows], TEACHER.opening)
            rows = rows[np.cumsum(lengths) <= TEACHER.max_characters]
            found = self._encoded([texts[row][: TEACHER.opening] for row in rows])
        vectors = np.zeros((len(texts), found.shape[1]), np.float32)
        vectors[rows] = unit_rows(found)
        return vectors

    def label_vectors(self, wordings: list[str]) -> Array | None:
        if self.encoder is None:
            return None
        prompts = [
            template.format(wording) for template in TEACHER.templates for wording in wordings
        ]
        vectors = unit_rows(self._encoded(prompts)).reshape(
            len(TEACHER.templates), len(wordings), -1
        )
        if self.given and vectors.shape[2] != len(next(iter(self.given.values()))):
            raise InputError("The embeddings and the encoder's vectors differ in width. Give one.")
        return unit_rows(vectors.sum(axis=0))

    def _encoded(self, texts: list[str]) -> Array:
        assert self.encoder is not None
        return pretrained.encode(self.encoder, texts, "Encoding the texts")
