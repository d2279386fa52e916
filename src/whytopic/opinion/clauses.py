"""Clause splitting, and the context in which each token is read: negated, wished for and so on."""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, no_refcount
from whytopic.opinion.terms import (
    ALTERNATIVE,
    ASIDE,
    BAD,
    BURDEN,
    COMMA,
    COMPARISON,
    CONCESSION,
    CONDITION,
    CONJUNCTION,
    CONTRAST,
    DETERMINER,
    DOWNTONER,
    EMOJI,
    EVERYTHING,
    EXCESS,
    FALL,
    FINITE,
    GOOD,
    INTENSIFIER,
    NEGATION,
    NOTHING,
    QUESTION_MARK,
    REQUEST,
    RISE,
    SPACE,
    STOP,
    WISH,
    Tokens,
)

# The contexts, which are the columns of the table. MEASURED is that of "high" and "price" together,
# and ANSWERED that of a clause which says only "nothing" or "everything".
CONTEXTS = ("plain", "negated", "wished for", "in excess", "supposed", "measured", "answered")
PLAIN, NEGATED, WISHED, EXCESSIVE, SUPPOSED, MEASURED, ANSWERED = range(len(CONTEXTS))

# How a clause is joined to the one before it.
NEW_SENTENCE, CONTRASTED, CONTINUED = range(3)

# In tokens.
_NEGATION_SCOPE, _LIST_SCOPE = 6, 2  # after the negation, and after the first word that it turns
_MEASURE_BEHIND, _MEASURE_AHEAD, _SUBJECT_LENGTH = 10, 2, 4
_STRONGER, _WEAKER = 1.4, 0.75  # gains after an intensifier and a downtoner
_OPENERS = CONTRAST | CONCESSION | CONJUNCTION
_SHIFTERS = NEGATION | NOTHING | WISH | EXCESS | CONDITION | INTENSIFIER | DOWNTONER | _OPENERS


class Clauses(NamedTuple):
    rows: Array  # text i has the clauses from rows[i] up to rows[i + 1]
    firsts: Array  # clause i has the tokens from firsts[i] up to firsts[i + 1]
    joins: Array
    is_conceded: Array  # it comes before a "but", or starts with "although"
    contexts: Array  # of each token
    gains: Array  # of each token


def clauses_of(tokens: Tokens, expected: Array) -> Clauses:
    """In a text where complaints are expected (-1), "friendlier staff" is read as a wish."""
    size = int(tokens.rows[-1])
    rows, firsts = np.zeros(len(tokens.rows), np.int64), np.empty(size + 1, np.int64)
    joins, is_conceded = np.empty(size, np.uint8), np.empty(size, np.bool_)
    contexts, gains = np.empty(size, np.uint8), np.empty(size, np.float32)
    _parse(tokens, expected, Clauses(rows, firsts, joins, is_conceded, contexts, gains))
    count = rows[-1]
    return Clauses(rows, firsts[: count + 1], joins[:count], is_conceded[:count], contexts, gains)


@no_refcount
def _parse(tokens: Tokens, expected: Array, out: Clauses) -> None:
    count = 0
    for row in range(len(tokens.rows) - 1):
        first, end, join = tokens.rows[row], tokens.rows[row + 1], NEW_SENTENCE
        while first < end:
            last, roles = _clause_end(tokens, first, end)
            gap = tokens.gaps[last] if last < end else tokens.last_gaps[row]
            is_asked = expected[row] < 0 or roles & REQUEST != 0
            is_wish = is_asked and roles & COMPARISON != 0 and roles & FINITE == 0
            start = WISHED if is_wish else SUPPOSED if gap == QUESTION_MARK else PLAIN
            _read_contexts(tokens, first, last, start, out)
            if roles & BURDEN and roles & (RISE | FALL):
                _read_measures(tokens.roles, first, last, out)
            if roles & (NOTHING | EVERYTHING):
                _read_bare_answer(tokens.roles, first, last, expected[row], out)
            out.firsts[count], out.joins[count] = first, join
            out.is_conceded[count] = tokens.roles[first] & CONCESSION != 0
            is_turn = last < end and tokens.roles[last] & (CONTRAST | CONCESSION) != 0
            if is_turn and tokens.roles[last] & CONTRAST:
                earlier = count
                while out.joins[earlier] == CONTINUED:
                    earlier -= 1
                out.is_conceded[earlier : count + 1] = True
            is_turn |= tokens.roles[first] & CONCESSION != 0
            join = NEW_SENTENCE if gap >= STOP else CONTRASTED if is_turn else CONTINUED
            first, count = last, count + 1
        out.rows[row + 1] = count
    out.firsts[count] = tokens.rows[-1]


@inlined
def _clause_end(tokens: Tokens, first: int, end: int) -> tuple[int, int]:
    """The token after a clause, and all the roles within it."""
    seen = np.int64(tokens.roles[first])
    for token in range(first + 1, end):
        gap, role = tokens.gaps[np.uint32(token)], tokens.roles[np.uint32(token)]
        if (gap != SPACE or role & _OPENERS) and _starts_clause(
            tokens, first, token, end, int(seen)
        ):
            return token, int(seen)
        seen |= role
    return end, int(seen)


