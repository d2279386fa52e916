"""The tuned numbers of topic discovery."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ClusteringSettings:
    dimensions: int = 64
    neighbour_weight: float = 0.9  # at 1, two opposite documents would cancel each other
    runs: int = 24
    clusters_in_all_runs: int = 1600
    sample_size: int = 4000  # the most documents of a run
    sample_share: float = 0.8
    rounds: int = 5  # of the engine
    least_refined: int = 150  # documents; fewer collapse into one cluster
    inverse_temperature: float = 6  # a text scores about 1 for its topic, and 0 for the others
    label_share: float = 0.06  # of known labels' zero-shot weights, which a model keeps
    split_margin: float = 0.3  # a larger one would move texts to and from other topics


@dataclass(frozen=True)
class LevelSettings:
    counts: tuple[int, ...] = (
        *(2, 3, 4, 5, 6, 7, 8, 10, 13, 16, 20, 25, 32, 40, 50),
        *(64, 80, 100, 128, 160, 200, 260, 340, 450),
    )
    runs: int = 6
    min_mean_size: int = 4
    ample_size: int = 40  # a mean size at which any count is tried
    min_coherence: float = 0.25  # below it, the corpus is one topic
    always_tried: int = 30
    reach: float = 4  # the search ends at this multiple of the best count
    min_ratio: float = 1.9  # between two levels


@dataclass(frozen=True)
class SmallTopicSettings:
    min_size: int = 5
    min_share: float = 0.002
    displacing_share: float = 0.25  # of a cluster's mean size, where the count is given
    cosine_share: float = 0.65  # of a document's usual cosine with its cluster
    min_inside: float = 0.65  # the share of each document's neighbours that it has
    sample_weight: float = 3


@dataclass(frozen=True)
class OnlineSettings:
    replay_size: int = 4000
    known_topic_cosine: float = 0.8  # from which a cluster belongs to a topic that there is
    same_topic_cosine: float = 0.65  # from which two novel clusters are one topic
    few_words: int = 40


@dataclass(frozen=True)
class PhraseSettings:
    texts: int = 300  # read for each topic
    characters: int = 800  # read of each text
    terms: int = 3  # of a phrase, at most; a negation is one
    tokens: int = 4  # with the function words between them
    min_texts: int = 2
    kept: int = 15  # for each topic: so many single terms, and so many longer phrases
    spellings: int = 40  # occurrences looked at, to find the usual one
    acronym_letters: int = 5  # a longer word in all-capitals text is no acronym


@dataclass(frozen=True)
class KeywordSettings:
    candidates: int = 150
    collocation_share: float = 0.6  # of each word's texts, from which a pair is shown as one
    min_fit: float = 0.1  # the least cosine that a word is taken to have with the topic's others
    frequency_power: float = 0.35
    vague_score: float = 4.5  # the total of a vague topic's terms
    vague_share: float = 0.1  # its top terms are each in fewer of its texts than this
    vague_length: float = 0.3  # of their mean vector
    same_stem_cosine: float = 0.55


@dataclass(frozen=True)
class NamingSettings:
    candidates: int = 12  # of each kind: terms, phrases, and the graph's subjects
    narrow_decay: float = 4  # of a word's standing as a subject, as the topic gets narrower
    prior: float = 0.05  # what a subject's support and qualities add to its cosine, in the search
    familiar_frequency: float = 2e-5  # of a word that every reader knows
    noun_share: float = 0.25  # the least ratio of noun edges to other edges, for a noun
    common_sense: float = 0.35  # the weight of an edge from a sense that is in use
    # A subject must be this close to so many of the topic's first terms.
    witness_cosine: float = 0.35
    min_witnesses: int = 3
    synonym_cosine: float = 0.88
    # A name for several topics covers one that it is near to, if it is broad.
    covering_cosine: float = 0.42
    covering_breadth: float = 2.0
    max_uncovered: float = 0.2


CLUSTERING = ClusteringSettings()
LEVELS = LevelSettings()
SMALL_TOPICS = SmallTopicSettings()
ONLINE = OnlineSettings()
PHRASES = PhraseSettings()
KEYWORDS = KeywordSettings()
NAMING = NamingSettings()

FITTED_PATH = Path(__file__).with_name("fitted.json")
FITTED: dict[str, dict[str, float]] = json.loads(FITTED_PATH.read_bytes())
"""What `python -m benchmarks.fitting.discovery` fits across many tasks."""
