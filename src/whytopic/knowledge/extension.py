"""Pack extension: add a user's edges and terms to a pack, with no encoder.

Each edge defines one of its terms, its subject, by the other. A new subject gets its vector
from the terms that define it. One that the pack knows moves towards them, and keeps its old edges.
"""

import hashlib
import json
from dataclasses import replace

import numpy as np

from whytopic.arrays import Array, Strings, padded, unit_rows
from whytopic.errors import InputError
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.home import EXTENDED
from whytopic.knowledge.pack import Pack
from whytopic.knowledge.relations import RELATION_IDS, RELATIONS
from whytopic.knowledge.triples import Triple
from whytopic.knowledge.vectors import BLEND, NONE, Vectors, blends_by_group, quantise
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS, SILENT, Lexicon

_FREQUENCY = 2e-6  # of a new term: readers of these texts know it
_PRIOR_WEIGHT = 0.25  # of a known subject's vector, beside its definitions' 1
_MAX_CHAIN_LENGTH = 12  # of terms that are each defined by the next
# These read from the wider term to the narrower one.
_DEFINE_THEIR_END = {"HasA", "dbpedia/product"}


def extended(pack: Pack, triples: list[Triple]) -> Pack:
    triples = sorted(set(triples))  # so that the order of the rows changes nothing
    lexicon, concepts = _with_terms(pack, triples)
    size = len(lexicon)
    starts = np.array([concepts[triple.start] for triple in triples])
    ends = np.array([concepts[triple.end] for triple in triples])
    relations = np.array([RELATION_IDS[triple.relation] for triple in triples])
    graph = pack.graph.with_edges(size, starts, ends, relations, np.ones(len(triples), np.float16))
    vectors = pack.vectors.with_blends(np.full((size - len(pack.vectors), BLEND), NONE))
    subjects, definers = _definitions(graph, vectors, starts, ends, relations)
    vectors = _updated_vectors(vectors, subjects, definers)

    frequency, salience = padded(pack.frequency, size, _FREQUENCY), padded(pack.salience, size, 1)
    frequency[subjects] = np.maximum(frequency[subjects], _FREQUENCY)
    np.maximum.at(salience, subjects, np.maximum(salience[definers], 1))
    checksum = hashlib.sha256(json.dumps([pack.info.checksum, triples]).encode()).hexdigest()
    name = pack.info.name.removesuffix(EXTENDED) + EXTENDED
    senses = np.flatnonzero(~np.isin(pack.sense_concepts, subjects))  # the user's sense stands
    pairs = np.column_stack([subjects, definers])
    return Pack(
        info=replace(pack.info, name=name, checksum=checksum),
        lexicon=lexicon,
        graph=graph,
        vectors=vectors,
        frequency=frequency,
        salience=salience,
        offensive=padded(pack.offensive, size),
        senses=Strings.of(pack.senses[sense] for sense in senses.tolist()),
        sense_concepts=pack.sense_concepts[senses],
        pieces=pack.pieces,
        user_definitions=pairs
        if pack.user_definitions is None
        else np.vstack([pairs, pack.user_definitions]),
        glossary=pack.glossary,
    )


def _with_terms(pack: Pack, triples: list[Triple]) -> tuple[Lexicon, dict[str, int]]:
    """The lexicon with the user's terms and their plurals, and the concept of each term."""
    lexicon = pack.lexicon
    spellings = sorted({term for start, _, end in triples for term in (start, end)})
    concepts = dict(zip(spellings, lexicon.find_all(spellings).tolist(), strict=True))
    defined = {end if relation in _DEFINE_THEIR_END else start for start, relation, end in triples}
    new: dict[str, str] = {}
    for spelling, concept in concepts.items():
        is_silent = concept != MISSING and lexicon.roles[concept] == SILENT
        if is_silent and any(map(str.isalpha, spelling)):
            raise InputError(
                f"{spelling!r} is a stop word, so it never counts. Write the term in full."
            )
        # To define "Teams" must not change what "team" means.
        is_form = spelling in defined and _letters(lexicon.terms[concept]) != _letters(spelling)
        if concept == MISSING or is_silent or is_form:
            new[spelling] = _letters(spelling)

    ids = {key: len(lexicon) + index for index, key in enumerate(dict.fromkeys(new.values()))}
    forms = {spelling: ids[key] for spelling, key in new.items()}
    shown = {concept_id: spelling for spelling, concept_id in reversed(forms.items())}
    plurals = {_plural(spelling): concept_id for spelling, concept_id in forms.items()}
    for plural, known in zip(plurals, lexicon.find_all(plurals), strict=True):
        if known == MISSING and plural not in concepts:
            forms[plural] = plurals[plural]
    lexicon = replace(  # the first of the forms wins over any other reading
        lexicon.with_terms(shown[concept_id] for concept_id in sorted(shown)),
        forms=Strings.of(forms) + lexicon.forms,
        form_concepts=np.concatenate([list(forms.values()), lexicon.form_concepts]),
    )
    concepts |= {spelling: forms[spelling] for spelling in new}
    for spelling, found in zip(spellings, lexicon.find_all(spellings), strict=True):
        if found == MISSING or lexicon.roles[found] != COUNTS:
            raise InputError(
                f"The term {spelling!r} would never be found in a text. Write it as words with "
                "spaces or hyphens between them."
            )
    return lexicon, concepts


