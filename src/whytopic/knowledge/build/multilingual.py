"""The multilingual pack: the built-in one, with the words of further languages in its space.

A multilingual encoder embeds both the commonest English terms and each language's lemmas. Ridge
regression, fitted on the English terms, maps its vectors to the pack's. A foreign word then blends
the English vectors that come closest to its own, and has an edge to its translation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Strings, softmax, unit_rows
from whytopic.knowledge.build.encoder import Encoder
from whytopic.knowledge.build.foreign_words import ForeignWords, foreign_words
from whytopic.knowledge.build.language import STOP_LIST_CREDIT, Language
from whytopic.knowledge.build.projection import sif_weights
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.pack import Pack
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.vectors import BLEND
from whytopic.parallel import slices
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES
from whytopic.text.lexicon import COUNTS, SILENT
from whytopic.text.multilingual import ForeignTerms

ENCODER = Encoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", licence="Apache-2.0"
)


@dataclass(frozen=True)
class AlignmentSettings:
    """The tuned constants, measured by `python -m benchmarks languages`."""

    anchors: int = 22_000  # the first English terms
    penalty: float = 5.0
    neighbours: int = 16  # in the encoder's space; they correct the regression
    temperature: float = 0.05
    neighbour_weight: float = 0.5
    blend_candidates: int = 48
    frequency_bonus: float = 0.01  # of a translation, for each factor of ten
    min_translation_cosine: float = 0.6  # below it, a word is only similar to the English one
    min_certain_cosine: float = 0.8  # at which the English term says whether it is a stop word


ALIGNMENT = AlignmentSettings()


class _Anchors(NamedTuple):
    """English terms, in both spaces."""

    concepts: Array
    encoded: Array
    mean: Array  # that was taken from `encoded`
    vectors: Array  # zero for stop words
    topicality: Array
    mapping: Array


class _Aligned(NamedTuple):
    """A language's lemmas in English terms."""

    blends: Array
    salience: Array
    translations: Array
    cosines: Array  # of each with its translation


def build_multilingual(name: str, languages: Sequence[Language], encoder: Encoder) -> Pack:
    english = Knowledge.load().pack
    anchors, pack, ends, translations = _anchors(english, encoder), english, [], []
    for language in languages:
        language_name = LANGUAGES[LANGUAGE_IDS[language.code]].name
        progress.report(f"Listing the words of {language_name}")
        words = foreign_words(language, english)
        encoded = _encoded(words, anchors, encoder)
        progress.report(f"Aligning {language_name} with English")
        aligned = _aligned(words, encoded, anchors, english)
        pack = _with_language(pack, language, words, aligned)
        ends.append(len(pack.lexicon))
        translations.append(aligned.translations)
    lexicon = replace(
        pack.lexicon,
        languages=("en", *(language.code for language in languages)),
        foreign=ForeignTerms(np.array([len(english.lexicon), *ends]), np.concatenate(translations)),
    )
    credits = (*english.info.credits, encoder.credit, STOP_LIST_CREDIT)
    return replace(pack, info=replace(english.info, name=name, credits=credits), lexicon=lexicon)


def _anchors(english: Pack, encoder: Encoder) -> _Anchors:
    concepts = np.flatnonzero(english.frequency[: ALIGNMENT.anchors] > 0)
    encoded = unit_rows(encoder.encode([english.lexicon.terms[c] for c in concepts.tolist()]))
    mean, counts = encoded.mean(axis=0), english.lexicon.roles[concepts] == COUNTS
    encoded, vectors = unit_rows(encoded - mean), english.vectors.of(concepts) * counts[:, None]
    gram = encoded.T @ encoded + ALIGNMENT.penalty * np.eye(encoded.shape[1])
    mapping = np.linalg.solve(gram, encoded.T @ vectors).astype(np.float32)
    topicality = english.salience[concepts] / sif_weights(english.frequency[concepts])
    return _Anchors(concepts, encoded, mean, vectors, topicality, mapping)


def _encoded(words: ForeignWords, anchors: _Anchors, encoder: Encoder) -> Array:
    """Centred unit vectors. Alone, "gift" and "pain" would be encoded as English."""
    lemmas = zip(words.lemmas, words.is_ambiguous, strict=True)
    texts = [f"{words.context} {lemma}" if ambiguous else lemma for lemma, ambiguous in lemmas]
    encoded, in_context = unit_rows(encoder.encode(texts)), words.is_ambiguous[:, None]
    context_mean = (encoded * in_context).sum(axis=0) / max(in_context.sum(), 1)
    return unit_rows(encoded - np.where(in_context, context_mean, anchors.mean)).astype(np.float32)


def _aligned(words: ForeignWords, encoded: Array, anchors: _Anchors, english: Pack) -> _Aligned:
    blocks = slices(len(encoded), 1000)
    found = [_nearest(encoded[block] @ anchors.encoded.T, ALIGNMENT.neighbours) for block in blocks]
    neighbours, cosines = (np.concatenate(column) for column in zip(*found, strict=True))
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
