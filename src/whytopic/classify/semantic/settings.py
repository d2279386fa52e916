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


@dataclass(frozen=True)
class WeightingSettings:
    """How those become the zero-shot table, and how its scores are calibrated."""

    contrast_penalty: float = 0.4
    field_focus: float = (
        12  # how much commoner the words of the labels' shared field are taken to be
    )


@dataclass(frozen=True)
class LexicalSettings:
    """The weights of a label's own terms, and of their near synonyms among close labels."""

    # The least weight of an own word falls from the first to the second as it gets more frequent.
    word_floors: tuple[float, float] = (22, 4)
    log_frequencies: tuple[float, float] = (-6, -4)
    floor_length_power: float = 0.4
    phrase_margin: float = 10  # by which a label wins its own phrase
    common_terms: int = 25_000
    min_cosine: float = 0.2
    power: float = 3
    smoothing: float = 0.1
    half_weight_frequency: float = 5e-4
    function_word: float = 0.35


@dataclass(frozen=True)
class NearestSettings:
    """With several labels a text: how a term is weighed for the labels that it is near."""

    anchor_share: float = 0.4
    expansion_weight: float = 0.27
    min_similarity: float = 0.23
    power: float = 1.5
    # A word that says only part of a phrase is too weak to give a label on its own.
    part_weight: float = 0.07
    commoner_ratio: float = 8
    related_cosine: float = 0.3


@dataclass(frozen=True)
class QualifierSettings:
    """Which words stand for the halves of a label like "rude staff"."""

    min_polarity: float = 1.25  # a milder adjective names a kind, as in "natural disaster"
    adjectives: int = 300
    min_cosine: float = 0.2  # of an adjective in a pair
    synonym_cosine: float = 0.4  # of one that counts alone
    general_cosine: float = 0.45  # with "good" or "bad", of one that says nothing alone
    nouns: int = 6
    noun_cosine: float = 0.6


@dataclass(frozen=True)
class MultiLabelSettings:
    threshold: float = 3
    pooled_share: float = 0.14  # of a long text, that a label must be the subject of
    keyword_weight: float = 45  # passes the threshold in any text that is scored whole


@dataclass(frozen=True)
class TargetSettings:
    """How the engine's answers are distilled."""

    penalty: float = 1
    slope: float = 2  # of a score in the engine's logit, with several labels a text
    fading: float = 4  # how steeply the guesses lose weight as the documents get few
    enough_examples: float = 20  # a label
    # With far more examples than that, and with far fewer.
    example_weights: tuple[float, float] = (0.5, 3)
    least_prior_share: float = 0.3  # of the zero-shot table, which goes on scoring unseen words


LABELS = LabelSettings()
WEIGHTING = WeightingSettings()
LEXICAL = LexicalSettings()
NEAREST = NearestSettings()
QUALIFIERS = QualifierSettings()
MULTI_LABEL = MultiLabelSettings()
TARGETS = TargetSettings()
