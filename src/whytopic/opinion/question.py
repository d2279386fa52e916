"""The question that texts answer, and whether it asks for praise or for complaints."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.results.sides import COMPLAINTS, PRAISE
from whytopic.text.corpus import as_texts

Question: TypeAlias = str | Iterable[str | None] | None
"""What some texts answer: one question for all, or one for each."""

_SIGNS = {PRAISE: 1, COMPLAINTS: -1, None: 0}

# Model-written. A heading may be a whole question, or a name like "Q3_dislikes".
_IS_QUESTION = re.compile(
    r"\b(?:what|which|how|why|where|any|anything|things?|you|we|us|your|our|describe|areas?)\b"
)
_FILLER = re.compile(  # all else that a name may have
    r"\b(?:q|\w*\d\w*|reviews?|comments?|text|feedback|points?|aspects?|open|verbatim|remarks?"
    r"|experiences?|most|needs|to|do|be|could|went|worked|for|the|and|or|customer|consumer|narrative)\b"
)
_NEUTRAL = re.compile(
    r"\bhow (?:good|well|bad|badly)\b|\b(?:would|d) (?:you )?like|\b(?:did|do) you like it\b"
    r"|\b(?:was|is|were|are) (?:(?!you )\w+ ){1,3}like$|\b(?:best|better) describe"
    r"|\b(?:comments?|feedback|questions?) (?:or |and )?suggestions?|\bas well\b|\bwell being\b"
    r"|\b(?:like|liked) better\b"
)
_DISLIKED = re.compile(
    r"\b(?:(?:not|\w+n t|didnt|dont|wasnt|least|less) (?:you |so |go |work |as |very )*"
    r"(?:like|liked|enjoy|enjoyed|good|well|work|happy|satisfied|favou?rite|useful|helpful|valuable)"
    r"|(?:like|liked|enjoy|enjoyed|value) (?:\w+ ){0,4}least)\b"
)
_FOR_COMPLAINTS = re.compile(
    r"\b(?:dislike[ds]?|cons|negatives?|bad|badly|worst|wrong|complain\w*|improve\w*|better"
    r"|differently|disappoint\w*|frustrat\w*|annoy\w*|hate[ds]?|dissatisf\w*|unhappy|weakness\w*"
    r"|drawbacks?|downsides?|disadvantages?|pain points?|suggestions?|stop doing|problems"
    r"|difficulties|concerns|(?:you|we|to|be|see|should|could|would) (?:changed?|fix|fixed)"
    r"|(?:is|was) missing)\b"
)
_FOR_PRAISE = re.compile(
    r"\b(?:you (?:most |really )?(?:like|enjoy|love|value|appreciate)|likes|liked|enjoyed|loved"
    r"|pros|positives?|good|best|well|favou?rite|highlights?|strengths?|advantages?|praise"
    r"|compliments?|keep doing|most (?:useful|helpful|valuable))\b"
)


def asks_for(question: str | None) -> str | None:
    """ "praise", "complaints", or None for a question that invites either or both.

    Examples:
        >>> asks_for("What did you like least?"), asks_for("Q2_liked"), asks_for("Any comments?")
        ('complaints', 'praise', None)
    """
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z])", " ", question or "")
    words = " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
    words = _DISLIKED.sub("dislike", _NEUTRAL.sub("you", words))
    others = _FILLER.sub("", _FOR_PRAISE.sub("", _FOR_COMPLAINTS.sub("", words)))
    if others.strip() and not _IS_QUESTION.search(words):
        return None
    is_praise, is_complaint = _FOR_PRAISE.search(words), _FOR_COMPLAINTS.search(words)
    if bool(is_praise) == bool(is_complaint):
        return None
    return PRAISE if is_praise else COMPLAINTS


def expected_signs(question: Question, size: int) -> Array:
    """For each of so many texts, 1 if praise is asked for, -1 for complaints, and else 0."""
    if question is None or isinstance(question, str):
        return np.full(size, _SIGNS[asks_for(question)], np.int8)
    questions = as_texts(question)
    if len(questions) != size:
        raise InputError(
            f"There are {size:,} texts but {len(questions):,} questions. Give one, or one each."
        )
    signs = {asked: _SIGNS[asks_for(asked)] for asked in set(questions)}
    return np.fromiter(map(signs.__getitem__, questions), np.int8, size)


def assumed(question: str | None, headings: Sequence[str]) -> tuple[str | None, str]:
    """The user's question, or else the text columns' heading; and a sentence that says so."""
    if question is not None:
        return question, assumption(question)
    if len(set(map(asks_for, headings))) > 1:
        return None, "The text columns ask different things, so no question is assumed."
    return headings[0], f"The heading {assumption(headings[0])}"


def assumption(question: str) -> str:
    """What is assumed of the answers to a question, in a sentence."""
    if (kind := asks_for(question)) is None:
        return f'"{question}" is taken to ask for neither praise nor complaints alone.'
    nothing = "a complaint" if kind == PRAISE else PRAISE
    return f'"{question}" is taken to ask for {kind}, so "Nothing" counts as {nothing}.'
