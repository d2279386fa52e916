"""Pretrained models: loading them from the `transformers` extra, and encoding texts."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, cast

from whytopic import progress
from whytopic.errors import InputError, require
from whytopic.parallel import users_threads

if TYPE_CHECKING:  # `whytopic --help` reads this file, and loads no numerical library
    from whytopic.arrays import Array

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "facebook/bart-large-mnli"

_TEXTS_AT_ONCE = 512


def libraries() -> tuple[ModuleType, ModuleType]:
    """Import torch and transformers."""
    return require("torch", "transformers"), require("transformers", "transformers")


@contextmanager
def loading(model: str) -> Iterator[ModuleType]:
    """Yield transformers, and turn a failure to load `model` into an `InputError`."""
    _, transformers = libraries()
    try:
        yield transformers
    except (OSError, ValueError) as error:
        from huggingface_hub.errors import LocalEntryNotFoundError

        if isinstance(error.__cause__ or error, LocalEntryNotFoundError):
            raise InputError(
                f"The model {model!r} is not on this machine, and huggingface.co cannot be "
                "reached. Go online once, without HF_HUB_OFFLINE, or give a copy's folder."
            ) from error
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"Cannot load the model {model!r} ({cause}). Give a model's name on huggingface.co, "
            "or its folder."
        ) from error


class TextEncoder(Protocol):
    def encode(self, texts: list[str], /) -> Any:
        """A vector for each text, of shape (n_texts, n_dimensions)."""


@lru_cache(maxsize=1)
def sentence_encoder(model: str) -> TextEncoder:
    """A sentence-transformers model by name or folder, on a GPU where there is one."""
    torch, _ = libraries()
    library = require("sentence_transformers", "transformers")
    with loading(model):
        encoder: Any = library.SentenceTransformer(model)
    # bfloat16 is faster where the processor has it, and no result keeps more than 8 bits.
    capabilities: Any = getattr(torch.cpu, "get_capabilities", dict)()  # new in torch 2.11
    has_bfloat16 = encoder.device.type == "cpu" and capabilities.get("avx512_bf16")
    return cast(TextEncoder, encoder.to(torch.bfloat16) if has_bfloat16 else encoder)


def encode(encoder: TextEncoder, texts: list[str], stage: str) -> "Array":
    """The texts' vectors, checked, with progress. Texts of like length go together."""
    import numpy as np

    order, parts = np.argsort([len(text) for text in texts], kind="stable"), []
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        progress.report(stage, first, len(texts))
        batch = [texts[row] for row in order[first : first + _TEXTS_AT_ONCE]]
        with users_threads():
            vectors = encoder.encode(batch)
        parts.append(checked_vectors(vectors, len(batch), "The encoder's vectors"))
    return np.concatenate(parts)[np.argsort(order)]


def checked_vectors(given: Any, count: int, what: str) -> "Array":
    import numpy as np

    try:
        vectors = np.asarray(given, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be an array of numbers ({error}).") from error
    if vectors.ndim != 2 or len(vectors) != count or not vectors.shape[1]:
        raise InputError(
            f"{what} have the shape {vectors.shape}. For {count:,} texts, "
            f"it must be ({count}, n_dimensions)."
        )
    if not (is_finite := np.isfinite(vectors).all(axis=1)).all():
        raise InputError(f"{what} have NaN or infinity, first in row {np.argmin(is_finite)}.")
    return vectors
