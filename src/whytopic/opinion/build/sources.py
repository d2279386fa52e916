"""What the table is trained on: labelled remarks and lexicons."""

import re
from importlib.resources import files
from itertools import product
from pathlib import Path

import polars as pl

from whytopic.errors import require
from whytopic.text.characters import fold

_HERE = Path(__file__).parent
_SIGNS = {"positive": 1, "neutral": 0, "negative": -1}


def spelling(text: str) -> str:
    """A term as the table spells it: its words in lower case, or the emoji itself."""
    return " ".join(re.findall(r"[^\W_]+", fold(text))) or text


def sections(name: str) -> dict[str, list[str]]:
    """The entries under each [heading] of one of the model-written files."""
    found: dict[str, list[str]] = {}
    for line in (_HERE / name).read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            for entry in line.split(","):
                parts = re.split(r"[{}]", entry.strip())
                entries += map("".join, product(*(part.split("|") for part in parts)))
    return found


def remarks(training: Path) -> pl.DataFrame:
    """`text`, `source`, and a `sign` of 1, 0 or -1."""
    sign = pl.col("sentiment").replace_strict(_SIGNS).alias("sign")
    return pl.concat(
        pl.read_parquet(training / f"{name}.parquet").select("text", sign, source=pl.lit(name))
        for name in ("pros_cons", "goemotions")
    )


def written_valences() -> dict[str, float]:
    listed = sections("valences.txt").items()
    return {spelling(entry): int(valence) / 3 for valence, some in listed for entry in some}


def vader_valences() -> dict[str, float]:
    require("vaderSentiment", "benchmarks")
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {
        word: float(valence) / 3 for word, valence, *_ in rows if word.isalpha() and len(word) > 2
    }


def opinion_valences(folder: Path) -> dict[str, float]:
    """Hu and Liu's opinion lexicon."""
    return {
        spelling(line): sign
        for name, sign in (("positive", 1.0), ("negative", -1.0))
        for line in (folder / f"{name}-words.txt").read_text("latin-1").splitlines()
        if re.fullmatch("[a-z-]+", line)
    }
