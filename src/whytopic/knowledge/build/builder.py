"""The pack builder, which joins graph sources and vector sources into a pack."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Strings, padded
from whytopic.errors import InputError
from whytopic.knowledge.build import candidate_edges
from whytopic.knowledge.build.draft import GraphBuilder, GraphSource, TermVectors, VectorSource
from whytopic.knowledge.build.encoder import Encoder
from whytopic.knowledge.build.language import CREDITS, STOP_LIST_CREDIT, Language
from whytopic.knowledge.build.offensive import offensive_terms
from whytopic.knowledge.build.pieces import with_pieces
from whytopic.knowledge.build.projection import EmbeddedGraph, refine, sif_weights
from whytopic.knowledge.build.word_forms import lemmatise_terms, role
from whytopic.knowledge.glossary import Glossary
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import Pack, PackInfo, read_pack
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.vectors import Vectors, blends_by_group, impute_from_neighbours, quantise
from whytopic.text.lexicon import COUNTS, Lexicon
from whytopic.text.tokenizer import Tokenizer

DIMENSIONS = 192


@dataclass(frozen=True)
class BuildSettings:
    """The tuned constants of the builder that no recipe changes."""

    min_training_edges: int = 20_000  # with fewer, the projection would collapse the vectors
    training_terms: int = 30_000  # taken from the built-in pack, where its graph is trained on
    terms_with_senses: int = 12_000
    min_sense_prior: float = 0.02
    min_quoted_frequency: float = 5e-8  # rarer terms' definitions are not kept


BUILD = BuildSettings()


@dataclass(frozen=True)
class Recipe:
    name: str
    graphs: Sequence[GraphSource]
    vectors: Sequence[VectorSource]  # several are concatenated
    language: str = "en"
    common_words: int = 110_000  # added from wordfreq's list, whether or not a graph has them
    most_vectors: int | None = None  # rarer terms' vectors are imputed
    word_links: bool = False  # add the links between words that a dictionary's graph lacks
    dimensions: int | None = DIMENSIONS  # None keeps the sources' vectors as they are


class _SourceData(NamedTuple):
    """The sources' data by concept id, so that the much larger graph builder can be freed."""

    lexicon: Lexicon
    frequency: Array
    graph: Graph
    vectors: Array  # of the first concepts
    candidates: list[candidate_edges.CandidateEdges]
    training: Graph  # the graph with the edges to definition words
    offensive_share: Array
    senses: tuple[Strings, Array]
    glossary: Glossary | None


def build_pack(recipe: Recipe) -> Pack:
    language = Language(recipe.language)
    data = _read_sources(recipe, language)
    lexicon, frequency, graph = data.lexicon, data.frequency, data.graph

    progress.report("Refining vectors")
    codes, topicality = _refined(recipe, data)
    vectors = impute_from_neighbours(_impute_from_words(codes, lexicon), data.training)
    for edges in data.candidates:
        graph = edges.filtered(vectors).added_to(graph)
    if recipe.word_links:
        usable = (lexicon.roles == COUNTS) & (frequency > 0)
        edges = candidate_edges.similarity_edges(graph, vectors, usable)
        graph = edges.filtered(vectors).added_to(graph)

    sources: list[GraphSource | VectorSource] = [*recipe.graphs, *recipe.vectors]
    credits = dict.fromkeys(source.credit for source in sources)
    credits |= dict.fromkeys([STOP_LIST_CREDIT] * (recipe.language != "en"))
    salience = sif_weights(frequency) * padded(topicality, len(lexicon), 1)
    pack = Pack(
        info=PackInfo(recipe.name, recipe.language, (*credits, *CREDITS)),
        lexicon=lexicon,
        graph=graph,
        vectors=vectors,
        frequency=frequency,
        salience=salience * (lexicon.roles == COUNTS),
        offensive=offensive_terms(data.offensive_share, lexicon, language, frequency),
        senses=data.senses[0],
        sense_concepts=data.senses[1],
        glossary=data.glossary,
    )
    progress.report("Training word pieces")
    return with_pieces(pack)


def _read_sources(recipe: Recipe, language: Language) -> _SourceData:
    builder = _read_graphs(recipe, language)
    graph = builder.graph()
    linked = _linked(graph)
    roles = np.array([role(term, language) for term in builder.terms], np.uint8)
    frequency = np.array([language.frequency(term) for term in builder.terms])
    commonest = np.argsort(-frequency, kind="stable")
    vectors, rows = _source_vectors(recipe, builder, commonest[: recipe.most_vectors])

    progress.report("Choosing word forms")
    entries = lemmatise_terms(builder, language, roles, frequency, linked, vectors, rows)
    order = np.lexsort((-entries.frequency, rows < 0))
    order = order[entries.kept[order]]
    lexicon = replace(entries.lexicon(order), articles=builder.articles)
    vectors = vectors[rows[order][rows[order] >= 0]]

    progress.report("Linking terms")
    training = graph = _reindexed(graph, order)
    candidates = []
    if recipe.word_links:
        candidates.append(candidate_edges.inflection_edges(lexicon, language))
        candidates.append(candidate_edges.compound_edges(lexicon, linked[order]))
    if builder.definitions:
        edges = candidate_edges.definition_edges(
            lexicon, builder.senses()[order], builder.definitions
        )
        candidates.append(edges)
        training = edges.added_to(graph)
    offensive = np.array([builder.offensive_share.get(term, 0.0) for term in order.tolist()])
    frequency = entries.frequency[order].astype(np.float32)
    senses = _ambiguous_nouns(builder, order[: BUILD.terms_with_senses])
    glossary = _glossary(builder, order, frequency) if builder.definitions else None
    return _SourceData(
        lexicon, frequency, graph, vectors, candidates, training, offensive, senses, glossary
    )


