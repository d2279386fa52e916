"""The tuned numbers of sentiment. `python -m benchmarks sentiment` shows what each earns."""

from dataclasses import dataclass


@dataclass
class SentimentSettings:
    """Scores are log-odds of praise against complaint."""

    # A clause's sum is divided by its length to this power, and a text's by its clauses' number.
    length_power: float = 0.25
    conceded_share: float = 0.5  # of a clause before "but", or after "although"
    neutral_band: float = 0.7  # on either side of 0
    mixed_share: float = 0.33  # a text's lesser side must be so much of its greater to count
    question_weight: float = 2.0  # what a question adds to a clause that does not contradict it

    # By topic, a clause weighs (its probability of the topic + floor) ** sharpness.
    floor: float = 0.02
    sharpness: float = 3.0
    text_weight: float = 1.0  # of the whole text's sentiment
    complaint_weight: float = 0.9  # of its complaints again, since they say more than its praise
    max_mention_context: float = 0.6  # within the band, so that a plain fact stays neutral
    min_remark: float = 1.0  # for `about`, a little beyond the band
    min_mention_share: float = 0.7  # of the best probability, both for the topic and in the clause

    # Adapting and teaching.
    max_texts: int = 20_000
    adaptation: float = 0.7  # the share of a term's log-odds in the corpus that it gains
    smoothing: float = 2.0  # in texts
    min_adaptation: float = 0.3
    teaching_spread: float = 0.5  # the standard deviation of the prior on a weight's change
    min_teaching_weight: float = 40.0  # in rows; fewer count as so many, so that they are heeded
    # In a refit: of a corrected mention, and of each text that is asked to keep its score.
    correction_weight: float = 20.0
    anchor_weight: float = 3.0
    anchors: int = 1500


SENTIMENT = SentimentSettings()
