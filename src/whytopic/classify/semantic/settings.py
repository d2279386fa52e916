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
    hops: int = 3
    beam: tuple[int, int] = (120, 1200)  # the least and the most terms kept at each hop
    total_beam: int = 250_000  # over all the labels, so that a large taxonomy stays small
    expanded_share: float = 1 / 6
    familiar_frequency: float = 1e-6  # such a term has half its weight in an expansion's direction
    # The mean cosine of a label with its nearest, for labels that are far apart and fine-grained.
    granularity_range: tuple[float, float] = (0.5, 0.8)


@dataclass(frozen=True)
class WeightingSettings:
    """How those become the zero-shot table, and how its scores are calibrated."""

    anchor_weight: float = 0.5
    direction_weight: float = 0.36
    expansion_weight: float = 0.2 / 0.035  # over an expansion's usual spread in general language
    expansion_power: float = 0.3
    contrast_penalty: float = 0.4
    fine_grained_shift: float = 0.9  # of the anchors' weight to the direction, among close labels
    background_draws: int = 5000
    catch_all_score: float = 1.0  # a text whose best label scores less is about something else
    inverse_temperature: float = 2.2
    catch_all_inverse_temperature: float = 1.2
    multi_label_threshold: float = 2.0
    multi_label_inverse_temperature: float = 1.5


@dataclass(frozen=True)
class SelfTrainingSettings:
    rounds: int = 4  # more let the classes drift from what their labels mean
    # The weight of each source of evidence in a document's logits.
    zero_shot_weight: float = 1.8
    lda_weight: float = 6
    example_weight: float = 25
    propagation_alpha: float = 0.85
    debiasing: float = 1.0
    half_trust_at: int = 40  # documents, times the root of the number of labels
    enough_trust: float = 0.25
    balance_range: tuple[float, float] = (0.55, 0.8)  # the classes' entropy, over the most possible
    min_lda_share: float = 0.25
    present_share: float = 0.5  # a label with this part of an even share is not held back
    target_score: float = 6  # of a document for a label that is surely its own
    ranking_share: float = 0.4
    prior_share: float = 0.5  # of the zero-shot table, which goes on scoring unseen words
    penalty: float = 0.8
    example_sample_weight: float = 5


LABELS = LabelSettings()
WEIGHTING = WeightingSettings()
SELF_TRAINING = SelfTrainingSettings()
