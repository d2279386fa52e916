"""Sentence encoders, whose slow results are kept between runs, outside the repository."""

import hashlib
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


def embeddings(texts: list[str], name: str = MINILM) -> np.ndarray:
    """Unit vectors, for quality only: they are worked out in 16 bits, which is quicker."""
    key = hashlib.sha256("\0".join([name, *texts]).encode()).hexdigest()[:24]
    path = CACHE / f"{key}.npy"
    if not path.exists():
        vectors = encoder(name, half=True).encode(texts, convert_to_tensor=True).float().numpy()
        np.save(path, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    return np.load(path)
