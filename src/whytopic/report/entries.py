"""The texts that a report lists, with their explanations and their places on the map."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from whytopic import analysis, progress
from whytopic.discover.estimator import TopicModel
from whytopic.explanation.evidence import Evidence
from whytopic.explanation.explanation import Explanation
from whytopic.loading import Estimator
from whytopic.report.masking import HIDDEN
from whytopic.report.outline import Json, as_json
from whytopic.report.predictions import Predictions
from whytopic.report.privacy import Redactor

LONGEST_TEXT = 10_000  # characters

_MASKED_BEYOND = 500  # so that the cut does not leave half an address readable
_TERMS = 12
_COORDINATE_BYTES = 24
_LONGEST_ID = 80
# The mask would take these for phone numbers: "10002345", "TKT-2026-000123".
_SERIAL_NUMBER = re.compile(r"#?[1-9]\d{6,8}|[A-Z][A-Z_]*-?(?:\d{4}-)?\d{1,9}|[\da-f-]{32,36}")


def shown_part(text: str) -> str:
    return text[: LONGEST_TEXT + _MASKED_BEYOND]


@dataclass
class Entries:
    """An entry has the `score` and `why` of a text's first topic, and those of its `others`."""

    predictions: Predictions
    names: dict[int, str]  # of the topics, as they are shown
    shown: Redactor
    texts: list[Json] = field(default_factory=list)
    reasons: list[Json] = field(default_factory=list)  # shared, since many texts have one word
    _indices: dict[tuple[str, str], int] = field(default_factory=dict)

    def fill(self, visible: list[str] | None, room: int, *, with_reasons: bool) -> None:
        """Take the sample's rows, and their `visible` texts, until `room` bytes are used up."""
        model, sample = self.predictions.model, self.predictions.sample
        for at, row in enumerate(sample.iter_rows(named=True)):
            progress.report("Gathering the texts", at, len(sample))
            decisions: list[Json] = [{"score": score} for score in row["scores"] or [None]]
            entry, reasons = {"row": row["row"], "topics": row["topics"]}, len(self.reasons)
            if visible:
                text = self.predictions.texts[row["row"]]
                entry |= self._text(row, text, visible[at])
                for rank, decision in enumerate(decisions if with_reasons else ()):
                    topics = row["topics"][rank:]
                    why = explained(model, text, topics, _TERMS)
                    decision["why"] = self._why(why, topics, entry["text"])
            entry |= decisions[0] | ({"others": decisions[1:]} if decisions[1:] else {})
            room -= len(as_json([entry, self.reasons[reasons:]]).encode()) + _COORDINATE_BYTES
            if room < 0:
                del self.reasons[reasons:]
                break
            self.texts.append(entry)
        self.texts.sort(key=lambda entry: entry["row"])

    def add_coordinates(self, topics: TopicModel) -> None:
        progress.report("Drawing the map")
        texts = [self.predictions.texts[entry["row"]] for entry in self.texts]
        with progress.listening(lambda *_: None):
            coordinates = analysis.text_map(topics, texts, limit=len(texts))
        for at, x, y in coordinates.select("row", "x", "y").iter_rows():
            self.texts[at]["place"] = round(x, 4), round(y, 4)

    @cached_property
    def _ids(self) -> dict[int, str]:
        """The ids that may be shown, by row."""
        if "id" not in (sample := self.predictions.sample).columns:
            return {}
        ids = sample["id"].fill_null("").str.strip_chars().to_list()
        return {
            row: id_[:_LONGEST_ID]
            for row, id_, shown in zip(sample["row"], ids, self.shown.texts(ids), strict=True)
            if shown == id_ or _SERIAL_NUMBER.fullmatch(id_)
        }

    @cached_property
    def _file_rows(self) -> Sequence[int]:
        return self.predictions.file_rows() if self.predictions.file_rows else ()

    def _text(self, row: Json, text: str, visible: str) -> Json:
        marks = {
            "cut": len(text) > LONGEST_TEXT,
            "known": row["known"],
            "id": self._ids.get(row["row"]),
        }
        if not marks["id"] and self._file_rows:
            marks["fileRow"] = self._file_rows[row["row"]]
        return {"text": visible[:LONGEST_TEXT]} | {name: v for name, v in marks.items() if v}

    def _why(self, why: Explanation, topics: list[int], visible: str) -> Json:
        evidence, label = [], self.names[topics[0]] if topics else why.subject
        for item in why.strongest(None):
            spans = [(start, end) for start, end in item.spans if end <= len(visible)]
            # A term must not give away what the mask or the cut hides.
            spans = [(start, end) for start, end in spans if HIDDEN not in visible[start:end]]
            if spans and spans[0] == item.spans[0] and not item.minor:
                amount = float(f"{item.contribution:.3g}")
                evidence.append([self._reason(item, label), amount, spans])
        figures = {"score": float(f"{why.score:.4g}"), "evidence": evidence}
        return figures | ({"note": why.note} if why.note else {})

    def _reason(self, item: Evidence, label: str) -> int:
        sentence = item.sentence(label)
        index = self._indices.setdefault((item.link, sentence), len(self.reasons))
        if index == len(self.reasons):
            path = [[edge.origin, edge.phrase, edge.destination] for edge in item.path]
            self.reasons.append(
                {"term": item.term, "link": item.link, "sentence": sentence, "path": path}
            )
        return index


def explained(
    model: Estimator, text: str, topics: list[int], terms: int | None = None
) -> Explanation:
    """Why a text has the first of some topics, which may be a user's own answer."""
    return model.explain(text, model.topic_names[topics[0]] if topics else None, terms=terms)
