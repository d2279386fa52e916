"""ConceptNet Numberbatch's text files as a vector source."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.knowledge.build import draft
from whytopic.knowledge.build.draft import GraphBuilder, TermVectors, UnusableFileError, words_of
from whytopic.knowledge.pack import Credit

_HEADER = re.compile(rb"\A\d+ \d+\s*\n")
_LONG_NUMBER, _DIGIT = re.compile(r"\d\d"), re.compile(r"\d")


@dataclass(frozen=True)
class Numberbatch:
    """Keys are bare in the English file, and like `/c/fr/mot` in the multilingual one."""

    path: Path

    @property
    def credit(self) -> Credit:
        return Credit(
            "ConceptNet Numberbatch, by Luminoso Technologies, Inc.",
            "CC BY-SA 4.0",
            "This pack has vectors from ConceptNet Numberbatch, by Robyn Speer, Joshua Chin and "
            "Catherine Havasi, which draws on ConceptNet, word2vec, GloVe and fastText.",
        )

    def vectors(self, builder: GraphBuilder, terms: Array) -> TermVectors:
        wanted = np.zeros(len(builder), bool)
        wanted[terms] = True
        masked = _by_masked_digits(builder)
        found: list[int] = []
        values, widths = bytearray(), set()  # a bytearray grows without being copied
        for entries in self._entries(builder.language):
            lines = []
            for key, numbers in entries:
                for term in [builder.find(key), *masked.get(" ".join(words_of(key)), ())]:
                    if term is not None and wanted[term]:
                        wanted[term] = False
                        found.append(term)
                        lines.append(numbers)
            if lines:
                rows = self._parsed(lines)
                widths.add(rows.shape[1])
                values += unit_rows(rows).astype(np.float16).tobytes()
        if len(widths) > 1:
            raise self._format_error
        matrix = np.frombuffer(values, np.float16).reshape(len(found), max(widths, default=1))
        return TermVectors(np.array(found, int), matrix)

    def _entries(self, language: str) -> Iterator[list[tuple[str, bytes]]]:
        prefix = f"/c/{language}/".encode()
        for block in draft.blocks_of_lines(self.path, "Reading the vectors"):
            lines = block.split(b"\n")[bool(_HEADER.match(block)) :]
            if language != "en" and lines[0] and not lines[0].startswith(b"/c/"):
                raise UnusableFileError(
                    self.path,
                    f"has keys without a language, as the English vectors do. For {language!r}, "
                    "give the multilingual file, or use --encoder",
                )
            kept = (row for row in lines if row.startswith(prefix) or not row.startswith(b"/c/"))
            parts = (line.removeprefix(prefix).partition(b" ") for line in kept if line.strip())
            yield [(key.decode("utf-8", "replace"), numbers) for key, _, numbers in parts]

    def _parsed(self, lines: list[bytes]) -> Array:
        try:
            rows = np.loadtxt(lines, np.float32, comments=None, ndmin=2)
        except ValueError as error:
            raise self._format_error from error
        if len(rows) != len(lines) or not np.isfinite(rows).all():
            raise self._format_error
        return rows

    @property
    def _format_error(self) -> UnusableFileError:
        return UnusableFileError(
            self.path,
            "is not a whole file of vectors, with a term and its numbers on each line. "
            "Check --vectors",
        )


def _by_masked_digits(builder: GraphBuilder) -> dict[str, list[int]]:
    """Numberbatch writes "covid_19" as "covid_##", so one key may serve several terms."""
    masked = defaultdict(list)
    for term, spelling in enumerate(builder.terms):
        if _LONG_NUMBER.search(spelling):
            masked[" ".join(words_of(_DIGIT.sub("#", spelling)))].append(term)
    return masked
