"""Loading of Hugging Face models, for the features that need the `transformers` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from whytopic.errors import InputError, require

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "facebook/bart-large-mnli"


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
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"Cannot load the model {model!r} ({cause}). Give a model's name on huggingface.co, "
            "or its folder."
        ) from error
