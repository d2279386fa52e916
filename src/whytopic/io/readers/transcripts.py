"""WebVTT and SubRip transcripts: a row for each cue, with its time and speaker."""

import re
from collections import Counter
from collections.abc import Iterator

from whytopic.errors import InputError
from whytopic.io.files import reporting_damage
from whytopic.io.readers.records import Record

TRANSCRIPT_START = re.compile(r"\s*(?:WEBVTT\b|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)")
# "Ana Lopez: " or "[Ana Lopez] ", where there is no voice tag.
_SPEAKER = re.compile(r"(?:>>|-)? ?(?:([^\W\d][^:!?]{0,40}): |\[([^]]{1,40})\]:? |<v ([^>]+)>)")


def cues(text: str, name: str) -> Iterator[Record]:
    import webvtt

    with reporting_damage(name, "a well-formed transcript"):
        found = webvtt.from_string(text, format="vtt" if text[:6] == "WEBVTT" else "srt")
    if found.parse_issues:
        raise InputError(f"{name} has a block that is no cue ({found.parse_issues[0]}).")
    texts = [" ".join(caption.text.split()) for caption in found.captions]
    tags = [_SPEAKER.match(text) for text in texts]
    names = [tag and "".join(tag.groups("")) for tag in tags]
    # "One thing: " looks the same, so names count only if most cues have one, or one recurs.
    uses = Counter(filter(None, names))
    are_speakers = 2 * uses.total() > len(texts) or (any(names[:1]) and uses.total() > len(uses))
    speaker = None
    for caption, said, tag, named in zip(found.captions, texts, tags, names, strict=True):
        if tag and are_speakers and not caption.voice:
            speaker, said = named, said[tag.end() :].removesuffix("</v>")
        row = {"start": caption.start, "end": caption.end, "speaker": caption.voice or speaker}
        yield {**row, "text": said or None}
