"""Sentence encoders, whose slow results are kept between runs, outside the repository."""

import hashlib
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import cache

import numpy as np
import platformdirs

CACHE = platformdirs.user_cache_path("whytopic-benchmarks", ensure_exists=True)
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def encoder(name: str = MINILM, *, half: bool = False):
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    return model.to(torch.bfloat16) if half else model


@dataclass(frozen=True)
class CachedEncoder:
    """An encoder that works out each text's vector once, for figures of quality."""

    name: str = MINILM

    def encode(self, texts: list[str]) -> np.ndarray:
        with closing(sqlite3.connect(CACHE / "vectors.sqlite", timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")

            def key(text):
                return hashlib.sha256(f"{self.name}\0{text}".encode()).digest()

            def stored(text):
                query = store.execute("SELECT vector FROM vectors WHERE key = ?", [key(text)])
                return query.fetchone()

            missing = sorted({text for text in texts if not stored(text)}, key=len)
            for first in range(0, len(missing), 1024):
                batch = missing[first : first + 1024]
                vectors = encoder(self.name).encode(batch, normalize_embeddings=True)
                with store:
                    rows = zip(map(key, batch), map(bytes, vectors.astype("<f2")), strict=True)
                    store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            return np.array([np.frombuffer(stored(text)[0], "<f2") for text in texts], np.float32)


def embeddings(texts: list[str], name: str = MINILM) -> np.ndarray:
    """Unit vectors."""
    return CachedEncoder(name).encode(texts)


def static_model():
    """model2vec at 256 dimensions. Its speed does not depend on the values of its vectors."""
    from model2vec import StaticModel

    tokeniser = encoder().tokenizer.backend_tokenizer
    tokeniser = type(tokeniser).from_str(tokeniser.to_str())
    tokeniser.no_padding()
    tokeniser.no_truncation()
    vectors = np.random.default_rng(0).standard_normal(
        (tokeniser.get_vocab_size(), 256), np.float32
    )
    return StaticModel(vectors, tokeniser, normalize=True)


@cache
def onnx_encoder():
    """MiniLM at its quickest on a CPU: ONNX in 8 bits, in batches of like length."""
    import onnxruntime
    from huggingface_hub import hf_hub_download

    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    session, tokenizer = onnxruntime.InferenceSession(path), encoder().tokenizer

    def encode(texts: list[str]) -> np.ndarray:
        texts, vectors = sorted(texts, key=len), []
        for first in range(0, len(texts), 16):
            batch = texts[first : first + 16]
            tokens = tokenizer(
                batch, padding=True, truncation=True, max_length=256, return_tensors="np"
            )
            states = session.run(None, dict(tokens))[0]
            vectors.append((states * tokens["attention_mask"][..., None]).sum(axis=1))
        return np.concatenate(vectors)

    return encode
