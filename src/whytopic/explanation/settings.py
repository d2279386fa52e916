"""The tuned numbers of explanations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReasonSettings:
    close_cosine: float = 0.5  # from which two words are called similar in meaning
    related_cosine: float = 0.27  # from which they are called related
    loose_cosine: float = 0.21  # and loosely related
    indirect_cosine: float = 0.34  # to a word that is not the label's own
    typical_terms: int = 40  # of a label's texts, that a term is compared with
    neighbour_frequency: float = 2e-6  # of a label's neighbour that readers know
    min_lift: float = 1.5  # the least ratio of a term's rate under the label to that elsewhere
    sure_texts: int = 6  # with fewer texts, the figures are used only if no other reason is


REASONS = ReasonSettings()
