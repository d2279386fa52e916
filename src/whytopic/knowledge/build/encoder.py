"""A sentence encoder as a vector source. Needs the `transformers` extra."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from whytopic import pretrained, progress
from whytopic.arrays import Array, unit_rows
from whytopic.knowledge.build.draft import GraphBuilder, TermVectors
from whytopic.knowledge.pack import Credit

_BATCH_TOKENS = 2048
_MAX_LENGTH = 48  # tokens
_DEFINITION_WEIGHT = 0.4


@dataclass(frozen=True)
class Encoder:
    """A mean-pooled Hugging Face encoder, by name or folder.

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
        torch, _ = pretrained.libraries()
        tokenizer, model = self._loaded
        tokens = tokenizer(texts, truncation=True, max_length=_MAX_LENGTH)["input_ids"]
        lengths = np.array([len(row) for row in tokens])
        vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
        done = 0
        for length in np.unique(lengths):  # texts of one length need no padding
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, len(rows) * length // _BATCH_TOKENS + 1):
                with torch.inference_mode():
                    states = model(input_ids=torch.tensor([tokens[row] for row in batch]))[0]
                vectors[batch] = states.float().mean(dim=1).numpy()
                done += len(batch)
                progress.report(f"Encoding with {self.model}", done, len(texts))
        return vectors

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        torch, _ = pretrained.libraries()
        with pretrained.loading(self.model) as hub:
            tokenizer = hub.AutoTokenizer.from_pretrained(self.model)
            model = hub.AutoModel.from_pretrained(self.model).eval()
        # bfloat16 is faster where oneDNN supports it, and a pack keeps only 8 bits.
        has_mkldnn = torch.backends.mkldnn.is_available()
        is_quick = has_mkldnn and torch.backends.cpu.get_cpu_capability() == "AVX512"
        return tokenizer, model.to(torch.bfloat16 if is_quick else torch.float32)
