"""The tuned numbers of the fit pipeline. `python -m benchmarks ablation` switches stages off."""

from dataclasses import dataclass

SAMPLE_SIZE = 20_000  # the most texts that a fit learns from
LONG_TEXT = 5000  # characters; if most texts are longer, a fit learns from their passages


@dataclass(frozen=True)
class VocabularySettings:
    max_new_words: int = 100_000
    max_word_bytes: int = 30  # longer words are codes
    min_texts_for_spelling: int = 5  # a spelling that so many texts share is no typo
    short_text_concepts: int = 10  # longer texts gain nothing from n-grams
    spelt_text_concepts: int = 30  # nor do longer ones than these from runs of letters
    examples_for_ngrams: int = 200  # but with so many labelled examples, they do
    min_ngram_count: int = 2
    max_ngrams: int = 40_000
    ngram_weight: float = 0.55  # beside a word with the same document frequency
    # A term's weight fades as the share of the documents that have it goes from one to the other.
    ubiquitous_shares: tuple[float, float] = (0.6, 0.85)
    few_documents: int = 30  # are added to those without it
    # Of the length normalisation: about a word's worth, and a page's.
    length_smoothing: float = 1.0
    length_saturation: float = 200.0


@dataclass(frozen=True)
class BoilerplateSettings:
    sample_size: int = 1500
    min_share: float = 0.02  # of the texts that repeat a passage
    min_texts: int = 5
    majority: float = 0.6
    unrelated_cosine: float = 0.05  # the mean, for texts that have no subject in common


@dataclass(frozen=True)
class EmbeddingSettings:
    word_vector_weight: float = 1.0
    lsa_weight: float = 1.0
    lsa_dimensions: int = 160
    lsa_half_weight_at: int = 350  # texts; which words a few texts share is mostly chance
    search_dimensions: int = 128
    neighbours: int = 15
    whitening: float = 0.5


@dataclass(frozen=True)
class TeacherSettings:
    opening: int = 600  # characters of a text, that an encoder sees
    max_characters: int = 3_000_000
    templates: tuple[str, ...] = ("{}", "This text is about {}.")
    dimensions: int = 192
    weight: float = 1.4  # of its view
    # Its weight grows from 0 to 1 as the other views explain this much of its variance.
    agreement_range: tuple[float, float] = (0.02, 0.2)
    penalty: float = 0.3  # of the regression that measures it


@dataclass(frozen=True)
class EngineSettings:
    rounds: int = 3  # more let the classes drift from what their labels mean
    ridge_penalty: float = 10
    term_smoothing: float = 1  # documents with no value, that each term is taken to have too
    kernel_penalty: float = 0.3
    prior_examples: float = 20  # how firmly the fitted weights hold against a task's examples
    half_taught_at: int = 4  # examples of a label
    half_trusted_at: int = 50  # documents, times the root of the number of labels


@dataclass(frozen=True)
class NaiveBayesSettings:
    smoothing: float = 0.035
    half_smoothing_at: int = 180  # documents; fewer are smoothed more


@dataclass(frozen=True)
class DistillationSettings:
    iterations: int = 15  # of conjugate gradients
    hinge_iterations: int = 40
    many_columns: int = 250
    many_columns_share: float = 0.4  # of the iterations; small topics need fewer
    word_weights: bool = True  # a weight for each term, beside the directions
    # These two bound the memory that many topics take.
    columns_at_once: int = 64
    max_word_weights: int = 2_000_000


VOCABULARY = VocabularySettings()
BOILERPLATE = BoilerplateSettings()
EMBEDDING = EmbeddingSettings()
TEACHER = TeacherSettings()
ENGINE = EngineSettings()
NAIVE_BAYES = NaiveBayesSettings()
DISTILLATION = DistillationSettings()
