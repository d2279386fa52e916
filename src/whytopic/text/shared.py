"""Texts that several models read, and that are split into words only once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from whytopic.arrays import Array
from whytopic.text.corpus import PackedTexts
from whytopic.text.identification import identify
from whytopic.text.words import Words, split_texts

Settings = tuple[bool, tuple[str, ...]]  # whether exports are cleaned, and the languages read
USUAL: Settings = True, ("en",)


@dataclass(frozen=True, eq=False)
class SharedTexts(PackedTexts):
    """They keep their chunks, and those keep their words and languages."""

    found: dict[Settings, tuple[Words, Array]] = field(default_factory=dict)
    _chunks: dict[range, "SharedTexts"] = field(default_factory=dict)

    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        if not isinstance(part, PackedTexts):
            return part
        if (rows := range(len(self))[index]) not in self._chunks:
            shift, at = int(self.offsets[rows.start]), slice(rows.start, rows.stop)
            found = {
                settings: (_part(words, at, shift, len(part.buffer)), languages[at])
                for settings, (words, languages) in self.found.items()
            }
            self._chunks[rows] = SharedTexts(part.buffer, part.offsets, found)
        return self._chunks[rows]


def shared(texts: Sequence[str]) -> SharedTexts:
    packed = PackedTexts.of(texts)
    return SharedTexts(packed.buffer, packed.offsets)


def identified_words(texts: Sequence[str], settings: Settings = USUAL) -> tuple[Words, Array]:
    """The texts' words, which the caller may overwrite, and the id of each text's language."""
    found = texts.found if isinstance(texts, SharedTexts) else {}
    if settings not in found:
        words = split_texts(texts, settings[0])
        found[settings] = words, identify(words, settings[1])
    words, languages = found[settings]
    if isinstance(texts, SharedTexts):
        columns = (column[: words.rows[-1] + 1].copy() for column in words[2:])
        words = Words(words.buffer, words.rows.copy(), *columns)
    return words, languages


def _part(words: Words, texts: slice, start: int, size: int) -> Words:
    """The words of some texts, which take up `size` bytes from `start`."""
    rows = words.rows[texts.start : texts.stop + 1]
    hashes, starts, ends = (column[rows[0] : rows[-1] + 1] for column in words[2:])
    buffer = words.buffer[start : start + size]
    return Words(buffer, rows - rows[0], hashes, starts - start, ends - start)
