"""The texts that a report lists, with their explanations and their places on the map."""

import math
import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl
from scipy.spatial.distance import cdist

from whytopic import progress
from whytopic.analysis.layout import map_of
from whytopic.discover.topic_set import TopicSet
from whytopic.explanation.evidence import Evidence
from whytopic.explanation.explainer import Brief, falls_short
from whytopic.explanation.terms import Spans
from whytopic.report.gathered import Gathered
from whytopic.report.masking import HIDDEN
from whytopic.report.outline import Json, as_json
from whytopic.report.privacy import Redactor
from whytopic.report.sentiment import scored_part
from whytopic.results.known import MODEL, USER

LONGEST_TEXT = 10_000  # characters

_MASKED_BEYOND = 500  # so that the cut does not leave half an address readable
_LONGEST_EXTRACT = 4_000
_TERMS = 12
_COORDINATE_BYTES = 24
_POINTS_FOR_A_NAME = 150
_LONGEST_ID = 80
# The mask would take these for phone numbers: "10002345", "TKT-2026-000123". A number that counts
# up starts with a 1 or with zeros, and a phone number of that length does not.
_SERIAL_NUMBER = re.compile(
    r"(?:#|[A-Z][A-Z_]*-?)?(?:1\d{6,7}|000\d{4,6})|[A-Z][A-Z_]*-?(?:19|20)\d\d-\d{1,6}|[\da-f-]{32,36}"
)


def shown_part(text: str) -> str:
    return text[: LONGEST_TEXT + _MASKED_BEYOND]


