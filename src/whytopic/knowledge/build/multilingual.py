"""The multilingual pack: the built-in one, with the words of further languages in its space.

Multilingual encoders embed both the commonest English terms and each language's lemmas. Ridge
regression, fitted on the English terms, maps their vectors to the pack's. A foreign word then
blends the English vectors that come closest to its own, and has an edge to its translation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Strings, softmax, unit_rows
from whytopic.knowledge.build.encoder import Encoder
from whytopic.knowledge.build.foreign_words import ForeignWords, foreign_words
from whytopic.knowledge.build.language import STOP_LIST_CREDIT, Language
from whytopic.knowledge.build.pieces import extended
from whytopic.knowledge.build.projection import sif_weights
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.pack import Pack
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.vectors import BLEND
from whytopic.parallel import slices
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES
from whytopic.text.lexicon import COUNTS, SILENT
from whytopic.text.multilingual import ForeignTerms

# The first knows better what a word is about, and the second knows more words.
ENCODERS = (
    Encoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", licence="Apache-2.0"),
    Encoder("sentence-transformers/LaBSE", licence="Apache-2.0"),
)


@dataclass(frozen=True)
class AlignmentSettings:
    """The tuned constants, measured by `python -m benchmarks languages`."""

    anchors: int = 22_000  # the first English terms
    penalty: float = 5.0
    crowd: int = 100  # an encoder knows a word if its nearest term stands out from so many
    neighbours: int = 16  # in the encoders' space; they correct the regression
    temperature: float = 0.05
    neighbour_weight: float = 0.5
    blend_candidates: int = 48
    frequency_bonus: float = 0.01  # of a translation, for each factor of ten
    pieces: int = 8_000  # the most that a language adds
    min_translation_cosine: float = 0.6  # below it, a word is only similar to the English one
    min_certain_cosine: float = 0.8  # at which the English term says whether it is a stop word


ALIGNMENT = AlignmentSettings()


class _Anchors(NamedTuple):
    """English terms, in both spaces."""

    concepts: Array
    encoded: list[Array]  # by each encoder
    means: dict[Encoder, Array]  # that were taken from `encoded`
    vectors: Array  # zero for stop words
    topicality: Array
    mapping: Array


class _Aligned(NamedTuple):
    """A language's lemmas in English terms."""

    blends: Array
    salience: Array
    translations: Array
    cosines: Array  # of each with its translation


def build_multilingual(
    name: str, languages: Sequence[Language], encoders: Sequence[Encoder]
) -> Pack:
    english = Knowledge.load().pack
    anchors, pack, ends, translations = _anchors(english, encoders), english, [], []
    for language in languages:
        language_name = LANGUAGES[LANGUAGE_IDS[language.code]].name
        progress.report(f"Listing the words of {language_name}")
        words = foreign_words(language, english)
        encoded = _encoded(words, anchors)
        progress.report(f"Aligning {language_name} with English")
        aligned = _aligned(words, encoded, anchors, english)
        pack = _with_language(pack, language, words, aligned)
        pack = _with_pieces(pack, range(len(pack.lexicon) - len(words.lemmas), len(pack.lexicon)))
        ends.append(len(pack.lexicon))
        translations.append(aligned.translations)
    lexicon = replace(
        pack.lexicon,
        languages=("en", *(language.code for language in languages)),
        foreign=ForeignTerms(np.array([len(english.lexicon), *ends]), np.concatenate(translations)),
    )
    credits = (*english.info.credits, *(encoder.credit for encoder in encoders), STOP_LIST_CREDIT)
    return replace(pack, info=replace(english.info, name=name, credits=credits), lexicon=lexicon)


def _anchors(english: Pack, encoders: Sequence[Encoder]) -> _Anchors:
    concepts = np.flatnonzero(english.frequency[: ALIGNMENT.anchors] > 0)
    terms, means, parts = [english.lexicon.terms[c] for c in concepts.tolist()], {}, []
    for encoder in encoders:
        part = unit_rows(encoder.encode(terms))
        means[encoder] = part.mean(axis=0)
        parts.append(unit_rows(part - means[encoder]))
    counts = english.lexicon.roles[concepts] == COUNTS
    joined, vectors = unit_rows(np.hstack(parts)), english.vectors.of(concepts) * counts[:, None]
    gram = joined.T @ joined + ALIGNMENT.penalty * np.eye(joined.shape[1])
    mapping = np.linalg.solve(gram, joined.T @ vectors).astype(np.float32)
    topicality = english.salience[concepts] / sif_weights(english.frequency[concepts])
    return _Anchors(concepts, parts, means, vectors, topicality, mapping)


def _encoded(words: ForeignWords, anchors: _Anchors) -> list[Array]:
    """Each encoder's centred unit vectors. Alone, "pain" would be encoded as English."""
    lemmas = zip(words.written, words.is_ambiguous, strict=True)
    texts = [f"{words.context} {lemma}" if ambiguous else lemma for lemma, ambiguous in lemmas]
    in_context, parts = words.is_ambiguous[:, None], []
    for encoder, mean in anchors.means.items():
        part = unit_rows(encoder.encode(texts))
        context_mean = (part * in_context).sum(axis=0) / max(in_context.sum(), 1)
        parts.append(unit_rows(part - np.where(in_context, context_mean, mean)).astype(np.float32))
    return parts


