"""Floors of quality that need no research data: WordNet's definitions, from the built-in pack.

The pack's vectors have seen these texts, so the figures only show that nothing has broken.
"""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, v_measure_score

from whytopic import TopicClassifier, TopicModel
from whytopic.knowledge.relations import RELATION_IDS

KINDS = ["bird", "clothing", "disease", "foodstuff", "musical instrument", "tree", "vehicle"]
SIZE = 150  # definitions of each


@pytest.fixture(scope="module")
def definitions(english):
    """Those of each kind's nearest descendants that have one sense, and their kinds."""
    graph, glossary = english.graph, english.pack.glossary
    is_a = graph.relations == RELATION_IDS["IsA"]
    is_plain = np.bincount(glossary.concepts, minlength=graph.size) == 1
    texts = []
    for kind in KINDS:
        level, found = np.array([english.concept(kind)]), {}
        while len(found) < SIZE and len(level):
            level = np.unique(graph.starts[is_a & np.isin(graph.ends, level)])
            level = level[is_plain[level]] if found else level
            senses = glossary.definitions[glossary.concepts.searchsorted(level[is_plain[level]])]
            found |= dict.fromkeys(glossary.texts.take(senses))
        texts += [(text, kind) for text in list(found)[:SIZE]]
    return tuple(map(np.array, zip(*texts, strict=True)))


def test_names_a_fit_and_examples_each_do_better(definitions):
    texts, kinds = definitions
    examples = np.where(np.arange(len(kinds)) % 10 == 0, kinds, None)
    plain = TopicClassifier(KINDS).score(texts, kinds)
    fitted, taught = (TopicClassifier(KINDS).fit(texts, y) for y in (None, examples))
    assert 0.84 < plain < fitted.score(texts, kinds) < taught.score(texts, kinds)
    assert fitted.estimated_accuracy_ == pytest.approx(fitted.score(texts, kinds), abs=0.15)


@pytest.mark.parametrize("sizes", [(150,), (150, 150), (150, 15), (6,) * 7])
def test_a_fit_is_safe_on_skewed_and_small_corpora(definitions, sizes):
    (texts, kinds), gains = definitions, []
    for shift in range(3):
        present = zip(np.roll(KINDS, 2 * shift), sizes, strict=False)
        rows = np.concatenate([np.flatnonzero(kinds == kind)[:size] for kind, size in present])
        part, classifier = (texts[rows], kinds[rows]), TopicClassifier(KINDS)
        gains.append(-classifier.score(*part) + classifier.fit(part[0]).score(*part))
    assert np.mean(gains) >= -0.02


def test_the_kinds_are_found_and_seeds_agree(definitions):
    texts, kinds = definitions
    first, second = (TopicModel(7, random_state=seed).fit(texts).labels_ for seed in (0, 1))
    assert v_measure_score(kinds, first) >= 0.7
    assert adjusted_rand_score(first, second) >= 0.9
