"""WordNet's database files as a graph source.

Senses are merged into terms, as in ConceptNet. An edge's weight says how usual the senses that it
joins are, so that a rare sense makes only a weak link.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from whytopic import progress
from whytopic.errors import InputError
from whytopic.knowledge.build.draft import GraphBuilder
from whytopic.knowledge.build.offensive import OFFENSIVE_SHARE
from whytopic.knowledge.pack import Credit

DEBIAN_FOLDER = Path("/usr/share/wordnet")

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# WordNet stores each pointer with its inverse; these are the directions that ConceptNet uses.
_RELATIONS = {
    "@": "IsA",
    "@i": "InstanceOf",
    "#m": "PartOf",
    "#p": "PartOf",
    "%s": "MadeOf",
    ";c": "HasContext",
    ";r": "HasContext",
    "\\": "DerivedFrom",
    "<": "DerivedFrom",
    "*": "Entails",
    ">": "Causes",
}
_SYMMETRIC = {
    "!": "Antonym",
    "&": "SimilarTo",
    "$": "SimilarTo",
    "+": "RelatedTo",
    "=": "RelatedTo",
    "^": "RelatedTo",
}
_OFFENSIVE_USAGES = {"disparagement", "ethnic_slur", "obscenity"}
_OFFENSIVE_GLOSS = re.compile(
    r"ethnic slur|"
    r"\b(offensive|obscene|vulgar|derogatory|disparaging) (terms?|names?|slang|words?)\b"
)
_MAIN_NAMES = 3  # edges lead to this many of a synset's words
_MIN_WEIGHT = 0.1


class _Pointer(NamedTuple):
    symbol: str
    synset: str
    source_word: int  # counted from 1; 0 for the whole synset
    target_word: int


class _Synset(NamedTuple):
    words: list[str]
    pointers: list[_Pointer]
    definition: str


@dataclass(frozen=True)
class WordNet:
    folder: Path = DEBIAN_FOLDER

    @property
    def credit(self) -> Credit:
        header = [
            line.strip().lstrip("0123456789").strip()
            for line in self._lines("data.adv")
            if line.startswith("  ")
        ]
        return Credit(
            "WordNet, Princeton University", "WordNet licence", " ".join(filter(None, header))
        )

    def check(self, language: str) -> None:
        """Refuse now what `read` would refuse after a long download."""
        if language != "en":
            raise InputError("WordNet is English. Leave it out for other languages.")
        self._lines("data.adv")

    def read(self, builder: GraphBuilder) -> None:
        self.check(builder.language)
        progress.report("Reading WordNet")
        synsets, shares = dict(self._synsets()), self._sense_priors()
        members = {
            key: [(builder.term(word), shares[word.lower(), key]) for word in synset.words]
            for key, synset in synsets.items()
        }
        _unlink_offensive(builder, synsets, members)
        for key, synset in synsets.items():
            names = ", ".join(synset.words[:2]).replace("_", " ")
            builder.define(f"{names}: {synset.definition}", members[key], key.startswith("n"))
            for index, member in enumerate(members[key]):
                _link(builder, [member], "Synonym", members[key][: min(index, _MAIN_NAMES)])
            for pointer in synset.pointers:
                _follow(builder, key, pointer, members)
        for name in _FILES.values():
            for form, lemma, *_ in map(str.split, self._lines(f"{name}.exc")):
                if (number := builder.find(lemma)) is not None:
                    builder.forms.append((form.replace("_", " "), number))

    def _lines(self, name: str) -> list[str]:
        try:
            return (self.folder / name).read_text(encoding="utf-8").splitlines()
        except OSError as error:
            raise InputError(
                f"WordNet's file {name} is not in {self.folder}. Install Debian's wordnet-base, "
                "or give the `dict` folder of a WordNet release with --wordnet."
            ) from error

    def _entries(self, kind: str) -> Iterator[tuple[str, str]]:
        for part_of_speech, name in _FILES.items():
            lines = self._lines(f"{kind}.{name}")
            yield from ((part_of_speech, line) for line in lines if not line.startswith("  "))

    def _synsets(self) -> Iterator[tuple[str, _Synset]]:
        for part_of_speech, line in self._entries("data"):
            head, gloss = line.split("|", 1)
            fields = head.split()
            at = 4 + 2 * int(fields[3], 16)
            words = [word.split("(")[0] for word in fields[4:at:2]]
            pointers = []
            for index in range(at + 1, at + 1 + 4 * int(fields[at]), 4):
                symbol, offset, kind, ends = fields[index : index + 4]
                target = kind.replace("s", "a") + offset
                pointers.append(_Pointer(symbol, target, int(ends[:2], 16), int(ends[2:], 16)))
            definition = gloss.split('; "')[0].strip()
            yield part_of_speech + fields[0], _Synset(words, pointers, definition)

    def _sense_priors(self) -> dict[tuple[str, str], float]:
        """The prior probability of each of a word's senses, from tagged counts and sense order."""
        counts: Counter[tuple[str, str, int]] = Counter()
        for sense_key, rank, count in map(str.split, self._lines("cntlist.rev")):
            word, kind = sense_key.split("%")
            counts[word, "nvara"[int(kind[0]) - 1], int(rank)] += int(count)
        uses: dict[str, dict[str, float]] = defaultdict(dict)
        for part_of_speech, line in self._entries("index"):
            word, _, senses, *rest = line.split()
            for order, offset in enumerate(rest[-int(senses) :], 1):
                use = counts[word, part_of_speech, order] ** 0.5 + 1 / order
                # Subjects are mostly named by nouns.
                uses[word][part_of_speech + offset] = use * (1 if part_of_speech == "n" else 0.5)
        return {
            (word, key): use / sum(senses.values())
            for word, senses in uses.items()
            for key, use in senses.items()
        }


