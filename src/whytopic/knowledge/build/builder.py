"""Join graph sources and vector sources into a pack."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Strings, padded
from whytopic.errors import InputError
from whytopic.knowledge.blending import borrow_from_neighbours, first_of_each
from whytopic.knowledge.build import language as languages
from whytopic.knowledge.build.draft import Draft, Found, GraphSource, VectorSource
from whytopic.knowledge.build.encoder import Encoder
from whytopic.knowledge.build.offensive import offensive_terms
from whytopic.knowledge.build.topical import Lesson, rarity, refine
from whytopic.knowledge.build.vocabulary import role, settle_vocabulary
from whytopic.knowledge.build.word_links import (
    WordLinks,
    compound_links,
    definition_links,
    inflection_links,
    likeness_links,
)
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import Pack, PackInfo, read_pack
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.vectors import Vectors, quantise
from whytopic.text.lexicon import COUNTS, Lexicon
from whytopic.text.tokenizer import Tokenizer

DIMENSIONS = 192

_EDGES_FOR_A_LESSON = 20_000
_TERMS_IN_A_LESSON = 30_000
_TERMS_WITH_SENSES = 12_000
_LEAST_SENSE_SHARE = 0.02


@dataclass(frozen=True)
class Recipe:
    name: str
    graphs: Sequence[GraphSource]
    vectors: Sequence[VectorSource]  # several are set side by side
    language: str = "en"
    common_words: int = 110_000  # added from wordfreq's list, whether or not a graph has them
    most_vectors: int | None = None  # rarer terms borrow theirs
    word_links: bool = False  # add the links between words that a dictionary's graph lacks
    dimensions: int | None = DIMENSIONS  # None keeps the sources' vectors as they are


@dataclass(frozen=True)
class _Material:
    """What the sources gave, in the pack's own numbers. The draft is too large to keep."""

    lexicon: Lexicon
    frequency: Array
    graph: Graph
    vectors: Array  # of the first concepts
    proposed: list[WordLinks]  # edges that the vectors have yet to confirm
    teacher: Graph
    offence: Array
    senses: tuple[Strings, Array]


def build_pack(recipe: Recipe) -> Pack:
    language = languages.Language(recipe.language)
    material = _gather(recipe, language)
    lexicon, frequency, graph = material.lexicon, material.frequency, material.graph

    progress.report("Refining vectors")
    codes, topicality = _refined(recipe, Lesson(material.vectors, frequency, material.teacher))
    vectors = borrow_from_neighbours(_borrow_from_words(codes, lexicon), material.teacher)
    for links in material.proposed:
        graph = links.confirmed(vectors).added_to(graph)
    if recipe.word_links:
        usable = (lexicon.roles == COUNTS) & (frequency > 0)
        graph = likeness_links(graph, vectors, usable).confirmed(vectors).added_to(graph)

    sources: list[GraphSource | VectorSource] = [*recipe.graphs, *recipe.vectors]
    credits = dict.fromkeys(source.credit for source in sources)
    salience = rarity(frequency) * padded(topicality, len(lexicon), 1)
    return Pack(
        info=PackInfo(recipe.name, recipe.language, (*credits, *languages.CREDITS)),
        lexicon=lexicon,
        graph=graph,
        vectors=vectors,
        frequency=frequency,
        salience=salience * (lexicon.roles == COUNTS),
        offensive=offensive_terms(material.offence, lexicon, language, frequency),
        senses=material.senses[0],
        sense_concepts=material.senses[1],
    )


def _gather(recipe: Recipe, language: languages.Language) -> _Material:
    draft = _draft(recipe, language)
    graph = draft.graph()
    linked = _linked(graph)
    roles = np.array([role(term, language) for term in draft.terms], np.uint8)
    frequency = np.array([language.frequency(term) for term in draft.terms])
    commonest = np.argsort(-frequency, kind="stable")
    vectors, rows = _source_vectors(recipe, draft, commonest[: recipe.most_vectors])

    progress.report("Choosing word forms")
    vocabulary = settle_vocabulary(draft, language, roles, frequency, linked, vectors, rows)
    order = np.lexsort((-vocabulary.frequency, rows < 0))
    order = order[vocabulary.kept[order]]
    lexicon = vocabulary.lexicon(order)
    vectors = vectors[rows[order][rows[order] >= 0]]

    progress.report("Linking terms")
    teacher = graph = _renumbered(graph, order)
    proposed = []
    if recipe.word_links:
        proposed += [inflection_links(lexicon, language), compound_links(lexicon, linked[order])]
    if draft.definitions:
        proposed.append(definition_links(lexicon, draft.senses()[order], draft.definitions))
        teacher = proposed[-1].added_to(graph)
    offence = np.zeros(len(draft))
    offence[list(draft.offence)] = list(draft.offence.values())
    return _Material(
        lexicon=lexicon,
        frequency=vocabulary.frequency[order].astype(np.float32),
        graph=graph,
        vectors=vectors,
        proposed=proposed,
        teacher=teacher,
        offence=offence[order],
        senses=_ambiguous_nouns(draft, order[:_TERMS_WITH_SENSES]),
    )


