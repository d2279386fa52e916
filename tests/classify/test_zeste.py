"""ZeSTE beside a plain, slow statement of the paper's definition."""

import itertools
import math

import numpy as np
import pytest

from whytopic import CSTM, Knowledge, Semantic, TopicClassifier, TopicModel, ZeSTE
from whytopic.arrays import Strings
from whytopic.errors import InputError, WhytopicWarning
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.pack import Pack, PackInfo
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.vectors import Vectors, quantise
from whytopic.text.lexicon import Lexicon

TERMS = "the space moon orbit rocket star earth ball goal team sport net fish sea".split()  # noqa: SIM905
TERMS += ["middle east", "middle", "east"]
RANDOM = np.random.default_rng(3)
CODES = quantise(RANDOM.normal(0.35, 1, (len(TERMS), 6)))
RELATIONS = ["RelatedTo", "IsA", "Antonym"]
EDGES = {
    (TERMS[start], str(RANDOM.choice(RELATIONS)), TERMS[end])
    for start, end in RANDOM.integers(len(TERMS), size=(30, 2))
    if start != end
} | {("the", "RelatedTo", "space"), ("middle east", "IsA", "space")}
TERMS += ["quasar"]  # it has no vector of its own
EDGES |= {("quasar", "IsA", "space"), ("quasar", "RelatedTo", "team")}
LABELS = {"space": ["space"], "middle_east": ["middle east"], "sport;fish": ["sport", "fish"]}
TEXTS = [" ".join(RANDOM.choice([*TERMS, "moons", "unknown"], 8)) for _ in range(12)]


@pytest.fixture(scope="module")
def tiny():
    size, number = len(TERMS), TERMS.index
    columns = [(number(s), number(e), RELATION_IDS[r], 1.0) for s, r, e in sorted(EDGES)]
    roles = np.array([term == "the" for term in TERMS])
    return Knowledge(
        Pack(
            PackInfo("tiny", "en", ()),
            Lexicon(Strings.of(TERMS), roles, Strings.of(["moons"]), np.array([number("moon")])),
            Graph.of(size, *map(np.array, zip(*columns, strict=True))),
            Vectors(CODES, np.array([[number("space"), -1, -1, -1]])),
            frequency=np.full(size, 1e-4),
            salience=np.ones(size),
            offensive=np.zeros(size),
            senses=Strings.of([]),
            sense_concepts=np.zeros(0),
        )
    )


def cosine(left, right):
    if "quasar" in (left, right):
        return 0
    left, right = (CODES[TERMS.index(term)].astype(float) for term in (left, right))
    return left @ right / math.sqrt((left @ left) * (right @ right))


def paths(method, path):
    yield path
    label, node = path[0], path[-1]
    is_dead_end = not method.expand_all and (node == "the" or cosine(label, node) <= 0)
    if len(path) > method.depth or is_dead_end:
        return
    for start, relation, end in EDGES:
        if relation in (method.relations or RELATIONS) and relation not in method.without:
            for here, there in (start, end), (end, start):
                if here == node and there != label:
                    yield from paths(method, [*path, there])


def weight(method, path):
    label, node, hops = path[0], path[-1], len(path) - 1
    if hops <= 1:
        return cosine(label, node)
    first, second = cosine(label, path[-2]), max(cosine(path[-2], node), 0)
    by_weighting = {
        "simple": cosine(label, node),
        "depth": cosine(label, node) / hops,
        "compound": first * second,
        "harmonized": 2 * first * second / (first + second or 1),
    }
    is_neighbour = any(first_hop[1:] == [node] for first_hop in paths(method, [label]))
    return max(by_weighting[method.weighting], -1 if is_neighbour else 0)


