"""ConceptNet's dump of assertions as a graph source.

A row is an assertion, a relation, a start, an end and JSON, between tabs. A node is
`/c/<language>/<term>[/<sense>]`, and the senses of a term are merged.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from whytopic.errors import InputError
from whytopic.knowledge.build.draft import GraphBuilder, UnusableFileError, blocks_of_lines
from whytopic.knowledge.build.offensive import USAGE_LABELS, mark_offensive
from whytopic.knowledge.pack import Credit
from whytopic.knowledge.relations import RELATION_IDS

_COLUMNS = dict.fromkeys(("assertion", "relation", "start", "end", "details"), pl.String)
_WEIGHT = r'"weight":\s*(-?[\d.]+(?:[eE][-+]?\d+)?)'
_MAX_WEIGHT = float(np.finfo(np.float16).max)


@dataclass(frozen=True)
class ConceptNet:
    assertions: Path

    @property
    def credit(self) -> Credit:
        return Credit(
            "ConceptNet 5, by the Commonsense Computing Initiative",
            "CC BY-SA 4.0",
            "This pack has data from ConceptNet 5 (https://conceptnet.io), which draws on Open "
            "Mind Common Sense, Wiktionary, DBpedia, WordNet, OpenCyc and games with a purpose.",
        )

    def read(self, builder: GraphBuilder) -> None:
        prefix, has_edges = f"/c/{builder.language}/", False
        marked: set[str] = set()
        for rows in self._rows_starting_in(prefix):
            edges = rows.filter(pl.col("end").str.starts_with(prefix))
            has_edges |= edges.height > 0
            _add_edges(builder, edges)
            # The English Wiktionary marks the words of every language, in English.
            contexts = rows.filter(relation="HasContext").select(_term("start"), _term("end"))
            marked.update(contexts.filter(pl.col("end").is_in(USAGE_LABELS))["start"].drop_nulls())
        if not has_edges:
            raise InputError(
                f"{self.assertions} has no edge between two terms of the language "
                f"{builder.language!r}. Check the file and --language."
            )
        mark_offensive(builder, marked)
        if builder.language == "en":  # "state of the art" is /c/en/state_of_art
            builder.articles = ("the", "a", "an")

    def _rows_starting_in(self, prefix: str) -> Iterator[pl.DataFrame]:
        for block in blocks_of_lines(self.assertions, "Reading ConceptNet"):
            yield (
                self._parsed(block)
                .filter(pl.col("start").str.starts_with(prefix))
                .with_columns(pl.col("relation").str.strip_prefix("/r/"))
                .filter(pl.col("relation").is_in(list(RELATION_IDS)))  # all but ExternalURL
            )

    def _parsed(self, block: bytes) -> pl.DataFrame:
        format_error = UnusableFileError(
            self.assertions,
            "is not a whole dump of ConceptNet's assertions, with five columns between tabs. "
            "Check --assertions",
        )
        try:
            rows = pl.read_csv(
                block, has_header=False, separator="\t", quote_char=None, schema=_COLUMNS
            ).filter(pl.col("assertion").is_not_null())
        except pl.exceptions.PolarsError as error:
            raise format_error from error
        if not rows["details"].str.ends_with("}").all(ignore_nulls=False):
            raise format_error
        return rows


def _term(node: str) -> pl.Expr:
    return pl.col(node).str.extract(r"^/c/[^/]+/([^/]+)")


def _add_edges(builder: GraphBuilder, rows: pl.DataFrame) -> None:
    weight = pl.col("details").str.extract(_WEIGHT).cast(pl.Float32, strict=False).fill_null(1)
    edges = rows.select(_term("start"), "relation", _term("end"), weight.clip(0, _MAX_WEIGHT))
    for start, relation, end, strength in edges.drop_nulls().iter_rows():
        first, second = builder.term(start), builder.term(end)
        builder.link(first, relation, second, strength)
        if relation == "FormOf":
            builder.forms.append((builder.terms[first], second))