_Members = list[tuple[int, float]]  # terms, each with its prior for this sense
_Senses = dict[str, _Members]


def _unlink_offensive(builder: GraphBuilder, synsets: dict[str, _Synset], members: _Senses) -> None:
    """Record each term's offensive share, and unlink the offensive senses of ordinary terms."""
    marked: list[tuple[str, int]] = []
    for key, synset in synsets.items():
        positions = {
            pointer.source_word
            for pointer in synset.pointers
            if pointer.symbol == ";u" and synsets[pointer.synset].words[0] in _OFFENSIVE_USAGES
        }
        whole = 0 in positions or _OFFENSIVE_GLOSS.search(synset.definition)
        marked += [(key, n) for n in range(len(synset.words)) if whole or n + 1 in positions]
    for key, index in marked:
        term, share = members[key][index]
        builder.offensive_share[term] = builder.offensive_share.get(term, 0) + share
    for key, index in marked:
        term, _ = members[key][index]
        if builder.offensive_share[term] < OFFENSIVE_SHARE:
            members[key][index] = term, 0.0


def _follow(builder: GraphBuilder, key: str, pointer: _Pointer, members: _Senses) -> None:
    relation = _RELATIONS.get(pointer.symbol)
    if key <= pointer.synset:
        relation = relation or _SYMMETRIC.get(pointer.symbol)
    if relation is None:
        return
    if relation == "IsA" and key.startswith("v"):
        relation = "MannerOf"
    starts, ends = members[key], members[pointer.synset]
    if pointer.source_word:
        _link(builder, [starts[pointer.source_word - 1]], relation, [ends[pointer.target_word - 1]])
    else:
        _link(builder, starts, relation, ends[:_MAIN_NAMES])


def _link(builder: GraphBuilder, starts: _Members, relation: str, ends: _Members) -> None:
    for start, start_share in starts:
        for end, end_share in ends:
            weight = (start_share * end_share) ** 0.5
            if weight >= _MIN_WEIGHT:
                builder.link(start, relation, end, weight)
