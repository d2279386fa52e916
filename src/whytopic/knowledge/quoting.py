"""Word sense disambiguation along a path, and the quotation behind a link through a definition.

A pack's terms merge their senses, so a path may enter a word in one sense and leave it in another.
Where it leaves by a definition, that tells the sense, which must suit the rest of the path.
"""

from typing import NamedTuple

from whytopic.arrays import Array
from whytopic.knowledge.glossary import Definition
from whytopic.knowledge.pack import Pack
from whytopic.knowledge.paths import PATHS
from whytopic.knowledge.relations import RELATION_IDS


class PathStep(NamedTuple):
    link: int
    quote: str | None


class _Route(NamedTuple):
    links: list[int]
    nodes: list[int]
    by_definition: list[tuple[int, int, int]]  # the step, the term defined, the word that it has


def first_coherent(
    pack: Pack, starts: list[int], found: list[list[list[int]]]
) -> list[list[PathStep]]:
    """For each start, the first of its paths whose definitions suit it, or none."""
    routes = [
        [_route(pack, start, links) for links in paths]
        for start, paths in zip(starts, found, strict=True)
    ]
    defined = {term for some in routes for route in some for _, term, _ in route.by_definition}
    senses = {}
    if pack.glossary and defined:
        senses = pack.glossary.read(sorted(defined), pack.lexicon, pack.vectors, pack.salience)
    return [next(filter(None, (_quoted(pack, r, senses) for r in some)), []) for some in routes]


def _route(pack: Pack, start: int, links: list[int]) -> _Route:
    graph = pack.graph
    nodes = [start, *(int(graph.links.neighbours[link]) for link in links)]
    by_definition = [
        (step, nodes[step + back], nodes[step + 1 - back])
        for step, link in enumerate(links)
        if graph.relations[graph.links.edges[link]] == RELATION_IDS["DefinedWith"]
        for back in [int(graph.links.backward[link])]
    ]
    return _Route(links, nodes, by_definition)


def _quoted(pack: Pack, route: _Route, senses: dict[int, list[Definition]]) -> list[PathStep]:
    steps = [PathStep(link, None) for link in route.links]
    if not route.by_definition or (pack.glossary is None and len(steps) == 1):
        return steps
    vectors = pack.vectors.of(route.nodes)
    for step, term, word in route.by_definition:
        if term == route.nodes[step + 1] and not _is_worth_defining(pack, route, step, vectors):
            return []
        # The word before tells a later word's sense, and the path's end tells the first word's.
        sense = _sense(senses.get(term, []), word, vectors[route.nodes.index(term) - 1])
        far_end = vectors[0 if term == route.nodes[-1] else -1]
        if sense is None or sense.direction(word) @ far_end < PATHS.min_definition_cosine:
            return []
        steps[step] = PathStep(route.links[step], sense.quote(word))
    return steps


def _is_worth_defining(pack: Pack, route: _Route, step: int, vectors: Array) -> bool:
    """Whether it says anything of a word that the next term's definition has it.

    It does not if the two are far apart, as "unit" and "energy" are, or if that term is a detour
    that few readers know, as "trail bike" is between "tire" and "motorcycle".
    """
    term = route.nodes[step + 1]
    is_known = term == route.nodes[-1] or pack.frequency[term] >= PATHS.familiar_frequency
    return bool(is_known and vectors[step] @ vectors[step + 1] >= PATHS.min_defining_cosine)


def _sense(senses: list[Definition], word: int, context: Array) -> Definition | None:
    """The sense whose definition has the word, unless the context clearly suits another."""
    fits = [sense.direction(word) @ context + PATHS.sense_prior * sense.share for sense in senses]
    for fit, sense in sorted(zip(fits, senses, strict=True), key=lambda pair: -pair[0]):
        if word in sense.concepts and fit >= max(fits) - PATHS.sense_margin:
            return sense
    return None
