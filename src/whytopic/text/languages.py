"""The languages that can be identified, and the message for texts that a pack cannot read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whytopic.errors import Command, Message, Option


class LanguageInfo(NamedTuple):
    code: str  # as wordfreq has it
    name: str
    script: str


# The Unicode blocks of each script but Latin.
SCRIPTS = {
    "Greek": [(0x0370, 0x0400), (0x1F00, 0x2000)],
    "Cyrillic": [(0x0400, 0x0530)],
    "Hebrew": [(0x0590, 0x0600)],
    "Arabic": [(0x0600, 0x0780), (0xFB50, 0xFE00), (0xFE70, 0xFF00)],
    "Devanagari": [(0x0900, 0x0980)],
    "Bengali": [(0x0980, 0x0A00)],
    "Tamil": [(0x0B80, 0x0C00)],
    "Thai": [(0x0E00, 0x0E80)],
    "Hangul": [(0x1100, 0x1200), (0x3130, 0x3190), (0xAC00, 0xD7B0)],
    "Kana": [(0x3040, 0x3100), (0xFF60, 0xFFA0)],
    "Han": [(0x3400, 0xA000), (0xF900, 0xFB00)],
    "Other": [(0x0530, 0x0590), (0x0780, 0x1D00)],  # but for the blocks above
}
_BY_SCRIPT = {
    "Latin": "en English, ca Catalan, cs Czech, da Danish, de German, es Spanish, fi Finnish,"
    "fil Filipino, fr French, hu Hungarian, id Indonesian, is Icelandic, it Italian, lt Lithuanian,"
    "lv Latvian, ms Malay, nb Norwegian, nl Dutch, pl Polish, pt Portuguese, ro Romanian,"
    "sh Serbo-Croatian, sk Slovak, sl Slovenian, sv Swedish, tr Turkish, vi Vietnamese",
    "Cyrillic": "ru Russian, bg Bulgarian, mk Macedonian, uk Ukrainian",
    "Arabic": "ar Arabic, fa Persian, ur Urdu",
    "Greek": "el Greek",
    "Hebrew": "he Hebrew",
    "Devanagari": "hi Hindi",
    "Bengali": "bn Bengali",
    "Tamil": "ta Tamil",
    "Thai": "th Thai",
    "Hangul": "ko Korean",
    "Kana": "ja Japanese",
    "Han": "zh Chinese",
    "Other": "und an unidentified language",
}
# A language's id is its index. After a change, rebuild `language_words.npy`.
LANGUAGES = tuple(
    LanguageInfo(code, name, script)
    for script, listing in _BY_SCRIPT.items()
    for code, name in (item.split(maxsplit=1) for item in listing.split(","))
)
LANGUAGE_IDS = {language.code: index for index, language in enumerate(LANGUAGES)}
UNSPACED = ("ja", "zh")
# Those that both wordfreq and the multilingual encoder have.
INSTALLABLE = tuple(sorted(LANGUAGE_IDS.keys() - {"bn", "fil", "is", "ta", "th", "und"}))

UNREAD = "in a language that the pack cannot read"
_CODE_OF_REASON: dict[str | None, str] = {
    f"in {language.name}": language.code for language in LANGUAGES
}
_MIN_SHARE_TO_INSTALL = 0.03  # of the unread texts; rarer languages are mostly misidentified ones


def skip_reason(language: int) -> str:
    return f"in {LANGUAGES[language].name}"


def unread_counts(reasons: Mapping[str | None, int]) -> Counter[str | None]:
    """Those of some counted skip reasons that are languages."""
    return Counter({why: count for why, count in reasons.items() if why in _CODE_OF_REASON})


def unread_message(reasons: Mapping[str | None, int], read: Sequence[str]) -> str | None:
    """How many texts are in which other languages, and the command that would read them."""
    counts = unread_counts(reasons)
    if not (total := sum(counts.values())):
        return None
    listed = ", ".join(f"{count:,} {why}" for why, count in counts.most_common())
    message = f"{total:,} {'text is' if total == 1 else 'texts are'} {UNREAD}: {listed}."
    wanted = {
        _CODE_OF_REASON[why] for why in counts if counts[why] >= _MIN_SHARE_TO_INSTALL * total
    }.intersection(INSTALLABLE)
    if not wanted:
        return f"{message} No pack can read that, so translate them first."
    codes = sorted(wanted.union(read) - {"en"})
    replace = " --replace" if len(read) > 1 else ""
    names = ", ".join(language.name for language in LANGUAGES if language.code in codes)
    install = Command(
        f"whytopic knowledge install multilingual --language {','.join(codes)}{replace}",
        f"install a multilingual pack for {names}",
    )
    use = Option("knowledge", "multilingual")
    return Message(f"{message} To read them, ", install, ", then use ", use, ".")