@no_refcount
def _starts_clause(tokens: Tokens, first: int, token: int, end: int, seen: int) -> bool:
    gap, role = tokens.gaps[token], tokens.roles[token]
    if gap >= STOP:
        return True
    if token == first + 1 and tokens.roles[first] & _OPENERS:
        return False
    after = token + 1  # the end of the words that would start the new clause
    while after < min(end, token + _SUBJECT_LENGTH + 1) and tokens.gaps[after] == SPACE:
        if tokens.roles[after] & (_OPENERS | ALTERNATIVE | EMOJI):
            break
        after += 1
    if role & (CONTRAST | CONCESSION):
        return after > token + 1 or (
            after < end and tokens.gaps[after] < STOP
        )  # not "..., though."
    if gap == COMMA and not role & CONJUNCTION:  # but not within a list of single words
        is_phrase = after > token + 1 and (token > first + 1 or seen & NOTHING != 0)
        return is_phrase and not _is_within_attribute(tokens.roles, first, token)
    has_subject = after > token + 2 and tokens.roles[token + 1] & DETERMINER != 0 and gap == COMMA
    for later in range(token + 1, after):
        has_subject |= tokens.roles[later] & (FINITE | WISH) != 0
    is_whole = seen & FINITE != 0 or gap == COMMA
    return (has_subject and is_whole) or (
        not seen & FINITE and token > first + 1 and after == token + 3
    )


@no_refcount
def _is_within_attribute(roles: Array, first: int, token: int) -> bool:
    """Whether a token follows a comma as in "very, very nice" and "a clean, big bed"."""
    if roles[token - 1] & roles[token] & INTENSIFIER:
        return True
    article = token - 2 - (roles[max(token - 2, first)] & INTENSIFIER != 0)
    is_opened = article >= first and roles[article] & (DETERMINER | ASIDE) == DETERMINER
    is_new = roles[token] & (DETERMINER | FINITE | ASIDE | _SHIFTERS)
    return bool(is_opened and roles[token - 1] & (GOOD | BAD) and not is_new)


@inlined
def _read_contexts(tokens: Tokens, first: int, end: int, context: int, out: Clauses) -> None:
    negation, scope, is_excess, gain = first, 0, False, 1.0
    for at in range(first, end):
        token = np.uint32(at)
        role = tokens.roles[token]
        if scope and (role & _OPENERS or tokens.gaps[token] != SPACE):
            scope *= _is_listed(tokens, at, end)
        if scope and role & ALTERNATIVE:
            scope = _NEGATION_SCOPE
        is_negated = scope > 0 and context != WISHED
        out.contexts[token] = NEGATED if is_negated else EXCESSIVE if is_excess else context
        out.gains[token] = gain
        scope, is_excess, gain = max(scope - 1, 0), False, 1.0
        if is_negated and role & (GOOD | BAD | BURDEN | WISH | EXCESS):
            if not role & GOOD and out.contexts[negation] != NEGATED:
                out.gains[negation] = 0  # "not" is a complaint, but not in "not rude"
            negation, scope = at, min(scope, _LIST_SCOPE)
        if role & _SHIFTERS:
            if role & (NEGATION | NOTHING):
                negation, scope = at, _NEGATION_SCOPE
            elif role & WISH and not is_negated:
                context = WISHED
            elif role & CONDITION and context == PLAIN:
                context = SUPPOSED
            elif not is_negated:
                is_excess = role & EXCESS != 0 and at + 1 < end and tokens.gaps[at + 1] == SPACE
                gain = _STRONGER if role & INTENSIFIER else _WEAKER if role & DOWNTONER else 1.0


@no_refcount
def _is_listed(tokens: Tokens, token: int, end: int) -> bool:
    """Whether a token is in a list that a negation covers: "not helpful, kind or polite"."""
    while token + 1 < end and tokens.gaps[token + 1] == COMMA:
        token += 1
    roles = tokens.roles[token] | tokens.roles[min(token + 1, end - 1)]
    return bool(roles & ALTERNATIVE)


@no_refcount
def _read_measures(roles: Array, first: int, end: int, out: Clauses) -> None:
    """Pair each word of amount with a burden near it: "low prices", "costs rose"."""
    for token in range(first, end):
        if not roles[token] & (RISE | FALL) or out.contexts[token] == WISHED:
            continue
        is_attribute = token > first and roles[token - 1] & DETERMINER != 0
        behind = token if is_attribute else max(first, token - _MEASURE_BEHIND)
        for other in range(min(token + _MEASURE_AHEAD, end - 1), behind - 1, -1):
            if roles[other] & BURDEN and out.contexts[token] != EXCESSIVE:
                if out.contexts[token] == NEGATED:
                    out.gains[token] = -out.gains[token]
                out.contexts[token] = out.contexts[other] = MEASURED
                break


@no_refcount
def _read_bare_answer(roles: Array, first: int, end: int, expected: int, out: Clauses) -> None:
    """ "Nothing really" and "All of it" take their sign from the question."""
    for token in range(first, end):
        if not roles[token] & (NOTHING | EVERYTHING | ASIDE):
            return
    gain = int(expected)
    for token in range(first, end):
        out.contexts[token], out.gains[token] = ANSWERED, gain
        gain *= not roles[token] & (NOTHING | EVERYTHING)
