"""Validation of `install_pack`'s arguments, and their translation into a build recipe."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from whytopic.errors import InputError
from whytopic.knowledge.build.builder import DIMENSIONS, Recipe, build_pack
from whytopic.knowledge.build.conceptnet import ConceptNet
from whytopic.knowledge.build.draft import EdgeTable, GraphSource, VectorSource
from whytopic.knowledge.build.encoder import Encoder
from whytopic.knowledge.build.language import Language
from whytopic.knowledge.build.multilingual import ENCODERS, build_multilingual
from whytopic.knowledge.build.numberbatch import Numberbatch
from whytopic.knowledge.build.wordnet import DEBIAN_FOLDER, WordNet
from whytopic.knowledge.download import Download, is_url
from whytopic.knowledge.home import home_folder
from whytopic.knowledge.pack import Pack
from whytopic.knowledge.triples import read_triples

Location: TypeAlias = str | os.PathLike[str]

ASSERTIONS = (
    "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz"
    "#sha256=accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e"
)
ENGLISH_VECTORS = (
    "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz"
    "#sha256=90e57611eb71077ada9fd0b011fd0206de8ec13d035aced40b81b1a4d549c6a2"
)
# No checksum is known for this one. Its own, which gzip keeps, is checked as it is read.
ALL_VECTORS = (
    "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-19.08.txt.gz"
)

MULTILINGUAL = "multilingual"
_ALIASES = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh"}
_CONCEPTNET, _WORDNET = "conceptnet", "wordnet"
_ONE_LANGUAGE_PACKS = ("de", "en", "es", "fr", "it", "nl", "pt", "ru")
_MAX_ENCODED = 140_000  # terms; encoding is the slow step


@dataclass(frozen=True)
class InstallRequest:
    """A validated request to install a pack. The fields are `install_pack`'s parameters."""

    sources: tuple[Location, ...]
    language: str
    assertions: Location | None
    vectors: Location | None
    encoder: str | None
    wordnet: Location | None
    refine: bool | None

    def __post_init__(self) -> None:
        Language(self.language)
        if self.language not in _ONE_LANGUAGE_PACKS:
            raise InputError(
                f"These sources give a pack in one of: {', '.join(_ONE_LANGUAGE_PACKS)}. For "
                f"{self.language!r}, run: whytopic knowledge install multilingual --language "
                f"{self.language}"
            )
        if not self.sources:
            raise InputError("Name a source: conceptnet, wordnet or a table of your own edges.")
        for source in self.sources:
            if source not in (_CONCEPTNET, _WORDNET) and not Path(source).expanduser().is_file():
                raise InputError(
                    f"There is no source {str(source)!r}. Use multilingual, conceptnet, wordnet or "
                    "a table of your own edges."
                )
        for option, source in (("assertions", _CONCEPTNET), ("wordnet", _WORDNET)):
            if getattr(self, option) and source not in self.sources:
                raise InputError(f"--{option} needs {source} among the sources. Add it.")
        for option, location in self._locations.items():
            if not is_url(location) and not Path(location).expanduser().is_file():
                hint = " A model's name goes after --encoder." if option == "vectors" else ""
                raise InputError(f"There is no file {location}. Check --{option}.{hint}")

    @property
    def default_name(self) -> str:
        stems = (re.sub(r"\W+", "-", Path(source).stem).strip("-") for source in self.sources)
        return "-".join([*stems, self.language])

    @cached_property
    def downloads(self) -> dict[str, Download]:
        return {
            option: Download(str(location), home_folder() / "downloads")
            for option, location in self._locations.items()
            if is_url(location)
        }

    def build(self, name: str) -> Pack:
        return build_pack(self.recipe(name))

    def recipe(self, name: str) -> Recipe:
        """The build recipe. Missing files are downloaded last, after every quicker check."""
        graphs = [self._graph(source) for source in dict.fromkeys(self.sources)]
        vectors: list[VectorSource] = []
        if self.encoder:
            encoder = Encoder(self.encoder, definitions=True)
            encoder.encode(["a check that it loads"])
            vectors.append(encoder)
        if "vectors" in self._locations:
            vectors.append(Numberbatch(self._file("vectors")))
        for download in self.downloads.values():
            download.fetch()
        # Numberbatch has been fitted to the graph already, and gains nothing.
        refine = bool(self.encoder) if self.refine is None else self.refine
        return Recipe(
            name,
            graphs,
            vectors,
            self.language,
            most_vectors=_MAX_ENCODED if self.encoder else None,
            word_links=_WORDNET in self.sources,
            dimensions=DIMENSIONS if refine else None,
        )

    def _graph(self, source: Location) -> GraphSource:
        if source == _CONCEPTNET:
            return ConceptNet(self._file("assertions"))
        if source == _WORDNET:
            wordnet = WordNet(Path(self.wordnet or DEBIAN_FOLDER).expanduser())
            wordnet.check(self.language)
            return wordnet
        return EdgeTable(Path(source).name, read_triples(source))

    @property
    def _locations(self) -> dict[str, Location]:
        """The path or URL of each large file, by the option that names it."""
        locations: dict[str, Location] = {}
        if _CONCEPTNET in self.sources:
            locations["assertions"] = self.assertions or ASSERTIONS
        if self.vectors or not self.encoder:
            official = ENGLISH_VECTORS if self.language == "en" else ALL_VECTORS
            locations["vectors"] = self.vectors or official
        return locations

    def _file(self, option: str) -> Path:
        if option in self.downloads:
            return self.downloads[option].path
        return Path(self._locations[option]).expanduser()


@dataclass(frozen=True)
class MultilingualRequest(InstallRequest):
    """A request for the built-in pack with more languages. It downloads only the encoders."""

    def __post_init__(self) -> None:
        has_more = len(set(self.sources)) > 1 or self.refine is not None
        if has_more or self.assertions or self.vectors or self.wordnet:
            raise InputError(
                "The source multilingual takes only --language, --encoder and --name. Leave out "
                "the rest, and give your own edges with --extend when you use it."
            )
        if not self.languages:
            raise InputError("Name the languages to read beside English, as in --language de,es.")

    @cached_property
    def languages(self) -> list[Language]:
        codes = {
            re.split("[-_]", code)[0] for code in re.findall(r"[^,\s]+", self.language.lower())
        }
        return [Language(code) for code in sorted({_ALIASES.get(c, c) for c in codes} - {"en"})]

    @property
    def default_name(self) -> str:
        return MULTILINGUAL

    @property
    def _locations(self) -> dict[str, Location]:
        return {}

    def build(self, name: str) -> Pack:
        return build_multilingual(
            name, self.languages, [Encoder(self.encoder)] if self.encoder else ENCODERS
        )
