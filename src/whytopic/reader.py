"""`TextReader`: the settings by which an estimator reads texts."""

import warnings
from collections.abc import Iterable, Iterator

from whytopic.errors import InputError, WhytopicWarning
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.text.corpus import Texts, as_list, as_texts
from whytopic.text.languages import unread_message
from whytopic.text.tokenizer import Tokenizer


class TextReader:
    """The base of everything that reads texts through a knowledge pack."""

    knowledge: KnowledgeLike
    ignore: Iterable[str]
    email: bool

    def _ignored(self) -> tuple[str, ...]:
        given = () if self.ignore is None else self.ignore
        words = [given] if isinstance(given, str) else as_list(given, "words")
        if isinstance(self.ignore, Iterator) or not all(isinstance(word, str) for word in words):
            raise InputError("`ignore` takes words and phrases, as a list of strings.")
        return tuple(sorted(set(words)))

    def _tokenizer(self, knowledge: Knowledge) -> Tokenizer:
        return Tokenizer(knowledge.lexicon.ignoring(self._ignored()), self.email)

    @staticmethod
    def _texts(texts: Texts, tokenizer: Tokenizer, *, fitting: bool = True) -> list[str]:
        """The texts as strings. Those in another language warn, or if most are, stop a fit."""
        strings = as_texts(texts)
        unread = tokenizer.unread(strings)
        if message := unread_message(unread, tokenizer.lexicon.languages):
            if fitting and 2 * unread.total() > sum(bool(text.strip()) for text in strings):
                raise InputError(message)
            warnings.warn(message, WhytopicWarning, stacklevel=3)
        return strings


def one_text(text: object) -> str:
    if isinstance(text, Iterable) and not isinstance(text, str | bytes):
        raise InputError("`explain` takes one text. Call it once for each.")
    return as_texts([text])[0]
