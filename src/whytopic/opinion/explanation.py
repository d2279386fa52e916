"""A sentiment score taken apart, term by term."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from whytopic.explanation.evidence import Evidence
from whytopic.explanation.explanation import Explanation
from whytopic.opinion.clauses import CONTEXTS
from whytopic.opinion.polarity import names_of, squashed
from whytopic.opinion.reading import Reading
from whytopic.text.languages import skip_reason

_PRINTED = 8
_MINOR = 0.1  # in log-odds
_READINGS = {
    "plain": "",
    "negated": ", negated,",
    "wished for": ", in a wish,",
    "in excess": ", in excess,",
    "supposed": ", in a question or a condition,",
    "measured": ", said of a cost or a nuisance,",
    "answered": ", as the answer to this question,",
}


@dataclass(frozen=True)
class SentimentEvidence(Evidence):
    """A term in one `context`, such as "plain", "negated" or "wished for"."""

    context: str = "plain"

    def sentence(self, label: str) -> str:
        """How the term was read, in words."""
        side = "praise" if self.contribution > 0 else "a complaint"
        return f"[{self.term}]{_READINGS[self.context]} counts as {side}."


@dataclass(frozen=True, repr=False)
class SentimentExplanation(Explanation):
    """`score`, the log-odds of praise, is `baseline` plus the contributions of the evidence.

    The evidence is strongest first, of either sign. The baseline is what the question adds.
    `label` is "positive", "negative", "neutral" or "mixed", or None for a text in another
    language. `confidence` is the probability of the likelier of praise and complaint.
    """

    @property
    def sentiment(self) -> float:
        """The score from -1 to 1, as `sentiment` gives it."""
        return float(squashed(np.array(self.score)))

    @property
    def headline(self) -> str:
        """The sentiment and its score, in one line."""
        if self.label is None:
            return "No sentiment"
        return f"{self.label} (sentiment {self.sentiment:+.2f}, score {self.score:+.3g})"

    def strongest(self, n: int | None = 5) -> list[Evidence]:
        """The strongest evidence, of either sign."""
        return self.evidence[:n]

    def lines(self) -> list[tuple[float, str]]:
        """The score as it prints: amounts that add up to it, each with its reason."""
        shown = [item for item in self.evidence[:_PRINTED] if not item.minor]
        lines = [(item.contribution, item.sentence("")) for item in shown]
        if lesser := self.evidence[len(shown) :]:
            lines.append((sum(item.contribution for item in lesser), "Lesser terms."))
        if self.baseline:
            asked = "praise" if self.baseline > 0 else "complaints"
            lines.append((self.baseline, f"The question asks for {asked}."))
        return lines


def explained(reading: Reading) -> SentimentExplanation:
    """The explanation of a reading of one text."""
    text, score = reading.texts[0], float(reading.text_scores[0])
    if np.isnan(score):
        note = f"The text is {skip_reason(reading.languages[0])}; only English can be judged."
        return SentimentExplanation(text, None, score, 0.0, score, [], note)
    factors = np.repeat(reading.scales * reading.shares, np.diff(reading.clauses.firsts))
    amounts = reading.values * factors
    at = np.flatnonzero(amounts)
    starts, ends = (
        reading.in_characters(side[at], 0 * at)
        for side in (reading.tokens.starts, reading.tokens.ends)
    )
    found = defaultdict(list)
    for token, start, end in zip(at.tolist(), starts.tolist(), ends.tolist(), strict=True):
        key = text[start:end].casefold(), CONTEXTS[reading.clauses.contexts[token]]
        found[key].append(((start, end), float(amounts[token])))
    evidence: list[Evidence] = []
    for (term, context), uses in found.items():
        spans, total = [span for span, _ in uses], sum(amount for _, amount in uses)
        is_minor = abs(total) < _MINOR
        evidence.append(
            SentimentEvidence(term, spans, total, [], "learned", minor=is_minor, context=context)
        )
    evidence.sort(key=lambda item: -abs(item.contribution))
    label, baseline = names_of(reading.text_bits)[0], float(reading.baselines @ reading.shares)
    confidence = float(1 + squashed(np.abs(reading.text_scores))[0]) / 2
    return SentimentExplanation(text, label, score, baseline, confidence, evidence)
