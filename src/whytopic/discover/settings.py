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
    clusters_in_all_runs: int = 1200
    kmeans_iterations: int = 20
    kmeans_tolerance: float = 0.003  # the share of the documents that still move
    seeding_sample: int = 2000
    assumed_count: int = 16  # where a user's clusterer picks its own
    inverse_temperature: float = 6  # a text scores about 1 for its topic, and 0 for the others
    split_margin: float = 0.3  # a larger one would move texts to and from other topics


@dataclass(frozen=True)
class LevelSettings:
    counts: tuple[int, ...] = (
        *(2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 30, 40, 50),
        *(65, 80, 100, 125, 160, 200, 260, 340, 450),
    )
    runs: int = 3
    min_mean_size: int = 4
    min_coherence: float = 0.25  # below it, the corpus is one topic
    # A count's score is its coherence plus these weighted terms.
    stability: float = 0.1
    detail: float = 0.19  # for the log of the log of the count
    coherent_detail: float = 0.1
    usual_coherence: float = 0.75
    topic_cost: float = 0.3  # for each topic per document
    always_tried: int = 30
    patience: float = 0.02  # the search ends this far below the best score
    min_ratio: float = 1.9  # between two levels


@dataclass(frozen=True)
class SmallTopicSettings:
    min_size: int = 5
    min_share: float = 0.002
    fine_clusters: int = 250
    fine_size: int = 20
    cosine_share: float = 0.65  # of a fine cluster's usual cosine with its nearest cluster
    min_link: float = 0.15  # the share of its neighbours that join it to another
    min_coherence: float = 0.85
    swelling_share: float = 0.1
    typical_quantile: float = 0.8
    max_copied: int = 5
    outstanding_ratio: float = 3
    sample_weight: float = 3


@dataclass(frozen=True)
class RefinementSettings:
    rounds: int = 8
    lda_weight: float = 3.5
    lda_fades_at: int = 25  # clusters; more differ in single words, not in meaning
    naive_bayes_weight: float = 3.0
    propagation_alpha: float = 0.55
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
    score_weight: float = 0.6  # of the score against similarity, in merging a cluster with a label
    same_subject_cosine: float = 0.05
    max_clusters: int = 80
    refinement_weight: float = 0.5
    prior_share: float = 0.06  # of the zero-shot table, which stays for words not yet seen


@dataclass(frozen=True)
class OnlineSettings:
    replay_size: int = 4000
    min_topic_size: int = 5
    known_score: float = 0.65  # a text of the fit scores about 1 for its topic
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
    brevity: float = 0.6  # a spelling's votes are multiplied by this for each further word
    lemma_share: float = 0.15  # of a word's uses, from which its base form is shown
    capital_votes: float = 1.8  # people leave capitals out more often than they add them
    acronym_letters: int = 5  # a longer word in all-capitals text is no acronym


@dataclass(frozen=True)
class KeywordSettings:
    count: int = 10
    spare: int = 2
    candidates: int = 150
    shortlist: int = 40
    collocation_words: int = 3
    collocation_share: float = 0.6  # of each word's texts, from which a pair is shown as one
    unknown_cosine: float = 0.2  # assumed for a word with no vector, with the topic's other words
    min_cosine: float = 0.08
    frequency_power: float = 0.35
    phrase_boost: float = 1.3
    short_word_boost: float = 0.4  # "mi" or "ii" says little
    vague_score: float = 4.5  # the total of a vague topic's terms
    vague_share: float = 0.1  # its top terms are each in fewer of its texts than this
    vague_length: float = 0.3  # of their mean vector
    synonym_cosine: float = 0.85
    same_stem_cosine: float = 0.55
    stem_letters: int = 4


@dataclass(frozen=True)
class NamingSettings:
    # A topic's centroid.
    score_power: float = 0.8
    proper_noun_weight: float = 0.4
    common_terms: int = 300
    unknown_cosine: float = 0.5  # assumed for a word with no vector, with the centroid
    broad_range: tuple[float, float] = (0.1, 0.4)  # of its first three terms' share of the scores
    rare_share: float = 0.1  # of its texts; a name in far fewer counts as unused
    # The candidates: so many of its terms, of its phrases, and of the graph's subjects.
    own_terms: int = 6
    phrases: int = 12
    subjects: int = 12
    # The search for subjects, and what their qualities add to their cosine with the topic.
    beam: int = 120
    contrast: float = 0.45
    support: float = 0.055
    domain: float = 0.025
    prior: float = 0.06
    familiar_frequency: float = 2e-5  # of a word that every reader knows
    noun_share: float = 0.25  # the least ratio of noun edges to other edges, for a noun
    imputed_edges: int = 2
    max_hyponyms: int = 100  # more earn nothing, so hubs have no advantage
    hyponym_depth: int = 4
    max_domain_terms: int = 30
    # A subject must be this close to so many of the topic's first terms.
    witness_cosine: float = 0.35
    min_witnesses: int = 3
    witnesses: int = 15
    # Below both, a name does not suit its topic.
    loose_cosine: float = 0.55  # with the centroid
    loose_share: float = 0.3  # of the texts that have it
    # Names that are too alike.
    synonym_cosine: float = 0.88
    stem_letters: int = 5
    # A name for several topics covers one whose texts often have it, or whose centroid is near.
    covering_share: float = 0.2
    covering_cosine: float = 0.25
    covering_breadth: float = 2.0  # a term with fewer kinds covers only where it is written
    covering_ratio: float = 0.62  # of that topic's cosine with the centroid of them all
    covering_gain: float = 6.0  # added to a name's score if it covers all the texts
    margin: float = 2.0  # a candidate may score this much below the best
    max_uncovered: float = 0.2
    max_parts: int = 3  # of a name like "sport, film and music"


@dataclass(frozen=True)
class NameWeights:
    """A candidate name's score is the sum of these times its features."""

    cosine: float = 6.8  # with the centroid of the topic's salient terms
    common_cosine: float = 7.0  # with that of its commonest terms
    coverage: float = 8.5  # how near the salient terms are to its words, by their weights
    core_coverage: float = 3.8  # the same, with stress on exact matches of the first terms
    f_measure: float = 6.7  # of its texts against the topic's
    term_recall: float = 4.0  # the root of the share of the topic's texts with its rarest word
    fragment: float = -0.5  # the share of its uses that are within a longer candidate
    phrase: float = -0.6
    third_term: float = -2.1
    function_word: float = -0.35  # times the square of their number
    negation: float = 4.0
    no_noun: float = -5.0
    proper_noun: float = -2.5
    capital: float = -1.5
    # These are scaled by the topic's narrowness.
    narrow_phrase: float = 2.0
    common_word: float = -0.6  # the familiarity of a lone word in lower case
    # These apply to single words, and are scaled by the topic's breadth.
    domain: float = 1.2
    support: float = 6.0  # square root of its activation from the salient terms
    wide_coverage: float = 11.5  # its unweighted similarity to those terms
    generality: float = 0.4
    corpus_cosine: float = -3.5
    # For a word that the texts never use. General subjects are penalised less.
    unused: float = -1.5
    general_unused: float = 0.55


CLUSTERING = ClusteringSettings()
LEVELS = LevelSettings()
SMALL_TOPICS = SmallTopicSettings()
REFINEMENT = RefinementSettings()
SEEDED = SeededSettings()
ONLINE = OnlineSettings()
PHRASES = PhraseSettings()
KEYWORDS = KeywordSettings()
NAMING = NamingSettings()
NAME_WEIGHTS = NameWeights()
