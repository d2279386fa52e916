"""What the graph adds to vectors alone."""

from dataclasses import replace

import numpy as np

from benchmarks import peers
from benchmarks.classification import accuracy, unfitted
from benchmarks.tables import corpus_heading, corpus_row
from whytopic import Knowledge
from whytopic.arrays import Strings
from whytopic.knowledge.build import english
from whytopic.knowledge.build.builder import build_pack
from whytopic.knowledge.build.wordnet import WordNet
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.pack import MANIFEST, write_pack


def without_edges(knowledge: Knowledge) -> Knowledge:
    graph = Graph.of(knowledge.graph.size, *[np.zeros(0, int)] * 4)
    return Knowledge(
        replace(knowledge.pack, graph=graph, senses=Strings.of([]), sense_concepts=np.zeros(0))
    )


def encoders_alone() -> Knowledge:
    """The built-in pack's terms and encoders, with no definitions and no teaching by the graph."""
    folder = peers.CACHE / "encoders-alone"
    if not (folder / MANIFEST).exists():
        recipe = english.recipe(WordNet())
        vectors = [replace(encoder, definitions=False) for encoder in recipe.vectors]
        write_pack(build_pack(replace(recipe, vectors=vectors, dimensions=None)), folder)
    return without_edges(Knowledge.load(folder))


def run() -> None:
    packs = {
        "vectors alone": encoders_alone(),
        "vectors taught by the graph": without_edges(Knowledge.load()),
        "those, and labels widened through it (the default)": Knowledge.load(),
    }
    corpus_heading("Accuracy with no fit, with and without the graph (%)")
    for name, pack in packs.items():
        corpus_row(name, lambda c, pack=pack: accuracy(unfitted(c, knowledge=pack), c))
