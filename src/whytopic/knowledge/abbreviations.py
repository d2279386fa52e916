"""Abbreviations that the sources lose, since they fold capitals and drop words with numbers."""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Strings
from whytopic.knowledge.pack import Pack

# Model-written. In capitals, these words stand for other terms.
_ACRONYMS = {
    "it": "information technology",
    "us": "u.s.",
    "who": "world health organization",
    "led": "light-emitting diode",
}
# Model-written. Each code is read as the nearest term that a pack has.
_CODES = {
    "lte": "3g 4g 5g",
    "mfa": "2fa",
    "hdtv": "720p 1080p 1080i",
    "retirement plan": "403b 403-b 457b 457-b",
    "nonprofit": "501c3 501-c",
    "tax form": "w2 w-2 w4 w-4 w9 w-9 1099s 1099-misc 1099-nec 1099-k 1040ez 1040-x p45 p60 p11d",
    "work permit": "h1b h-1b i9 i-9",
    "research": "r&d",
    "stock market index": "s&p",
    "merger": "m&a",
    "income statement": "p&l",
    "telephone company": "at&t",
    "bed and breakfast": "b&b",
    "rhythm and blues": "r&b",
    "emergency room": "a&e",
    "faq": "q&a",
    "input": "i/o",
    "air conditioning": "a/c",
}


def with_abbreviations(pack: Pack) -> Pack:
    """An English pack with the abbreviations whose terms it has. No concept changes its id."""
    lexicon = pack.lexicon
    if pack.info.language != "en" or len(lexicon.acronyms):
        return pack
    pairs = [[lexicon.terms.index(term) for term in pair] for pair in _ACRONYMS.items()]
    codes = {lexicon.terms.index(term): codes.split() for term, codes in _CODES.items()}
    forms = {code: concept for concept in codes if concept >= 0 for code in codes[concept]}
    lexicon = replace(
        lexicon,
        forms=lexicon.forms + Strings.of(forms),
        form_concepts=np.append(lexicon.form_concepts, list(forms.values())),
        acronyms=np.reshape([pair for pair in pairs if min(pair) >= 0], (-1, 2)),
    )
    return replace(pack, lexicon=lexicon)
