"""Words that only pass a verdict. Topics of praise or complaints are found without them."""

import re
from collections import Counter
from collections.abc import Sequence

# Model-written. "Dirty" and "slow" are not here, since they say what is wrong.
_WORDS = """
amazing awesome beautiful best better brilliant decent delightful enjoy enjoyable excellent
exceptional fabulous fantastic favorite favourite fine glad good great happy highly ideal impressed
impressive incredible like love lovely nice okay outstanding perfect perfectly pleasant pleased
positive satisfied superb terrific thank thanks wonderful wow
average avoid believe expected experience hesitate imagine impression nightmare opinion recommend
annoying appalling awful bad badly complain complaint criticism disappoint disappointed
disappointing disappointment downside drawback dreadful fault frustrating hate horrible issue lack
lacking mediocre minor negative pathetic poor poorly problem quibble ridiculous rubbish sad sadly
shame sorry terrible trouble unacceptable unfortunately unhappy useless worse worst wrong
absolutely bit definitely especially expect extremely feel little lot need overall pretty quite
rather really slightly somewhat thing think totally want wish
"""
VERDICTS = (*_WORDS.split(), "a bit", "a little", "a lot", "go back", "going back", "come back")

_SUBJECT = re.compile(
    r"\bthis (?!is|was|has|one|time)([a-z]{3,})"
    r"|(?:\b(?:not|never|would|will|definitely)|n['’]t) ([a-z]{3,}) (?:t?here |it |this )?again\b"
)
_SUBJECT_SHARE, _SUBJECT_TEXTS = 0.03, 5  # the least that have it


def subject_words(texts: Sequence[str | None]) -> list[str]:
    """What a corpus passes its verdicts on: "hotel" in "this hotel", "stay" in "never stay again".

    A remark that has only these and verdicts does not say what is wrong.
    """
    found = (set(map("".join, _SUBJECT.findall(text.lower()))) for text in texts if text)
    counts = Counter(word for words in found for word in words)
    least = max(_SUBJECT_SHARE * len(texts), _SUBJECT_TEXTS)
    return sorted(word for word, count in counts.items() if count >= least)
