"""The one fit pipeline. Fits differ only in how they make pseudo-labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import PseudoLabels, distil
from whytopic.learning.embedding import DEFAULT_VIEWS, Embeddings, View
from whytopic.learning.teacher import Teacher
from whytopic.learning.vocabulary import Vocabulary, learn_vocabulary
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.scorer import Scorer
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Pipeline:
    """Tokenize the texts once, embed them, make pseudo-labels, and distil those into a table."""

    tokenizer: Tokenizer
    knowledge: Knowledge
    seed: int = 0
    views: Sequence[View] = DEFAULT_VIEWS
    always_ngrams: bool = False  # otherwise only short texts get them
    drop_boilerplate: bool = False
    teacher: Teacher | None = None

    def embed(self, texts: list[str]) -> Embeddings:
        """The first two steps."""
        tokenizer, counts = learn_vocabulary(
            texts, self.tokenizer, self.knowledge, self.always_ngrams, self.drop_boilerplate
        )
        corpus = Corpus.of(counts, Vocabulary.of(tokenizer, self.knowledge))
        if self.teacher and len(corpus):
            documents, firsts = np.unique(corpus.documents, return_index=True)
            originals = [texts[row] for row in firsts[documents >= 0]]
            if not self.teacher.given:
                originals = [text.lstrip(" |") for text in tokenizer.cleaned(originals)]
            vectors = self.teacher.document_vectors(originals, self.seed)
            corpus = replace(corpus, encoded=vectors)
        return Embeddings(corpus, self.views, self.seed)

    def run(self, texts: list[str], pseudo_label: Callable[[Embeddings], PseudoLabels]) -> Scorer:
        with repeatable_algebra():
            return scorer_for(pseudo_label(self.embed(texts)))


def scorer_for(labels: PseudoLabels) -> Scorer:
    """The last step."""
    return Scorer(labels.corpus.vocabulary.tokenizer, distil(labels))