def _read_graphs(recipe: Recipe, language: Language) -> GraphBuilder:
    builder = GraphBuilder(recipe.language)
    for word in sorted(language.stop_words):
        builder.term(word)
    for source in recipe.graphs:
        source.read(builder)
    for word in language.common_words(recipe.common_words):
        builder.term(word)
    builder.terms = language.with_apostrophes(builder.terms)
    return builder


def _linked(graph: Graph) -> Array:
    """Which terms have an edge that says more than what they are a form of."""
    linked = np.zeros(graph.size, bool)
    linked[graph.ends] = linked[graph.starts[graph.relations != RELATION_IDS["FormOf"]]] = True
    return linked


def _source_vectors(recipe: Recipe, builder: GraphBuilder, terms: Array) -> tuple[Array, Array]:
    """Unit vectors in 16 bits, and for each of the builder's terms, its row or -1."""
    if not recipe.vectors:
        raise InputError("A pack needs a vector source.")
    parts = [source.vectors(builder, terms) for source in recipe.vectors]
    if not all(len(part.terms) for part in parts):
        raise InputError(
            f"The vectors have none of the terms of the language {recipe.language!r}. "
            "Check --vectors and --language."
        )
    found, vectors = parts[0] if len(parts) == 1 else _concatenated(parts)
    rows = np.full(len(builder), -1)
    rows[found] = np.arange(len(found))
    return vectors, rows


def _refined(recipe: Recipe, data: _SourceData) -> tuple[Array, Array]:
    """Vectors in 8 bits, and how topical each concept is."""
    own = EmbeddedGraph(data.vectors, data.frequency, data.training)
    vectors, topicality = own.vectors, np.ones(len(own.vectors), np.float32)
    if recipe.dimensions and (training := _training_data(recipe, own)):
        vectors, topicality = refine(own, training, recipe.dimensions)
    return quantise(vectors), topicality


def _training_data(recipe: Recipe, own: EmbeddedGraph) -> EmbeddedGraph | None:
    """The training data of the projection, or None if there are too few edges.

    An encoder can train on the built-in graph instead, whatever the language.
    """
    size, graph = len(own.vectors), own.graph
    has_enough = (graph.ends[: graph.offsets[size]] < size).sum() >= BUILD.min_training_edges
    if not all(isinstance(source, Encoder) for source in recipe.vectors):
        return own if has_enough else None
    if has_enough and recipe.language == "en":
        return own
    english, builder = read_pack(locate(BUILT_IN)), GraphBuilder("en")
    builder.terms = list(english.lexicon.terms)[: BUILD.training_terms]
    vectors, _ = _source_vectors(recipe, builder, np.arange(len(builder)))
    return EmbeddedGraph(vectors, english.frequency, english.graph)


def _concatenated(parts: list[TermVectors]) -> TermVectors:
    """Concatenate the sources' vectors, with zeros for the terms that a source lacks."""
    terms, sources = np.unique(np.concatenate([part.terms for part in parts]), return_counts=True)
    edges = np.cumsum([0, *(part.vectors.shape[1] for part in parts)])
    vectors = np.zeros((len(terms), edges[-1]), np.float16)
    for part, first, end in zip(parts, edges[:-1], edges[1:], strict=True):
        vectors[np.searchsorted(terms, part.terms), first:end] = part.vectors
    vectors /= np.sqrt(sources).astype(np.float16)[:, None]
    return TermVectors(terms, vectors)


def _ambiguous_nouns(builder: GraphBuilder, terms: Array) -> tuple[Strings, Array]:
    """The definitions of those terms that have several as nouns, and whose each one is."""
    senses = builder.senses()[terms].tocoo()
    kept = (senses.data >= BUILD.min_sense_prior) & np.array(builder.defines_noun, bool)[senses.col]
    kept &= np.bincount(senses.row[kept], minlength=len(terms))[senses.row] > 1
    return Strings.of(builder.definitions[sense] for sense in senses.col[kept]), senses.row[kept]


def _glossary(builder: GraphBuilder, terms: Array, frequency: Array) -> Glossary:
    """The definitions behind the edges to definition words, for terms that texts often have."""
    senses = builder.senses()[terms].tocoo()
    kept = senses.data >= candidate_edges.MIN_SENSE_PRIOR
    kept &= frequency[senses.row] >= BUILD.min_quoted_frequency
    used, definitions = np.unique(senses.col[kept], return_inverse=True)
    texts = Strings.of(builder.definitions[sense].split(": ", 1)[-1] for sense in used)
    return Glossary(texts, senses.row[kept], definitions, senses.data[kept])


def _reindexed(graph: Graph, order: Array) -> Graph:
    ids = np.full(graph.size, -1)
    ids[order] = np.arange(len(order))
    starts, ends = ids[graph.starts], ids[graph.ends]
    kept = (starts >= 0) & (ends >= 0)
    return Graph.of(len(order), *(c[kept] for c in (starts, ends, graph.relations, graph.weights)))


def _impute_from_words(codes: Array, lexicon: Lexicon) -> Vectors:
    """Impute a phrase's missing vector as the blend of its words', if they all have one."""
    phrases = list(lexicon.terms)[len(codes) :]
    words = Tokenizer(lexicon.literal(forms=True, phrases=False)).matrix(phrases)
    groups = np.repeat(np.arange(len(phrases)), np.diff(words.indptr))
    whole = ~np.isin(groups, groups[words.indices >= len(codes)])
    return Vectors(codes, blends_by_group(groups[whole], words.indices[whole], len(phrases)))
