"""Files of the size and shape of ConceptNet 5.7 and English Numberbatch 19.08, without meaning."""

import gzip
from pathlib import Path

import numpy as np
import polars as pl
import wordfreq

ROWS, ENGLISH_EDGES, TERMS, VECTORS, DIMENSIONS = 34_074_917, 3_423_004, 1_200_000, 516_782, 300

_CHUNKS = 200
_RELATIONS = {
    "RelatedTo": 0.5,
    "FormOf": 0.11,
    "DerivedFrom": 0.1,
    "HasContext": 0.07,
    "IsA": 0.07,
    "Synonym": 0.07,
    "UsedFor": 0.04,
    "AtLocation": 0.04,
}
_OTHER_LANGUAGES = ["fr", "it", "de", "es", "ru", "pt", "ja", "nl", "zh", "la", "fi"]
_DETAILS = (
    '{"dataset": "/d/wiktionary/en", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
    '"/s/resource/wiktionary/en", "process": "/s/process/wikiparsec/2"}], "weight": '
)


def generate(folder: Path, scale: float = 1.0) -> tuple[Path, Path]:
    """The assertions and the vectors. Files that are already in the folder are used again."""
    paths = folder / f"assertions-{scale}.csv.gz", folder / f"numberbatch-{scale}.txt.gz"
    for path, write in zip(paths, (_write_assertions, _write_vectors), strict=True):
        if not path.exists():
            rng, partial = np.random.default_rng(0), path.with_suffix(".part")
            with gzip.open(partial, "wb", compresslevel=1) as file:
                write(file, _terms(int(TERMS * scale), rng), scale, rng)
            partial.rename(path)
    return paths


def _terms(count: int, rng: np.random.Generator) -> pl.Series:
    """Real words, commonest first, then made-up words and phrases."""
    words = pl.Series([word for word in wordfreq.top_n_list("en", count // 4) if word.isalpha()])
    first, second = (words.gather(_skewed(len(words), 2 * count, rng)) for _ in range(2))
    made_up = first + pl.Series(rng.choice(["", "_"], 2 * count)) + second
    return pl.concat([words, made_up]).unique(maintain_order=True).head(count)


def _skewed(size: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Places that favour the first few, which become hubs with thousands of edges."""
    return (size * rng.random(count) ** 3).astype(int)


def _write_assertions(file, terms: pl.Series, scale: float, rng: np.random.Generator) -> None:
    rows, english = int(ROWS * scale) // _CHUNKS + 1, int(ENGLISH_EDGES * scale) // _CHUNKS + 1
    for chunk in range(_CHUNKS):
        # After the English edges come as many that only start in English, then all the others.
        languages = rng.choice(_OTHER_LANGUAGES, (2, rows))
        languages[0, : 2 * english] = languages[1, :english] = "en"
        starts = rng.integers(len(terms), size=rows)
        starts[:english] = (chunk * english + np.arange(english)) % len(terms)
        relations = rng.choice(list(_RELATIONS), rows, p=list(_RELATIONS.values()))
        nodes = pl.DataFrame(
            {
                "relation": "/r/" + pl.Series(relations),
                "start": "/c/" + pl.Series(languages[0]) + "/" + terms.gather(starts) + "/n",
                "end": "/c/"
                + pl.Series(languages[1])
                + "/"
                + terms.gather(_skewed(len(terms), rows, rng)),
                "details": _DETAILS + pl.Series(rng.choice(["0.5}", "1.0}", "2.0}"], rows)),
            }
        )
        assertion = pl.format("/a/[{}/,{}/,{}/]", "relation", "start", "end").alias("assertion")
        table = nodes.select(assertion, pl.all())
        file.write(table.write_csv(None, **_plain("\t")).encode())


def _write_vectors(file, terms: pl.Series, scale: float, rng: np.random.Generator) -> None:
    count = int(VECTORS * scale)
    file.write(f"{count} {DIMENSIONS}\n".encode())
    keys = terms.head(count).sort().alias("key")
    for start in range(0, count, 10_000):
        part = keys.slice(start, 10_000)
        values = rng.standard_normal((len(part), DIMENSIONS), np.float32) / DIMENSIONS**0.5
        table = pl.DataFrame(values).insert_column(0, part)
        file.write(table.write_csv(None, float_precision=4, **_plain(" ")).encode())


def _plain(separator: str) -> dict:
    return {"separator": separator, "include_header": False, "quote_style": "never"}
