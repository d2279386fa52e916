"""The numbers that `python -m benchmarks.fitting` fits across many tasks, and writes."""

import json
from pathlib import Path

from whytopic.learning.links import Link
from whytopic.learning.logit import Weights, in_context

PATH = Path(__file__).with_suffix(".json")

FITTED: dict[str, dict[str, Weights]] = json.loads(PATH.read_bytes())
"""By link, then by stage."""


def constants(link: Link, stage: str) -> dict[str, float]:
    """The numbers of a stage that depends on no context."""
    return in_context(FITTED[link.name][stage], {"always": 1})
