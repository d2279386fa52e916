"""The tuned numbers of the default classifier."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LabelSettings:
    """How a label's words become vectors and an expansion through the graph."""

    word_weight: float = 0.5  # of a word's own vector, beside that of the sense that is meant
    ancestor_weight: float = 0.35
    exclusion_weight: float = 0.5
    # A sense is chosen if its cosine with the context, and its margin over the word's, pass these.
    min_sense_cosine: float = 0.25
    min_sense_margin: float = 0.12
    context_labels: int = 12
    longest_phrase: int = 8  # words; a longer wording is prose
    hops: int = 3
    beam: tuple[int, int] = (120, 1200)  # the least and the most terms kept at each hop
    total_beam: int = 250_000  # over all the labels, so that a large taxonomy stays small
    expanded_share: float = 1 / 6
    expansion_power: float = 0.3
    familiar_frequency: float = 1e-6  # such a term has half its weight in an expansion's direction
    # The mean cosine of a label with its nearest, for labels that are far apart and fine-grained.
    granularity_range: tuple[float, float] = (0.5, 0.8)


@dataclass(frozen=True)
class WeightingSettings:
    """How those become the zero-shot table, and how its scores are calibrated."""

    anchor_weight: float = 0.5
    direction_weight: float = 0.36
    expansion_weight: float = 0.2 / 0.035  # over an expansion's usual spread in general language
    contrast_penalty: float = 0.4
    fine_grained_shift: float = 0.9  # of the anchors' weight to the direction, among close labels
    background_draws: int = 5000
    catch_all_score: float = 1.0  # a text whose best label scores less is about something else
    inverse_temperature: float = 2.2
    catch_all_inverse_temperature: float = 1.2


@dataclass(frozen=True)
class LexicalSettings:
    """The weights of a label's own terms, and of their near synonyms among close labels."""

    # The least weight of an own word falls from the first to the second as it gets more frequent.
    word_floors: tuple[float, float] = (22, 4)
    log_frequencies: tuple[float, float] = (-6, -4)
    floor_length_power: float = 0.4
    phrase_margin: float = 10  # by which a label wins its own phrase
    weight: float = 14  # of the query likelihood
    semantic_share: float = 0.3  # of the other weights, that the closest labels keep
    common_terms: int = 25_000
    min_cosine: float = 0.2
    power: float = 3
    smoothing: float = 0.1
    length_power: float = 0.6
    half_weight_frequency: float = 5e-4
    function_word: float = 0.35


@dataclass(frozen=True)
class SelfTrainingSettings:
    rounds: int = 4  # more let the classes drift from what their labels mean
    # The weight of each source of evidence in a document's logits.
    zero_shot_weight: float = 2.2
    lda_weight: float = 6
    naive_bayes_weight: float = 2.5
    teacher_shares: tuple[float, ...] = (0, 0.2, 0.4, 0.6, 0.8)  # of the zero-shot scores
    propagation_alpha: float = 0.85
    debiasing: float = 1.0
    half_trust_at: int = 40  # documents, times the root of the number of labels
    enough_trust: float = 0.25
    balance_range: tuple[float, float] = (0.55, 0.8)  # the classes' entropy, over the most possible
    min_corpus_share: float = 0.25
    present_share: float = 0.5  # a label with this part of an even share is not held back
    # Labels are keywords if their zero-shot probability settles this share of the documents.
    settled_proba: float = 0.97
    settled_range: tuple[float, float] = (0.25, 0.6)
    keyword_damping: float = 0.7  # of label propagation
    # A label with under this part of an even share keeps most of its sure documents.
    rare_share: float = 0.3
    sure_proba: float = 0.7
    kept_share: float = 0.85
    rare_sample_weight: float = 8
    expected_proba: float = 0.35  # an example with less from its label's name is a surprise
    examples_that_define: int = 8  # with as many, a label no longer means just its name
    target_score: float = 6  # of a document for a label that is surely its own
    prior_share: float = 0.5  # of the zero-shot table, which goes on scoring unseen words
    penalty: float = 0.8
    example_sample_weight: float = 4
    least_example_weight: float = 0.4
    enough_examples: float = 20  # a label


@dataclass(frozen=True)
class SupervisionSettings:
    max_examples: int = 1500
    background_size: int = 400
    background_weight: float = 0.2
    min_confidence: float = 0.01
    penalty: float = 0.7
    # A normal prior on the weights of the zero-shot and the supervised scores.
    prior_weights: tuple[float, float] = (0.5, 5)
    prior_spreads: tuple[float, float] = (0.3, 5)
    gain: float = 2  # of calibrated logits, against the corpus's evidence


@dataclass(frozen=True)
class MultiLabelSettings:
    threshold: float = 3
    inverse_temperature: float = 1.2
    pooled_share: float = 0.14  # of a long text, that a label must be the subject of
    # A word's weight for its nearest label.
    anchor_share: float = 0.4
    expansion_weight: float = 0.27
    min_similarity: float = 0.23
    power: float = 1.5
    rival_share: float = 0.5
    weight: float = 55
    part_weight: float = 3.5
    commoner_ratio: float = 8
    related_cosine: float = 0.3
    keyword_weight: float = 45  # passes the threshold in any text that is scored whole
    semantic_share: float = 0.03  # ranks the labels that no word is nearest to
    # The fit.
    few_documents: int = 30
    ubiquitous_shares: tuple[float, float] = (0.6, 0.85)
    halvings: int = 4
    weak_share: float = 0.2  # of the threshold
    kappa_range: tuple[float, float] = (0.05, 0.25)
    coverages: tuple[float, float] = (0.55, 0.85)
    coverage_gain: float = 1.8
    no_subject_score: float = 1.55
    subject_score: float = 1.2
    strong_score: float = 15
    second_subject: float = 0.45
    log_gains: tuple[float, float] = (-3, 1.2)  # where a label is surely not, and is, the subject
    margins: tuple[float, float] = (0, 2)  # the targets of examples, in thresholds
    example_weight: float = 1.5
    least_prior_share: float = 0.25  # of the zero-shot table, beside many examples
    guess_weight: float = 0.3
    # Each label's threshold, by cross-validation.
    folds: int = 3
    min_examples: int = 30
    max_examples: int = 3000
    half_shift_at: int = 5  # examples of a label
    max_baseline: float = 0.7  # in thresholds, so that no label applies without evidence


LABELS = LabelSettings()
WEIGHTING = WeightingSettings()
LEXICAL = LexicalSettings()
SELF_TRAINING = SelfTrainingSettings()
SUPERVISION = SupervisionSettings()
MULTI_LABEL = MultiLabelSettings()
