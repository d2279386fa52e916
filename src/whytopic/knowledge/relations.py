"""The relation types: ConceptNet's, plus `DefinedWith` and `TranslatesAs`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError

# Directed relations between terms of which neither is the broader.
_LEVEL = {"FormOf", "HasA", "DefinedAs", "CapableOf", "CreatedBy", "dbpedia/product"}


class Relation(NamedTuple):
    name: str
    forward: str  # reads from the edge's start to its end
    backward: str
    trust: float  # how surely both ends belong to one subject; 0 for negative relations

    @property
    def broadens(self) -> bool:
        """Whether its end is the broader term, so that walking it backward leads down."""
        return self.forward != self.backward and self.name not in _LEVEL


def _symmetric(name: str, phrase: str, trust: float) -> Relation:
    return Relation(name, phrase, phrase, trust)


# Packs store indices into this list, so it only ever grows at its end.
RELATIONS = (
    _symmetric("RelatedTo", "is related to", 0.7),
    Relation("FormOf", "is a form of", "has the form", 1.0),
    Relation("IsA", "is a kind of", "is a broader term for", 1.0),
    Relation("PartOf", "is part of", "has as a part", 0.9),
    Relation("HasA", "has", "belongs to", 0.8),
    Relation("UsedFor", "is used for", "makes use of", 0.9),
    Relation("CapableOf", "can", "can be done by", 0.7),
    Relation("AtLocation", "can be found at", "is a place for", 0.9),
    Relation("Causes", "causes", "is caused by", 0.7),
    Relation("HasSubevent", "involves", "happens during", 0.7),
    Relation("HasFirstSubevent", "begins with", "is the first step of", 0.6),
    Relation("HasLastSubevent", "ends with", "is the last step of", 0.6),
    Relation("HasPrerequisite", "requires", "is required for", 0.7),
    Relation("HasProperty", "can be described as", "describes", 0.6),
    Relation("MotivatedByGoal", "is done in order to", "is a goal of", 0.6),
    Relation("ObstructedBy", "can be prevented by", "can prevent", 0.4),
    Relation("Desires", "wants", "is wanted by", 0.5),
    Relation("CreatedBy", "is created by", "creates", 0.8),
    _symmetric("Synonym", "is a synonym of", 1.0),
    _symmetric("Antonym", "is the opposite of", 0.0),
    _symmetric("DistinctFrom", "is distinct from", 0.0),
    Relation("DerivedFrom", "is derived from", "is the root of", 0.9),
    Relation("SymbolOf", "is a symbol of", "is symbolised by", 0.7),
    Relation("DefinedAs", "is defined as", "is the definition of", 0.9),
    Relation("MannerOf", "is a way to", "can be done in the manner of", 0.7),
    _symmetric("LocatedNear", "is found near", 0.6),
    Relation("HasContext", "is used in the context of", "is the context of", 1.0),
    _symmetric("SimilarTo", "is similar to", 0.7),
    _symmetric("EtymologicallyRelatedTo", "shares an origin with", 0.2),
    Relation("EtymologicallyDerivedFrom", "originates from", "is the origin of", 0.2),
    Relation("CausesDesire", "makes people want to", "is a wish caused by", 0.5),
    Relation("MadeOf", "is made of", "is a material of", 0.7),
    Relation("ReceivesAction", "can be", "can be done to", 0.6),
    Relation("InstanceOf", "is an instance of", "has the instance", 1.0),
    Relation("Entails", "entails", "is entailed by", 0.7),
    Relation("NotDesires", "does not want", "is not wanted by", 0.0),
    Relation("NotUsedFor", "is not used for", "does not make use of", 0.0),
    Relation("NotCapableOf", "cannot", "cannot be done by", 0.0),
    Relation("NotHasProperty", "cannot be described as", "does not describe", 0.0),
    Relation("dbpedia/capital", "has the capital", "is the capital of", 0.9),
    Relation("dbpedia/field", "works in the field of", "is the field of", 1.0),
    Relation("dbpedia/genre", "has the genre", "is the genre of", 1.0),
    Relation("dbpedia/genus", "belongs to the genus", "is the genus of", 1.0),
    Relation("dbpedia/influencedBy", "was influenced by", "influenced", 0.6),
    Relation("dbpedia/knownFor", "is known for", "made the name of", 0.9),
    Relation("dbpedia/language", "has the language", "is the language of", 0.6),
    Relation("dbpedia/leader", "is led by", "leads", 0.8),
    Relation("dbpedia/occupation", "works as", "is the occupation of", 1.0),
    Relation("dbpedia/product", "makes", "is a product of", 0.9),
    Relation("DefinedWith", "is defined with the word", "is in the definition of", 0.8),
    Relation("TranslatesAs", "means", "is the meaning of", 1.0),
)

RELATION_IDS = {relation.name: index for index, relation in enumerate(RELATIONS)}


def _normalised(name: str) -> str:
    return "".join(filter(str.isalpha, name.removeprefix("/r/").lower()))


_BY_WORDING = {
    _normalised(wording): index
    for index, relation in enumerate(RELATIONS)
    for wording in (relation.forward, relation.name)
}


def relation_id(name: str) -> int:
    """The id of a relation, from its name or its phrase, however that is cased or spaced."""
    if (index := _BY_WORDING.get(_normalised(name))) is not None:
        return index
    raise InputError(f"There is no relation {name!r}. Use one of: {', '.join(RELATION_IDS)}.")


def relation_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """One name or several, each of which is known."""
    names = (given,) if isinstance(given, str) else tuple(given)
    for name in names:
        relation_id(name)
    return names


def relation_mask(only: Iterable[str] | None = None, without: Iterable[str] = ()) -> Array:
    """For each relation, whether it may be followed."""
    allowed = np.full(len(RELATIONS), only is None)
    allowed[[relation_id(name) for name in only or ()]] = True
    allowed[[relation_id(name) for name in without]] = False
    return allowed
