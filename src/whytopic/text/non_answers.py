"""Non-answers: texts that only decline to answer, like "No comment" and "Nothing to add".

A grammar must match the whole text, so "no response from you" and "I can't add a comment" are
answers. So is a text that tells of another's silence: "I got no response", "It does not respond".
A compiled filter first finds the few texts that have only the grammar's words.
"""

import re
from functools import cache, lru_cache

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import interpreted_if_small, no_refcount
from whytopic.text.hashing import MISSING, find, table_of
from whytopic.text.matching import CONTINUATION, Tokens
from whytopic.text.words import split_texts

_MAX_WORDS = 20


def _any(phrases: str) -> str:
    """A pattern for one of these phrases, each of which ends in a space."""
    return f"(?:{'|'.join(phrase.strip() + ' ' for phrase in phrases.split(','))})"


# Model-written. Words in the grammar are spelt out in full, since the filter is made from them.
_POLITE = _any(
    "sorry, i m sorry, thanks, thank you, really, honestly, just, sure, to be honest, tbh, offhand,"
    "i m afraid, for me, to me, no, nope"
)
_ME = (
    _any("i, i m, im, i am, i d, i would, i ve, i ve got, i have, i have got, have, am, would, we")
    + _any("really, honestly, just")
    + "?"
)
_RESPONDENT = _any("respondent, the respondent, participant, the participant, interviewee")
_IT = _any("it, it s, its, it is, this, this is, that, that s, that is, is")
_QUESTION = f"(?:to |for |on )?{_any('question, the question, this question')}"
_NOW = _any(
    "here, now, right now, for now, at present, at this time, at the moment, at this moment,"
    "at this point, at this stage, on this, in particular"
)
_SCOPE = (
    f"(?:{_NOW}|{_QUESTION}|"
    + _any(
        "at all, whatsoever, yet, as yet, so far, currently, today, to us, in my case, on that,"
        "about this, about that, either way, that i can think of, i can think of, that i know of"
    )
    + ")"
)
_DO_NOT = _any("do not, don t, dont, have not, haven t, havent")
_CANNOT = _any("can not, cannot, can t, cant, could not, couldn t, would not, wouldn t")
_DOES_NOT = _any("not, does not, doesn t, doesnt, did not, didn t, didnt")
_DID_NOT = _any("did not, didn t, didnt")
_MORE = _any(
    "any, more, further, other, additional, else, extra, specific, particular, special, much, real,"
    "strong, major, new, relevant, useful, really, final, a, an, the"
)
_OPINION = _any(
    "comment, comments, coment, coments, commment, remark, remarks, idea, ideas, clue, opinion,"
    "opinions, thoughts, preference, suggestion, suggestions, recommendations, questions, reason"
)
# Others give these too, so the lack of one is a complaint unless it stands alone.
_REPLY = _any("answer, response")
_FEEDBACK = _any("feedback, input")
_TELL = _any("add, say, report, note, mention, share, comment, comment on, suggest, contribute")
_GIVEN = _any(
    "given, provided, entered, recorded, submitted, supplied, stated, specified, answered, asked,"
    "disclosed, filled in"
)
_ANSWER = f"(?:to )?{_any('answer, respond, say, comment, disclose, specify, state')}"
_PREFERS = _any(
    "decline, refuse, prefer not, prefers not, preferred not, rather not, choose not, chose not"
)
_ON_ITS_OWN = _any(
    "n a, na, n c, nil, nill, none, nothing, nada, zilch, unsure, undecided, inapplicable, idk, dk,"
    "dunno, tbd, tbc, ditto, see above, as above, same as above, see previous, see previous answer,"
    "see previous comment, that s all, thats all, who knows, no thanks, no thank you, nocomment,"
    "notapplicable"
)
# With "it is" before them, these would be complaints.
_PLACEHOLDER = _any(
    "blank, left blank, unanswered, empty, null, nan, undefined, unknown, unspecified,"
    "missing value, not available, skip, skipped, pass, nope, nah, no entry, no text, no title,"
    "no subject, no abstract, no abstract available, abstract not available, no description,"
    "no description provided, no description available, this message was deleted,"
    "you deleted this message, this comment has been deleted, this comment has been removed,"
    "this post has been deleted, this post has been removed, comment deleted by user,"
    "comment removed by moderator, missed voice call, missed video call, object object,"
    "this post is unavailable, this tweet is unavailable,"
    "there are no comments available for this review, this guest didn t leave a comment,"
    "the user didn t write a review and has left just a rating"
)
_OMITTED = _any("media, image, video, audio, sticker, gif, document, contact card") + "omitted "
_BACKCHANNEL = _any("yeah, right, okay, ok, oh, so, all right, alright, you know, i mean, i see")
_OTHER_LANGUAGES = _any(
    "kein kommentar, keine angabe, keine angaben, keine ahnung, keine antwort, weiss nicht, k a,"
    "sans commentaire, pas de commentaire, aucun commentaire, rien à ajouter, rien à signaler,"
    "ras, aucune idée, sans avis, sans objet, je ne sais pas, sin comentarios, nada que añadir,"
    "no aplica, no sé, ni idea, ns nc, nessun commento, non lo so, sem comentários, não sei,"
    "não se aplica, geen commentaar, geen mening, geen idee, n v t, nvt, без комментариев,"
    "не знаю, нет ответа, yorum yok, fikrim yok, لا تعليق"
)
_PURPOSE = f"(?:to (?:{_TELL}|make |give |offer )|{_GIVEN}|comes to mind |springs to mind )"
_NOTHING = f"(?:nothing |none |not much |no more ){_MORE}*"
_OWN_MIND = "|".join(
    [
        f"(?:no |{_DO_NOT}(?:really )?(?:have |got )){_MORE}*{_OPINION}{_PURPOSE}?",
        f"(?:no |{_DO_NOT}have )(?:any |a )?(?:strong |particular )(?:view |views )",
        f"(?:no |{_DO_NOT}have ){_MORE}*(?:{_FEEDBACK}|{_REPLY})to (?:{_TELL}|give |offer )",
        f"(?:{_NOTHING}|{_DO_NOT}(?:really )?have (?:anything |much ){_MORE}*)"
        f"(?:{_PURPOSE}|of note )?",
        f"(?:not |{_DO_NOT}|{_CANNOT})(?:really |quite |too )?"
        + _any(
            "sure, certain, know, know what to say, sure what to say, really, care, remember,"
            "recall, say, tell, a clue"
        ),
        "not (?:that i can think of |that i know of |at this time |at the moment )",
        f"(?:{_CANNOT}|{_DO_NOT})think of (?:anything |any |one |much )"
        f"{_MORE}*{_OPINION}?{_PURPOSE}?",
        f"(?:{_PREFERS}|{_DO_NOT}(?:want |wish )){_ANSWER}",
        _ON_ITS_OWN,
    ]
)
_CLAUSE = "|".join(
    [
        f"(?:{_ME})?(?:{_OWN_MIND}){_SCOPE}*",
        f"(?:{_ME})?(?:{_CANNOT}|unable to ){_any('comment, answer')}(?:{_NOW}|{_QUESTION})*",
        f"(?:{_ME})?(?:no |{_DO_NOT}have ){_MORE}*{_FEEDBACK}(?:{_NOW}|{_QUESTION})*",
        f"(?:i |we )(?:have no |{_DO_NOT}have ){_MORE}*(?:view |views |answer )"
        f"(?:on this |{_QUESTION})?",
        f"(?:there s |there is ){_NOTHING}(?:{_PURPOSE}|i can think of ){_SCOPE}*",
        f"(?:{_IT}|{_QUESTION}(?:is )?)?(?:n a |{_DOES_NOT}(?:really )?"
        f"(?:applicable |aplicable |apply )"
        f"|(?:hard |difficult |too early |too soon )to say ){_SCOPE}*",
        f"(?:{_QUESTION}(?:is )?)?not relevant (?:to us |in my case )?",
        _OTHER_LANGUAGES,
    ]
)
# As a survey's coder writes it, with nothing that says who failed to reply to whom.
_CODE = "|".join(
    [
        f"no (?:{_REPLY}|{_FEEDBACK}){_GIVEN}?",
        f"(?:{_DID_NOT}(?:want |wish )?|declined |declines |refused |{_PREFERS}){_ANSWER}",
        f"(?:does not |doesn t |{_DID_NOT})know ",
        f"(?:{_QUESTION})?(?:not {_GIVEN}|skipped )",
    ]
)
_GRAMMAR = (
    f"{_PLACEHOLDER}|{_OMITTED}|{_BACKCHANNEL}{{2,}}"
    f"|(?:{_POLITE}*(?:{_CLAUSE})|{_RESPONDENT}?(?:{_CODE})(?:{_QUESTION})?){{1,3}}{_POLITE}*"
)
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


@interpreted_if_small(lambda _, tokens, *rest: len(tokens.concepts))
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
