"""The tuned numbers of topic discovery."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ClusteringSettings:
    dimensions: int = 64
    spare_dimensions: int = 4  # beyond one for each cluster
    smoothing_alpha: float = 0.7  # of the embeddings over the neighbour graph
    smoothing_steps: int = 8
    half_smoothing_at: int = 100  # documents
    whitening: float = 0.1
    kmeans_sample: int = 4000
    kmeans_runs: int = 10
    counts_tried: tuple[int, ...] = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 30, 40)
    topic_cost: float = 0.003  # in modularity; among few documents, it also costs about one
    min_modularity: float = 0.1
    min_mean_size: int = 4
    assumed_count: int = 16  # where a user's clusterer picks its own
    inverse_temperature: float = 6  # a text scores about 1 for its topic, and 0 for the others
    split_margin: float = 0.3  # a wider one moves the split topic's borders with the others


@dataclass(frozen=True)
class RefinementSettings:
    rounds: int = 8
    lda_weight: float = 3.5
    naive_bayes_weight: float = 3.0
    propagation_alpha: float = 0.55
    smoothing: float = 0.04  # of naive Bayes
    half_smoothing_at: int = 180  # documents; fewer are smoothed more
    tolerance: float = 0.002  # the share of the documents that still move
    # Below these, refinement is worse than none.
    min_documents: int = 150
    min_mean_size: int = 8


@dataclass(frozen=True)
class SeededSettings:
    """Discovery beside known labels. Scores are zero-shot ones, where 0 is general language."""

    few_documents: int = 120  # up to here, each is judged alone
    likely_score: float = 1.4
    on_topic_score: float = 2.0
    plain_score: float = 4.0
    sure_share: float = 0.7  # of the score of a label's best cluster
    score_weight: float = 0.6  # beside similarity, in joining a label
    same_subject_cosine: float = 0.05
    max_clusters: int = 80
    refinement_weight: float = 0.5
    prior_share: float = 0.06  # of the zero-shot table, which stays for words not yet seen


@dataclass(frozen=True)
class OnlineSettings:
    replay_size: int = 4000
    min_topic_size: int = 5
    known_topic_cosine: float = 0.8  # from which a cluster belongs to a topic that there is
    same_topic_cosine: float = 0.65  # from which two novel clusters are one topic
    few_words: int = 40


@dataclass(frozen=True)
class KeywordSettings:
    count: int = 10
    candidates: int = 150
    unknown_cosine: float = 0.2  # taken for a word with no vector, with the topic's other words
    min_cosine: float = 0.08
    frequency_power: float = 0.35
    phrase_boost: float = 1.3
    short_word_boost: float = 0.4  # "mi" or "ii" says little
    vague_score: float = 4.5  # the total of a vague topic's terms
    vague_length: float = 0.3  # of their mean vector
    synonym_cosine: float = 0.85
    same_stem_cosine: float = 0.55
    stem_letters: int = 4


@dataclass(frozen=True)
class NamingSettings:
    beam: int = 400
    shortlist: int = 40
    score_power: float = 0.8
    proper_noun_weight: float = 0.4
    # What each quality of a candidate adds to its cosine with the topic.
    contrast: float = 0.45
    support: float = 0.055
    used: float = 0.04
    familiarity: float = 0.09
    noun: float = 0.06
    breadth: float = 0.028
    domain: float = 0.025
    salience: float = 0.1
    proper_noun: float = 0.12
    familiar_frequency: float = 2e-5  # of a word that every reader knows
    max_hyponyms: int = 100  # more earn nothing, so hubs have no advantage
    max_domain_terms: int = 30
    synonym_cosine: float = 0.68
    synonym_shortfall: float = 0.2
    partner_gain: float = 0.33
    partner_shortfall: float = 1.5
    stem_letters: int = 6


CLUSTERING = ClusteringSettings()
REFINEMENT = RefinementSettings()
SEEDED = SeededSettings()
ONLINE = OnlineSettings()
KEYWORDS = KeywordSettings()
NAMING = NamingSettings()