@dataclass
class Entries:
    """An entry has the `score` and `why` of a text's first topic, and those of its `others`."""

    gathered: Gathered
    names: dict[int, str]  # of the topics, as they are shown
    shown: Redactor
    texts: list[Json] = field(default_factory=list)
    reasons: list[Json] = field(default_factory=list)  # shared, since many texts have one word
    _indices: dict[int, int] = field(default_factory=dict)  # of the reasons, by their identity

    def fill(self, visible: list[str] | None, room: int, *, with_reasons: bool) -> None:
        """Take the sample's rows, and their `visible` texts, until `room` bytes are used up."""
        rows = self._rows()
        if visible:
            rows = rows[: bisect(list(accumulate(map(len, visible))), room)]
        found = self._briefs(rows) if visible and with_reasons else []
        explained = iter(found)
        for at, row in enumerate(rows):
            progress.report("Gathering the texts", at, len(rows))
            decisions: list[Json] = [{"score": score} for score in row["scores"] or [None]]
            entry, reasons = {"row": row["row"], "topics": row["topics"]}, len(self.reasons)
            if visible:
                text = self.gathered.texts[row["row"]]
                entry |= self._text(row, text, visible[at])
                for decision, brief in zip(decisions, explained, strict=False):
                    decision["why"] = self._why(brief, text, entry)
            entry |= decisions[0] | ({"others": decisions[1:]} if decisions[1:] else {})
            room -= len(as_json([entry, self.reasons[reasons:]]).encode()) + _COORDINATE_BYTES
            if room < 0:
                del self.reasons[reasons:]
                break
            self.texts.append(entry)
        self.texts.sort(key=lambda entry: entry["row"])

    def add_coordinates(self, topics: TopicSet) -> None:
        progress.report("Drawing the map")
        texts = [self.gathered.texts[entry["row"]] for entry in self.texts]
        with progress.listening(lambda *_: None):
            coordinates = map_of(topics, self.gathered.model._own_knowledge(), texts, len(texts))
        for at, x, y in coordinates.select("row", "x", "y").iter_rows():
            self.texts[at]["place"] = round(x, 4), round(y, 4)

    def place_of(self, topic: int) -> Json:
        """Where the map names a topic: at that of its points which has the most around it."""
        own = [text["place"] for text in self.texts if "place" in text and topic in text["topics"]]
        if not own:
            return {}
        some = own[:: math.ceil(len(own) / _POINTS_FOR_A_NAME)]
        distances = cdist(some, some, "sqeuclidean")
        crowding = (1 / (distances + np.quantile(distances, 0.25) + 1e-9)).sum(axis=1)
        return {"place": some[int(crowding.argmax())]}

    def _rows(self) -> list[Json]:
        """The sample's results, a text at a time."""
        sample = self.gathered.sample
        lines = sample.by_text.select(
            "skipped", by="decided_by", known=pl.col("decided_by") == USER
        )
        return lines.with_columns(
            row=pl.Series(list(self.gathered.texts)),
            topics=sample.lists("topic"),
            scores=sample.lists("score").list.eval(pl.element().round(3)),
        ).rows(named=True)

    @cached_property
    def _ids(self) -> dict[int, str]:
        """The ids that may be shown, by row."""
        rows, ids = self.gathered.ids, [(id_ or "").strip() for id_ in self.gathered.ids.values()]
        return {
            row: id_[:_LONGEST_ID]
            for row, id_, shown in zip(rows, ids, self.shown.texts(ids), strict=True)
            if shown == id_ or _SERIAL_NUMBER.fullmatch(id_)
        }

    @cached_property
    def _file_rows(self) -> Sequence[int]:
        return self.gathered.file_rows() if self.gathered.file_rows else ()

    def _text(self, row: Json, text: str, visible: str) -> Json:
        marks = {
            "cut": len(text) > LONGEST_TEXT,
            "known": row["known"],
            **({} if row["by"] in (MODEL, USER) else {"by": row["by"]}),
            "skipped": row["skipped"],
            "id": self._ids.get(row["row"]),
        }
        if not marks["id"] and self._file_rows:
            marks["fileRow"] = self._file_rows[row["row"]]
        return {"text": visible[:LONGEST_TEXT]} | {name: v for name, v in marks.items() if v}

    def _briefs(self, rows: list[Json]) -> list[Brief]:
        """One for each topic of each row, and for the nearest topic of a row with none."""
        progress.report("Explaining the texts")
        model = self.gathered.model
        said = scored_part(self.gathered)
        pairs = [(said(row["row"], id_), id_) for row in rows for id_ in row["topics"] or [-1]]
        indices = {id_: index for index, id_ in enumerate(self.gathered.results.codebook.names)}
        topics = np.array([indices.get(id_, -1) for _, id_ in pairs], int)
        return model.explainer.briefs([text for text, _ in pairs], topics, _TERMS)

    @cached_property
    def _labels(self) -> dict[int, str]:
        """The topics' names as they are shown, by index."""
        return dict(enumerate(map(self.names.__getitem__, self.gathered.results.codebook.names)))

    def _why(self, brief: Brief, text: str, entry: Json) -> Json:
        why: Json = {"score": float(f"{brief.score:.4g}"), "evidence": []}
        label, visible, found = self._labels.get(brief.topic), entry["text"], brief.evidence
        if brief.passages and brief.passages[-1].end > LONGEST_TEXT:
            visible, found = self._extract(brief, text)
            why |= {"text": visible, "isExtract": True}
        elif brief.passages:
            why["passages"] = brief.passages
        is_whole = len(visible) == len(text) and HIDDEN not in visible
        for reason, amount, spans in found:
            shown = spans if is_whole else [span for span in spans if _is_shown(span, visible)]
            # A reason may quote the first mention, which must not give away what is hidden.
            if shown and shown[0] == spans[0]:
                index = self._reason(reason, label or "none of the labels")
                why["evidence"].append([index, float(f"{amount:.3g}"), shown])
        notes = [brief.note] if brief.note else []
        if label and not entry["topics"]:
            why["nearest"], notes = label, [falls_short(label), *notes]
        return why | ({"note": " ".join(notes)} if notes else {})

    def _extract(self, brief: Brief, text: str) -> tuple[str, list[tuple[Evidence, float, Spans]]]:
        """The passages that a long text's score comes from, and the evidence within them."""
        extract, shifts = "", []
        for start, end in brief.passages:
            if len(extract) < _LONGEST_EXTRACT:
                margin = min(start, _MASKED_BEYOND)
                shown = self.shown.text(text[start - margin : end + _MASKED_BEYOND])
                extract += "\n\n" * bool(extract) + "… " * bool(start)
                shifts.append((start, end, len(extract) - start))
                extract += shown[margin:][: end - start]

        def moved(spans: Spans) -> Spans:
            return [(a + by, b + by) for a, b in spans for at, to, by in shifts if at <= a < to]

        return extract, [(reason, amount, moved(spans)) for reason, amount, spans in brief.evidence]

    def _reason(self, reason: Evidence, label: str) -> int:
        index = self._indices.setdefault(id(reason), len(self.reasons))
        if index == len(self.reasons):
            path = [[edge.origin, edge.phrase, edge.destination] for edge in reason.path]
            said = {"term": reason.term, "link": reason.link, "sentence": reason.sentence(label)}
            closest = {"closest": vars(reason.closest)} if reason.closest else {}
            self.reasons.append(said | {"path": path} | closest)
        return index


def _is_shown(span: tuple[int, int], visible: str) -> bool:
    return span[1] <= len(visible) and HIDDEN not in visible[span[0] : span[1]]
