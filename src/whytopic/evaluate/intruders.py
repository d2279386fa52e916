"""Word intrusion (Chang et al., 2009): five of a topic's words, and one from another topic."""

import numpy as np

from whytopic.arrays import Array
from whytopic.evaluate.coherence import WordLists, concept_lists, top_words
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.text.corpus import sample_rows

SHOWN = 5
_INTRUDERS_TRIED = 50


def intruders(topics: list[list[str]], knowledge: KnowledgeLike = None) -> list[list[str]]:
    """For each topic, the first words of the others that it does not have in any form."""
    firsts = list(dict.fromkeys(word for words in topics for word in words[:SHOWN]))
    lexicon = Knowledge.load(knowledge).lexicon
    concepts = dict(zip(firsts, lexicon.find_all(firsts).tolist(), strict=True))
    return [
        [word for word in firsts if word not in words and concepts[word] not in own]
        for words, own in zip(topics, concept_lists(topics, lexicon), strict=True)
    ]


def automatic_intrusion(topics: WordLists, *, knowledge: KnowledgeLike = None) -> Array:
    """For each topic, how often the word whose vector is least like the rest is the intruder.

    No person is asked. Chance is 1 in 6, and a topic that cannot be tested scores 0.
    """
    lists, pack = top_words(topics), Knowledge.load(knowledge)
    shares = np.zeros(len(lists))
    for topic, others in enumerate(intruders(lists, pack)):
        others = [others[row] for row in sample_rows(len(others), _INTRUDERS_TRIED, topic)]
        own, foreign = (
            pack.vectors.of(concepts)
            for concepts in concept_lists([lists[topic], others], pack.lexicon)
        )
        own, foreign = own[own.any(axis=1)][:SHOWN], foreign[foreign.any(axis=1)]
        if len(own) > 1 and len(foreign):
            across = foreign @ own.T
            likeness = (own @ own.T).sum(axis=1) - 1 + across
            shares[topic] = np.mean(across.sum(axis=1) < likeness.min(axis=1))
    return shares
