"""Non-answers: texts that only decline to answer, like "No comment" and "Nothing to add".

A grammar must match the whole text, so "no response from you" and "I can't add a comment" are
answers. A compiled filter first finds the few texts that have only the grammar's words.
"""

import re
from functools import cache, lru_cache

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.text.hashing import MISSING, find, table_of
from whytopic.text.matching import CONTINUATION, Tokens
from whytopic.text.words import split_texts

_MAX_WORDS = 20


def _any(phrases: str) -> str:
    """A pattern for one of these phrases, each of which ends in a space."""
    return f"(?:{'|'.join(phrase.strip() + ' ' for phrase in phrases.split(','))})"


# Model-written. Words in the grammar are spelt out in full, since the filter is made from them.
_NOT = _any(
    "not, do not, don t, dont, did not, didn t, didnt, does not, doesn t, doesnt, can not, cannot,"
    "can t, cant, could not, couldn t, would not, wouldn t, have not, haven t, havent, will not"
)
_ASIDE = _any(
    "i, i m, im, i d, i ve, am, is, was, it, it s, its, this, this is, that, there, there s, have,"
    "got, would, sorry, thanks, thank you, really, honestly, just, sure, at all, here, yet, now,"
    "right now, for now, so far, as yet, currently, at present, today, at this time, at the moment,"
    "at this moment, at this point, at this stage, to be honest, tbh, offhand, i m afraid, for me,"
    "to me, to us, in my case, on this, on that, about this, about that, either way, whatsoever,"
    "in particular, that i can think of, i can think of, that i know of, the question, question,"
    "this question, respondent, participant, the respondent"
)
_MORE = _any(
    "any, more, further, other, additional, else, extra, specific, particular, special, much, real,"
    "strong, major, new, relevant, useful, really, final, a, an, the"
)
_REMARK = _any(
    "comment, comments, coment, coments, commment, remark, remarks, idea, ideas, clue, opinion,"
    "opinions, thoughts, view, views, preference, suggestion, suggestions, recommendations,"
    "feedback, input, answer, answers, response, responses, reason, questions"
)
_TELL = _any("add, say, report, note, mention, share, comment, comment on, suggest, contribute")
_GIVEN = _any(
    "given, provided, entered, recorded, submitted, supplied, stated, specified, answered, asked,"
    "disclosed, filled in"
)
_ANSWER = _any("answer, respond, say, comment, disclose, specify, state")
_DECLINES = _any(
    "decline, declined, declines, refuse, refused, prefer not, prefers not, preferred not,"
    "rather not, choose not, chose not, unable, hard, difficult, too early, too soon"
)
_ON_ITS_OWN = _any(
    "n a, na, n c, nil, nill, none, nothing, nada, zilch, left blank, unanswered, unsure,"
    "undecided, inapplicable, idk, dk, dunno, tbd, tbc, ditto, see above, as above, same as above,"
    "see previous, see previous answer, see previous comment, that s all, thats all, who knows,"
    "no thanks, no thank you, nocomment, notapplicable"
)
# With "it is" before them, these would be complaints.
_PLACEHOLDER = _any(
    "blank, empty, null, nan, undefined, unknown, unspecified, missing value, not available, skip,"
    "skipped, pass, nope, nah, no entry, no text"
)
_OTHER_LANGUAGES = _any(
    "kein kommentar, keine angabe, keine angaben, keine ahnung, keine antwort, weiss nicht, k a,"
    "sans commentaire, pas de commentaire, aucun commentaire, rien à ajouter, rien à signaler,"
    "ras, aucune idée, sans avis, sans objet, je ne sais pas, sin comentarios, nada que añadir,"
    "no aplica, no sé, ni idea, ns nc, nessun commento, non lo so, sem comentários, não sei,"
    "não se aplica, geen commentaar, geen mening, geen idee, n v t, nvt, без комментариев,"
    "не знаю, нет ответа, yorum yok, fikrim yok, لا تعليق"
)
_PURPOSE = f"(?:to (?:{_TELL}|make |give |offer )|{_GIVEN}|comes to mind |springs to mind )"
_DECLINING = "|".join(
    [
        f"(?:no |{_NOT}(?:really )?have ){_MORE}*{_REMARK}{_PURPOSE}?",
        f"(?:nothing |none |not much |no more |{_NOT}(?:really )?have (?:anything |much ))"
        f"{_MORE}*(?:{_PURPOSE}|of note )?",
        f"{_NOT}(?:really |quite |too )?"
        + _any(
            "applicable, aplicable, got a clue, relevant, apply, sure, certain, know,"
            "know what to say, really, sure what to say, care, remember, recall, say,"
            "tell, answer, respond, a clue"
        ),
        f"not (?:{_GIVEN}|that i can think of |that i know of |at this time |at the moment )",
        f"{_NOT}think of (?:anything |any |one |much ){_MORE}*{_REMARK}?{_PURPOSE}?",
        f"(?:{_DECLINES}|{_NOT}(?:want |wish ))(?:to )?{_ANSWER}",
        _ON_ITS_OWN,
        _OTHER_LANGUAGES,
    ]
)
_GRAMMAR = f"{_PLACEHOLDER}|(?:no |nope )?(?:{_ASIDE}*(?:{_DECLINING})){{1,3}}{_ASIDE}*"
_WORD = re.compile(r"[^\W_]+")


def non_answer_rows(tokens: Tokens, counted: Array) -> Array:
    """The rows that are non-answers, but for one that is a single phrase that counts: a label's."""
    words = tokens.words
    rows = np.empty(len(words.rows), np.int64)
    rows = rows[: _list_candidates(_vocabulary(), tokens, counted, rows)]
    starts, ends = words.starts[words.rows[rows]], words.ends[words.rows[rows + 1] - 1]
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    found: Array = rows[[_is_non_answer(words.buffer[a:b].tobytes()) for a, b in spans]]
    return found


@lru_cache(maxsize=4096)
def _is_non_answer(text: bytes) -> bool:
    words = _WORD.findall(text.decode("utf-8", "replace").casefold())
    return bool(re.fullmatch(_GRAMMAR, " ".join(words) + " "))


@cache
def _vocabulary() -> Array:
    words = split_texts([" ".join(set(_WORD.findall(_GRAMMAR)))])
    return table_of(words.hashes[: words.rows[-1]], np.arange(words.rows[-1]))


@no_refcount
def _list_candidates(vocabulary: Array, tokens: Tokens, counted: Array, rows: Array) -> int:
    offsets, hashes, concepts, count = tokens.words.rows, tokens.words.hashes, tokens.concepts, 0
    for row in range(len(offsets) - 1):
        first, end = offsets[row], offsets[row + 1]
        if not 0 < end - first <= _MAX_WORDS:
            continue
        word, is_phrase = end - 1, end - first > 1 and counted[concepts[first]] > 0
        while word >= first and find(vocabulary, hashes[word]) != MISSING:
            is_phrase &= word == first or concepts[word] == CONTINUATION
            word -= 1
        rows[count] = row
        count += word < first and not is_phrase
    return count