def _draft(recipe: Recipe, language: languages.Language) -> Draft:
    draft = Draft(recipe.language)
    for word in sorted(language.stop_words):
        draft.term(word)
    for source in recipe.graphs:
        source.read(draft)
    for word in language.common_words(recipe.common_words):
        draft.term(word)
    draft.terms = language.with_apostrophes(draft.terms)
    return draft


def _linked(graph: Graph) -> Array:
    """Which terms have an edge that says more than what they are a form of."""
    linked = np.zeros(graph.size, bool)
    linked[graph.ends] = linked[graph.starts[graph.relations != RELATION_IDS["FormOf"]]] = True
    return linked


def _source_vectors(recipe: Recipe, draft: Draft, terms: Array) -> tuple[Array, Array]:
    """Unit vectors in 16 bits, and for each of the draft's terms, its row or -1."""
    if not recipe.vectors:
        raise InputError("A pack needs a vector source.")
    parts = [source.vectors(draft, terms) for source in recipe.vectors]
    if not all(len(part.terms) for part in parts):
        raise InputError(
            f"The vectors have none of the terms of the language {recipe.language!r}. "
            "Check --vectors and --language."
        )
    found, vectors = parts[0] if len(parts) == 1 else _side_by_side(parts)
    rows = np.full(len(draft), -1)
    rows[found] = np.arange(len(found))
    return vectors, rows


def _refined(recipe: Recipe, own: Lesson) -> tuple[Array, Array]:
    """Vectors in 8 bits, and how topical each concept is."""
    vectors, topicality = own.vectors, np.ones(len(own.vectors), np.float32)
    if recipe.dimensions and (lesson := _lesson(recipe, own)):
        vectors, topicality = refine(own, lesson, recipe.dimensions)
    return quantise(vectors), topicality


def _lesson(recipe: Recipe, own: Lesson) -> Lesson | None:
    """What to learn the topical directions from. A few edges would collapse the vectors.

    An encoder can learn from the built-in graph instead, whatever the language.
    """
    size, graph = len(own.vectors), own.graph
    has_enough = (graph.ends[: graph.offsets[size]] < size).sum() >= _EDGES_FOR_A_LESSON
    if not all(isinstance(source, Encoder) for source in recipe.vectors):
        return own if has_enough else None
    if has_enough and recipe.language == "en":
        return own
    english, draft = read_pack(locate(BUILT_IN)), Draft("en")
    draft.terms = list(english.lexicon.terms)[:_TERMS_IN_A_LESSON]
    vectors, _ = _source_vectors(recipe, draft, np.arange(len(draft)))
    return Lesson(vectors, english.frequency, english.graph)


def _side_by_side(parts: list[Found]) -> Found:
    """Each source fills columns of its own, with zeros for the terms that it lacks."""
    terms, sources = np.unique(np.concatenate([part.terms for part in parts]), return_counts=True)
    edges = np.cumsum([0, *(part.vectors.shape[1] for part in parts)])
    vectors = np.zeros((len(terms), edges[-1]), np.float16)
    for part, first, end in zip(parts, edges[:-1], edges[1:], strict=True):
        vectors[np.searchsorted(terms, part.terms), first:end] = part.vectors
    vectors /= np.sqrt(sources).astype(np.float16)[:, None]
    return Found(terms, vectors)


def _ambiguous_nouns(draft: Draft, terms: Array) -> tuple[Strings, Array]:
    """The definitions of those terms that have several as nouns, and whose each one is."""
    senses = draft.senses()[terms].tocoo()
    kept = (senses.data >= _LEAST_SENSE_SHARE) & np.array(draft.defines_noun, bool)[senses.col]
    kept &= np.bincount(senses.row[kept], minlength=len(terms))[senses.row] > 1
    return Strings.of(draft.definitions[sense] for sense in senses.col[kept]), senses.row[kept]


def _renumbered(graph: Graph, order: Array) -> Graph:
    numbers = np.full(graph.size, -1)
    numbers[order] = np.arange(len(order))
    starts, ends = numbers[graph.starts], numbers[graph.ends]
    kept = (starts >= 0) & (ends >= 0)
    return Graph.of(
        len(order), starts[kept], ends[kept], graph.relations[kept], graph.weights[kept]
    )


def _borrow_from_words(codes: Array, lexicon: Lexicon) -> Vectors:
    """A phrase with no vector of its own blends those of its words, if they all have one."""
    phrases = list(lexicon.terms)[len(codes) :]
    words = Tokenizer(lexicon.literal(forms=True, phrases=False)).matrix(phrases)
    owners = np.repeat(np.arange(len(phrases)), np.diff(words.indptr))
    whole = ~np.isin(owners, owners[words.indices >= len(codes)])
    return Vectors(codes, first_of_each(owners[whole], words.indices[whole], len(phrases)))