def _letters(spelling: str) -> str:
    """What "top-up", "top up" and "topup" share."""
    return "".join(character for character in spelling if character not in " -'’.")


def _plural(spelling: str) -> str:
    return spelling + ("es" if spelling.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _definitions(
    graph: Graph, vectors: Vectors, starts: Array, ends: Array, relations: Array
) -> tuple[Array, Array]:
    """The subject of each edge that is not negative, and the term that defines it."""
    kinds = [RELATIONS[relation] for relation in relations]
    flipped = np.array([kind.name in _DEFINE_THEIR_END for kind in kinds])
    is_symmetric = np.array([kind.forward == kind.backward for kind in kinds])
    flipped |= is_symmetric & (graph.degrees[ends] < graph.degrees[starts])
    kept = np.array([kind.trust > 0 for kind in kinds]) & (starts != ends)
    subjects, definers = (
        np.where(flipped, ends, starts)[kept],
        np.where(flipped, starts, ends)[kept],
    )

    # A term that nothing defines, like "widget" in "phone IsA widget", is its edges' subject.
    has_vector = np.ones(len(vectors), bool)
    has_vector[len(vectors.codes) :] = vectors.blends[:, 0] != NONE
    for _ in range(_MAX_CHAIN_LENGTH):
        has_vector[subjects[has_vector[definers]]] = True
    flipped = ~has_vector[definers]
    return np.where(flipped, definers, subjects), np.where(flipped, subjects, definers)


def _updated_vectors(vectors: Vectors, subjects: Array, definers: Array) -> Vectors:
    """Subjects with a stored vector move; the others blend their definitions' stored vectors."""
    order = np.argsort(subjects, kind="stable")
    terms, groups = np.unique(subjects[order], return_inverse=True)
    definers, stored = definers[order], len(vectors.codes)
    is_stored = terms < stored
    own, own_rows = vectors.of(terms[is_stored]), vectors.sources(terms)[:, 0]
    codes = vectors.codes.copy() if is_stored.any() else vectors.codes
    blends = vectors.blends.copy()
    for _ in range(_MAX_CHAIN_LENGTH):
        now = Vectors(codes, blends)
        defined = np.zeros((len(terms), vectors.dimensions), np.float32)
        np.add.at(defined, groups, now.of(definers))
        imputed = _round_robin(groups, now.sources(definers), own_rows)
        blends[terms[~is_stored] - stored] = imputed[~is_stored]
        if is_stored.any():
            codes[terms[is_stored]] = quantise(_PRIOR_WEIGHT * own + unit_rows(defined[is_stored]))
    return Vectors(codes, blends)


def _round_robin(groups: Array, rows: Array, own_rows: Array) -> Array:
    """Blends that take a row from each definition in turn, beside one of the subject's own."""
    size = len(own_rows)
    turns = np.concatenate([np.tile(np.arange(BLEND), len(groups)), np.full(size, 0.5)])
    groups = np.concatenate([np.repeat(groups, BLEND), np.arange(size)])
    order = np.lexsort((turns, groups))
    rows = np.concatenate([rows.ravel(), own_rows])
    return blends_by_group(groups[order], rows[order], size)
