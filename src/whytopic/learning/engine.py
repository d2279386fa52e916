"""The engine that makes pseudo-labels: a weighted sum of sources of evidence, in a few rounds.

It starts from what was known before the corpus, and from any examples. Each round adds what the
other documents' labels say of each one. The weights are fitted across tasks, and those of the start
are then adapted to the examples.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from whytopic import progress
from whytopic.arrays import Array
from whytopic.learning.evidence import Evidence
from whytopic.learning.examples import Examples, kernel_ridge
from whytopic.learning.fitted import FITTED
from whytopic.learning.links import Link
from whytopic.learning.logit import (
    Context,
    Lesson,
    Sources,
    combined,
    fit_weights,
    in_context,
    stacked,
)
from whytopic.learning.settings import ENGINE
from whytopic.text.corpus import sample_rows

_MOST_EXAMPLES = 1500  # of a kernel, which is inverted
_ADAPTATION_STEPS = 4


@dataclass(frozen=True, eq=False)
class Engine:
    evidence: Evidence
    link: Link
    guesses: Array  # the probabilities with no corpus and no examples
    prior: Sources  # what else was known before the examples
    examples: Examples
    traits: Context = field(default_factory=dict)  # what else the weights depend on

    def logits(self, rounds: int | None = None) -> Array:
        """Documents by labels. An example's own are those that it would get with no answer."""
        logits, weights = self.start, self._weights("rounds")
        rounds = ENGINE.rounds if rounds is None else rounds
        for done in range(rounds):
            progress.report("Sorting the texts", done, rounds)
            logits = combined(self.round_sources(logits), weights)
        return logits

    @cached_property
    def start(self) -> Array:
        sources, weights = self.start_sources, self._weights("start")
        rows, answers = self._sample
        if len(rows):
            names = [name for name in weights if name in sources]
            lesson = Lesson(stacked(sources, names, rows), answers, np.ones(1))
            prior, penalty = np.array([[weights[n]] for n in names]), ENGINE.prior_examples
            adapted = fit_weights(
                [lesson], self.link, prior, penalty / len(rows), _ADAPTATION_STEPS
            )
            weights = dict(zip(names, adapted[:, 0].tolist(), strict=True))
        return combined(sources, weights)

    @cached_property
    def start_sources(self) -> Sources:
        (rows, answers), evidence, sources = self._sample, self.evidence, dict(self.prior)
        if len(rows):
            targets = np.hstack([answers - answers.mean(axis=0), answers - self.guesses[rows]])
            predicted = np.hsplit(kernel_ridge(evidence.blocks, rows, targets), 2)
            sources["examples"], sources["errors on examples"] = predicted
            if evidence.teacher is not None:
                targets = answers - answers.mean(axis=0)
                taught = kernel_ridge([evidence.teacher], rows, targets)
                sources["examples by teacher"] = evidence.trust_in_teacher * taught
        return sources

    def round_sources(self, logits: Array) -> Sources:
        (rows, answers), evidence, link = self.examples, self.evidence, self.link
        proba = link.proba(logits)
        # A label that the examples would get more often than they have it is too attractive.
        excess = (proba[rows].sum(axis=0) + 1) / (answers.sum(axis=0) + 1)
        proba[rows] = answers
        few = 0.1 / proba.shape[1]
        # Naive Bayes knows nothing of a label with no documents, so it fades as they grow uneven.
        evenness = np.float32(1 - self.context["uneven"])
        return {
            **self.prior,
            "start": self.start,
            "regression": link.logits(evidence.regression(proba)),
            "naive Bayes": evenness * evidence.naive_bayes(proba),
            "expected share": np.log(proba.mean(axis=0, keepdims=True) + few),
            "share": np.log(link.applies(logits).mean(axis=0, keepdims=True) + few),
            "excess on examples": np.log(excess)[None],
        }

    @cached_property
    def context(self) -> Context:
        """What the weights depend on. Each number lies between about 0 and 1."""
        (size, width), evidence = self.guesses.shape, self.evidence
        counts, shares = self.examples.answers.sum(axis=0), self.guesses.mean(axis=0) + 1e-9
        shares = shares / shares.sum()
        evenness = -(shares @ np.log(shares)) / np.log(max(width, 2))
        # Names that say little may all point one way, and then the examples know better.
        corrected = self.guesses + self.start_sources.get("errors on examples", 0)
        largest = min(np.bincount(x.argmax(axis=1)).max() for x in (self.guesses, corrected)) / size
        return {
            "always": 1,
            "examples": float(np.mean(counts / (counts + ENGINE.half_taught_at))),
            "few texts": 1 / (1 + size / (ENGINE.half_trusted_at * width**0.5)),
            "uneven": float(1 - evenness**4),
            "one-sided": float((largest * width - 1) / max(width - 1, 1)) ** 3,
            "teacher": evidence.trust_in_teacher,
            **self.traits,
        }

    @cached_property
    def _sample(self) -> Examples:
        drawn = sample_rows(len(self.examples.rows), _MOST_EXAMPLES, 0)
        return Examples(self.examples.rows[drawn], self.examples.answers[drawn].astype(np.float32))

    def _weights(self, stage: str) -> dict[str, float]:
        return in_context(FITTED[self.link.name][stage], self.context)


def standardised(scores: Array) -> Array:
    """Scores without each label's bias in this corpus, and with nearly the same spread."""
    scores = scores - scores.mean(axis=0)
    scores /= (scores.std(axis=0) + 0.1 * scores.std() + 1e-6) ** 0.75
    return np.asarray(scores / (scores.std() + 1e-6))