def _fused(parts: list[Array], anchors: _Anchors) -> tuple[Array, Array, Array]:
    """The encoders' vectors side by side, with their nearest anchors and the cosines of those.

    Each encoder weighs by how well it knows the word, or else one's noise would drown the other.
    """
    cosines = [part @ english.T for part, english in zip(parts, anchors.encoded, strict=True)]
    last = -ALIGNMENT.crowd
    margins = [x.max(axis=1) - np.partition(x, last)[:, last] for x in cosines]
    weights = unit_rows(np.column_stack(margins) ** 2 + 1e-6).T[:, :, None]
    joined = np.hstack([weight * part for weight, part in zip(weights, parts, strict=True)])
    terms = (weight / len(parts) ** 0.5 * x for weight, x in zip(weights, cosines, strict=True))
    return joined, *_nearest(reduce(np.add, terms), ALIGNMENT.neighbours)


def _aligned(words: ForeignWords, parts: list[Array], anchors: _Anchors, english: Pack) -> _Aligned:
    blocks = slices(len(words.lemmas), 1000)
    found = [_fused([part[block] for part in parts], anchors) for block in blocks]
    encoded, neighbours, cosines = (np.concatenate(column) for column in zip(*found, strict=True))
    shares = softmax(cosines / ALIGNMENT.temperature)
    averages = np.concatenate(
        [np.einsum("ik,ikd->id", shares[b], anchors.vectors[neighbours[b]]) for b in blocks]
    )
    gains = ALIGNMENT.neighbour_weight * cosines.max(axis=1, keepdims=True)
    vectors = encoded @ anchors.mapping + gains * averages
    weights = sif_weights(words.frequency)
    usage = words.frequency * weights * ~words.is_stop_word
    vectors -= usage @ vectors / usage.sum()  # as English is, so that no language has a direction
    lengths = np.linalg.norm(vectors, axis=1)  # short where the encoder does not know a word
    topicality = (shares * anchors.topicality[neighbours]).sum(axis=1)
    salience = weights * topicality * lengths / np.average(lengths, weights=usage)
    blends = np.concatenate([_blends(vectors[block], anchors.vectors) for block in blocks])
    bonus = ALIGNMENT.frequency_bonus * np.log10(english.frequency[anchors.concepts])
    best = np.arange(len(encoded)), (cosines + bonus[neighbours]).argmax(axis=1)
    translations = anchors.concepts[neighbours[best]]
    return _Aligned(anchors.concepts[blends], salience, translations, cosines[best])


def _nearest(similarities: Array, count: int) -> tuple[Array, Array]:
    """The columns of each row's largest values, in no order, and those values."""
    columns = np.argpartition(similarities, -count, axis=1)[:, -count:]
    return columns, np.take_along_axis(similarities, columns, axis=1)


def _blends(targets: Array, vectors: Array) -> Array:
    """Matching pursuit: for each target, the rows whose sum points most nearly its way."""
    candidates, along = _nearest(targets @ vectors.T, ALIGNMENT.blend_candidates)
    options, rows = vectors[candidates], np.arange(len(targets))
    total, chosen = np.zeros_like(targets), []
    for _ in range(BLEND):
        squares = (total**2).sum(axis=1)[:, None] + 2 * np.einsum("ikd,id->ik", options, total) + 1
        reach = (total * targets).sum(axis=1)[:, None] + along
        best = (reach / np.sqrt(np.maximum(squares, 1e-6))).argmax(axis=1)
        total += options[rows, best]
        chosen.append(candidates[rows, best])
    return np.stack(chosen, axis=1)


def _with_pieces(pack: Pack, lemmas: range) -> Pack:
    """Its languages share one table of word pieces, to which each adds those that it lacks."""
    return replace(
        pack, pieces=pack.pieces and extended(pack.pieces, pack, lemmas, ALIGNMENT.pieces)
    )


def _with_language(pack: Pack, language: Language, words: ForeignWords, aligned: _Aligned) -> Pack:
    first, lexicon, meant = len(pack.lexicon), pack.lexicon, aligned.translations
    is_certain = aligned.cosines >= ALIGNMENT.min_certain_cosine
    is_translated = aligned.cosines >= ALIGNMENT.min_translation_cosine
    # Stop lists lack many function words, and have some nouns: the Russian one has "work".
    is_silent = words.is_stop_word & ~(is_certain & (aligned.salience > 0.5))
    is_silent |= is_certain & (lexicon.roles[meant] == SILENT)
    lexicon = replace(
        lexicon,
        terms=lexicon.terms + Strings.of(words.lemmas),
        roles=np.append(lexicon.roles, np.where(is_silent, SILENT, COUNTS)),
        forms=lexicon.forms + Strings.of(words.forms),
        form_concepts=np.append(lexicon.form_concepts, first + np.array([*words.forms.values()])),
    )
    linked = np.flatnonzero(~is_silent)
    relations = np.where(is_translated, RELATION_IDS["TranslatesAs"], RELATION_IDS["SimilarTo"])
    edges = first + linked, meant[linked], relations[linked], aligned.cosines[linked]
    is_offensive = np.array([language.is_offensive(lemma) for lemma in words.lemmas])
    return replace(
        pack,
        lexicon=lexicon,
        vectors=pack.vectors.with_blends(aligned.blends),
        graph=pack.graph.with_edges(len(lexicon), *edges),
        frequency=np.append(pack.frequency, words.frequency),
        salience=np.append(pack.salience, aligned.salience * ~is_silent),
        offensive=np.append(pack.offensive, is_offensive | (is_translated & pack.offensive[meant])),
    )
