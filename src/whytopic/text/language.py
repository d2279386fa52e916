"""Language identification by function words, to warn of texts not in a pack's language."""

import re
from collections import Counter

from whytopic.text.characters import is_word_character

# The commonest function words of each language that the others do not share.
_FUNCTION_WORDS = {
    ("de", "German"): "der die und das ist nicht mit von zu den ein eine auf für sich dem auch ich",
    ("en", "English"): "the and of to that with for was this are have from it not be by my you has",
    ("es", "Spanish"): "el los las y pero su más fue está muy sus también hay ella",
    ("fr", "French"): "le les des et une du dans est pour qui sur pas au avec ce sont été je aux",
    ("it", "Italian"): "il di che della per sono gli nel anche alla più dei è delle",
    ("nl", "Dutch"): "het een van dat niet zijn voor op ook maar naar ik wordt",
    ("pt", "Portuguese"): "os uma não em ao com mais foi dos são você pelo",
    ("ru", "Russian"): "и в не на что с по это как он к из для от но был",
}
_CODE_OF = {word: code for (code, _), words in _FUNCTION_WORDS.items() for word in words.split()}
_NAMES = dict(_FUNCTION_WORDS.keys())
_WORD = re.compile(r"[^\W\d_]+")
_TEXTS, _CHARACTERS = 10, 160  # how much is looked at: this runs before every prediction
_MIN_VOTES = 4


def foreign_language(texts: list[str], language: str) -> str | None:
    """A message, if the texts are mostly in some other language that we can name."""
    sampled = texts[:: len(texts) // _TEXTS + 1]
    sample = " ".join(text[:_CHARACTERS] for text in sampled).lower()
    words = _WORD.findall(sample)
    if not sample.isascii() and _is_unspaced("".join(words)):
        return (
            "These texts are mostly in a script without spaces between words, such as Chinese, "
            "Japanese or Thai, which whytopic cannot read. Translate them first."
        )
    votes = Counter(filter(None, map(_CODE_OF.get, words)))
    if language not in _NAMES or not votes:
        return None
    [(likeliest, count)] = votes.most_common(1)
    if count < max(_MIN_VOTES, 2 * votes[language], len(words) / 12):
        return None
    remedy = (
        "Use the built-in pack."
        if likeliest == "en"
        else f"Run `whytopic knowledge install conceptnet --language {likeliest}`, then use the "
        f"pack conceptnet-{likeliest}."
    )
    return (
        f"These texts seem to be in {_NAMES[likeliest]}, but the pack is for {_NAMES[language]}. "
        + remedy
    )


def _is_unspaced(letters: str) -> bool:
    sampled = letters[::8]
    return 2 * sum(map(is_word_character, sampled)) < len(sampled)