def neighbourhood(method, terms):
    nodes = {}
    for path in itertools.chain(*(paths(method, [term]) for term in terms)):
        nodes[path[-1]] = max(nodes.get(path[-1], -1), weight(method, path))
    ranked = sorted(nodes, key=lambda node: (-round(nodes[node], 6), TERMS.index(node)))
    ranked = ranked[: method.top_n][: math.ceil(len(nodes) * (method.top_percent or 100) / 100)]
    return {
        node: nodes[node]
        for node in ranked
        if (method.threshold is None or nodes[node] > method.threshold)
        and (method.negative_weights or nodes[node] >= 0)
    }


def score(method, text, terms):
    nodes = neighbourhood(method, terms)
    text = text.replace("moons", "moon")
    tokens = (text.replace("middle east", "middle_east") if method.phrases else text).split()
    matches = [
        nodes[t] for token in tokens if (t := token.replace("_", " ")) in nodes and t != "the"
    ]
    divisor = {"none": 1, "matches": len(matches) or 1, "neighbourhood": sum(nodes.values())}
    return sum(matches) / divisor[method.normalise]


METHODS = [
    *(
        ZeSTE(depth, weighting)
        for depth in (1, 2, 3)
        for weighting in ("simple", "depth", "compound", "harmonized")
    ),
    ZeSTE(top_n=5),
    ZeSTE(top_percent=40),
    ZeSTE(threshold=0.3),
    ZeSTE(relations=["IsA", "RelatedTo"]),
    ZeSTE(without=["RelatedTo"]),
    ZeSTE(normalise="none"),
    ZeSTE(normalise="matches"),
    ZeSTE(depth=1, negative_weights=False),
    ZeSTE(phrases=True),
    ZeSTE(normalise="none", negative_weights=False, expand_all=True),
]


@pytest.mark.parametrize("method", METHODS, ids=range(len(METHODS)))
def test_scores_are_the_papers(tiny, method):
    classifier = TopicClassifier(list(LABELS), method=method, knowledge=tiny)
    expected = [
        [score(method, text, LABELS[name]) for name in classifier.classes_] for text in TEXTS
    ]
    assert classifier.decision_function(TEXTS) == pytest.approx(np.array(expected), abs=1e-5)


@pytest.mark.parametrize("weighting", ["simple", "compound", "harmonized"])
def test_the_path_shown_is_the_one_that_gave_the_weight(tiny, weighting):
    method = ZeSTE(3, weighting, normalise="none")
    classifier = TopicClassifier(["space", "sport"], method=method, knowledge=tiny)
    evidence = classifier.explain(", ".join(TERMS), "space").strongest(None)
    assert any(len(item.path) > 1 for item in evidence)
    for item in evidence:
        assert all((edge.start, edge.relation, edge.end) in EDGES for edge in item.path)
        nodes = [item.term, *(edge.destination for edge in item.path)]
        assert nodes[-1] == "space"
        assert item.contribution == pytest.approx(
            len(item.spans) * weight(method, nodes[::-1]), abs=1e-5
        )


@pytest.mark.parametrize(
    "settings", [{"weighting": "best"}, {"depth": -1}, {"top_percent": 120}, {"top_percent": 0}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        ZeSTE(**settings)


def test_a_label_without_a_vector_matches_only_itself(tiny):
    classifier = TopicClassifier(["quasar", "sea", "net"], method="zeste", knowledge=tiny)
    with pytest.warns(WhytopicWarning, match="no vector for 'quasar'"):
        assert classifier.decision_function(["quasar", "space team"])[:, 1].tolist() == [1, 0]


def test_one_relation_may_be_named_without_a_list():
    assert ZeSTE(relations="IsA", without="PartOf") == ZeSTE(relations=["IsA"], without=["PartOf"])
    assert Semantic(without="PartOf").without == ("PartOf",)


def test_a_method_of_the_other_estimator_is_refused():
    with pytest.raises(InputError, match="semantic, zeste"):
        TopicClassifier(["space"], method=CSTM()).predict(["an orbit"])
    with pytest.raises(InputError, match="neighbourly, cstm"):
        TopicModel(method=ZeSTE()).fit(["an orbit"])
