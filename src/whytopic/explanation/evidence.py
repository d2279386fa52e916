"""Evidence: one term's part of a score, and its reason in words."""

from dataclasses import dataclass
from typing import Literal

from whytopic.explanation.settings import REASONS
from whytopic.knowledge.graph import Edge

Link = Literal["label", "path", "similar", "learned", "weak", "against", "unavailable"]


@dataclass(frozen=True)
class Usage:
    """How the texts of a fit used a term, by the labels that the fit gave them.

    Attributes:
        in_label: The label's texts that have the term.
        with_term: All the texts that have it.
        label_size: All the label's texts.
        total: All the texts.
    """

    in_label: int
    with_term: int
    label_size: int
    total: int

    @property
    def rates(self) -> tuple[float, float]:
        """The share of the label's texts that have the term, and that of the other texts."""
        elsewhere = (self.with_term - self.in_label) / max(self.total - self.label_size, 1)
        return self.in_label / max(self.label_size, 1), elsewhere

    @property
    def is_telling(self) -> bool:
        """Whether the term is clearly commoner under the label than elsewhere."""
        inside, outside = self.rates
        is_stray = self.in_label == 1 < self.with_term
        return inside > REASONS.min_lift * outside and not is_stray

    @property
    def is_sure(self) -> bool:
        """Whether it is telling, in enough texts to be quoted beside another reason."""
        return self.is_telling and self.in_label >= REASONS.sure_texts

    def sentence(self, term: str, label: str) -> str:
        """The figures in words."""
        if self.with_term == 1:
            alone = f"The model learned from only one text with {term}, and put it under [{label}]"
            return f"{alone}, so this is weak evidence."
        seen = f"The model learned from {self.with_term:,} texts with {term}, and put"
        if self.in_label == self.with_term:
            return f"{seen} {'both' if self.in_label == 2 else 'them all'} under [{label}]."
        if self.in_label > self.with_term / 2:
            return f"{seen} {self.in_label:,} of them under [{label}]."
        share, usual = self.in_label / self.with_term, self.label_size / self.total
        some = f"{self.in_label:,} of them ({_percent(share)})"
        return f"{seen} {some} under [{label}], which has {_percent(usual)} of all texts."


@dataclass(frozen=True)
class Closest:
    """The label's word that a term is closest to in meaning.

    Attributes:
        term: That word.
        cosine: The similarity of their vectors.
        kind: "own" for one of the label's own words, "typical" for one that marks its texts, and
            "neighbour" for one that the graph links to an own word.
        beside: That own word, for a neighbour.
    """

    term: str
    cosine: float
    kind: Literal["own", "typical", "neighbour"] = "own"
    beside: str | None = None


@dataclass(frozen=True)
class Evidence:
    """One concept of the text, and what it added to the score.

    Attributes:
        term: A word's base form, or a phrase.
        spans: Where it stands, in characters: `text[start:end]`.
        contribution: What it added to the score.
        path: Edges from the term to the label; empty unless `link` is "path".
        link: What ties the term to the label.
        guess: The text's own spelling, where the term is a guess at a typo, or a piece of a word
            that the pack lacks.
        wording: The text's own words, where the term has several and it spells them otherwise.
        closest: The word that it is close to, where `link` is "similar", or "weak" if loosely.
        usage: The figures from the fit's texts, where there was a fit.
        about: The label that the reason speaks of, where two are compared.
        minor: It is only a few percent of the evidence.
        meaning: The English term that a foreign word means.
    """

    term: str
    spans: list[tuple[int, int]]
    contribution: float
    path: list[Edge]
    link: Link
    guess: str | None = None
    wording: str | None = None
    closest: Closest | None = None
    usage: Usage | None = None
    about: str | None = None
    minor: bool = False
    meaning: str | None = None

    def sentence(self, label: str) -> str:
        """How the term is tied to a label of this name, in words."""
        label, usage = self.about or label, self.usage
        parts = [self._link_sentence(label)]
        if usage and (usage.is_sure or self.link == "learned"):
            if self.link == "label" and _is_in(self.term, label):
                parts = [""]  # the figures say more than that a name is its own word
            parts.append(usage.sentence("it" if parts[0] else f"[{self.term}]", label))
        if self.meaning and not self.path:
            parts.append(f"(It means [{self.meaning}].)")
        if self.guess and self.term.strip("-") in self.guess.lower():
            parts.append(f'(A piece of "{self.guess}", which is read by its pieces.)')
        elif self.guess:
            parts.append(f'(A guess for "{self.guess}".)')
        if self.wording:
            parts.append(f'(Here: "{self.wording}".)')
        return " ".join(filter(None, parts))

    def _link_sentence(self, label: str) -> str:
        term = f"[{self.term}]"
        if self.path:
            end = self.path[-1].destination
            tail = [] if _is_in(end, label) else [f"[{end}] is among the words for [{label}]"]
            return "; ".join([*map(str, self.path), *tail]) + "."
        if self.closest:
            return f"{term} {_closeness(self.closest, label)}."
        match self.link:
            case "label" if self.term == label.lower():
                return f"The text mentions [{label}] by name."
            case "label" if _is_in(self.term, label):
                return f"The text mentions {term}, as the name [{label}] does."
            case "label":
                return f"{term} is among the words for [{label}]."
            case "against":
                return f"{term} counts against [{label}]."
            case "learned":
                return "" if self.usage else f"The model learned that {term} goes with [{label}]."
            case "weak" if self.usage and not self.usage.with_term:
                unseen = f"The model learned from no text with {term}"
                return f"{unseen}; its meaning leans a little towards [{label}]."
            case "weak" if self.usage:
                return f"{term} has no clear link to [{label}]; the model learned its weight."
            case "weak":
                return (
                    f"{term} has no clear link to [{label}]; its meaning leans a little that way."
                )
        return f"{term} counts for [{label}]."


def _closeness(closest: Closest, label: str) -> str:
    degree = "similar" if closest.cosine >= REASONS.close_cosine else "related"
    degree = degree if closest.cosine >= REASONS.related_cosine else "loosely related"
    tail = {
        "own": "" if _is_in(closest.term, label) else f", which is among the words for [{label}]",
        "typical": f", which is typical of the texts under [{label}]",
        "neighbour": f", which the graph links to [{closest.beside}]",
    }
    return f"is {degree} in meaning to [{closest.term}]{tail[closest.kind]}"


def _is_in(term: str, label: str) -> bool:
    """Whether the name has the term, perhaps as a plural or with other hyphens."""
    term, label = (f" {words.lower()}".replace("-", " ") for words in (term, label))
    return term in label or term in label.replace("ies", "y")


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else f"{100 * share:.1g}%"
