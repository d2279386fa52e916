"""WebVTT and SubRip transcripts: a row for each cue, with its time and speaker."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, pairwise

from whytopic.errors import InputError
from whytopic.io.files import reporting_damage
from whytopic.io.readers.records import Record

TRANSCRIPT_START = re.compile(r"\s*(?:WEBVTT\b|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)")
# "Ana Lopez: " or "[Ana Lopez] " or a telephone number, where there is no voice tag.
_SPEAKER = re.compile(
    r"(?:>>|-)? ?(?:([^\W\d][^:!?]{0,40}|\+?\d[\d*]{6,}): |\[([^]]{1,40})\]:? |<v ([^>]+)>)"
)


def cues(text: str, name: str) -> Iterator[Record]:
    import webvtt

    text = re.sub(r"\n\n\s+", "\n\n", text)  # Netflix pads between blocks
    with reporting_damage(name, "a well-formed transcript"):
        found = webvtt.from_string(text, format="vtt" if text[:6] == "WEBVTT" else "srt")
    if issues := [x for x in found.parse_issues if not x.message.startswith("Cue without text")]:
        raise InputError(f"{name} has a block that is no cue ({issues[0]}).")
    captions, lines = found.captions, [caption.text.split("\n") for caption in found.captions]
    if "><c>" in text:  # YouTube's captions roll: each shows the line before it again
        lines = [own[own[0] in above :] for above, own in pairwise([[], *lines])]
        captions, lines = [*compress(captions, map(_joined, lines))], [*filter(_joined, lines)]
    texts = list(map(_joined, lines))
    tags = [_SPEAKER.match(text) for text in texts]
    names = [tag and "".join(tag.groups("")) for tag in tags]
    # "One thing: " looks the same, so names count only if most cues have one, or one recurs.
    uses = Counter(filter(None, names))
    are_speakers = 2 * uses.total() > len(texts) or (any(names[:1]) and uses.total() > len(uses))
    speaker = None
    for caption, said, tag, named in zip(captions, texts, tags, names, strict=True):
        if tag and are_speakers and not caption.voice:
            speaker, said = named, said[tag.end() :].removesuffix("</v>")
        row = {"start": caption.start, "end": caption.end, "speaker": caption.voice or speaker}
        yield {**row, "text": said or None}


def _joined(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split())
