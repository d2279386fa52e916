"""Rebuild the built-in pack: `python -m whytopic.knowledge.build.english [WORDNET_FOLDER]`."""

import sys
from pathlib import Path

from whytopic.knowledge.build.builder import Recipe, build_pack
from whytopic.knowledge.build.encoder import Encoder
from whytopic.knowledge.build.wordnet import WordNet
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import write_pack


def recipe(wordnet: WordNet) -> Recipe:
    return Recipe(
        name=BUILT_IN,
        graphs=[wordnet],
        vectors=[
            Encoder(
                "sentence-transformers/all-MiniLM-L6-v2",
                templates=("{}", "This text is about {}."),
                definitions=True,
                licence="Apache-2.0",
            ),
            Encoder("sentence-transformers/all-mpnet-base-v2", licence="Apache-2.0"),
        ],
        most_vectors=140_000,
        word_links=True,
    )


if __name__ == "__main__":
    write_pack(build_pack(recipe(WordNet(*map(Path, sys.argv[1:])))), locate(BUILT_IN))
