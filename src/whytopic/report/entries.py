"""The texts of a report, with their explanations and map places: as many as there is room for."""

from dataclasses import dataclass, field

from whytopic import analysis, progress
from whytopic.discover.estimator import TopicModel
from whytopic.explanation.explanation import Evidence, Explanation
from whytopic.loading import Estimator
from whytopic.report.census import Census
from whytopic.report.masking import HIDDEN
from whytopic.report.outline import Json, Shown
from whytopic.report.page import as_json

LONGEST_TEXT = 10_000  # characters

_MASKED_BEYOND = 500  # so that the cut does not leave half an address readable
_TERMS = 12
_MAP_PLACE_BYTES = 24


@dataclass
class Entries:
    shown: Shown
    texts: list[Json] = field(default_factory=list)
    reasons: list[Json] = field(default_factory=list)  # shared, since many texts have one word
    _places: dict[tuple[str, str], int] = field(default_factory=dict)

    def fill(self, census: Census, room: int, *, with_texts: bool, with_reasons: bool) -> None:
        """Take the sample's rows until `room` bytes are used up."""
        for row, topics, score, known, _ in census.sample.iter_rows():
            progress.report("Gathering the texts", len(self.texts), len(census.sample))
            entry: Json = {"row": row, "topics": topics, "score": score and round(score, 3)}
            reasons = len(self.reasons)
            if with_texts:
                text = census.texts[row]
                entry["text"] = self.shown(text[: LONGEST_TEXT + _MASKED_BEYOND])[:LONGEST_TEXT]
                entry |= {"cut": True} if len(text) > LONGEST_TEXT else {}
                entry |= {"known": True} if known else {}
                if with_reasons:
                    why = explained(census.model, text, topics, _TERMS)
                    entry["why"] = self._why(why, entry["text"])
            room -= len(as_json([entry, self.reasons[reasons:]]).encode()) + _MAP_PLACE_BYTES
            if room < 0:
                del self.reasons[reasons:]
                break
            self.texts.append(entry)
        self.texts.sort(key=lambda entry: entry["row"])

    def place(self, census: Census, topics: TopicModel) -> None:
        progress.report("Drawing the map")
        texts = [census.texts[entry["row"]] for entry in self.texts]
        with progress.listening(lambda *_: None):
            places = analysis.text_map(topics, texts, limit=len(texts))
        for at, x, y in places.select("row", "x", "y").iter_rows():
            self.texts[at]["place"] = round(x, 4), round(y, 4)

    def _why(self, why: Explanation, visible: str) -> Json:
        evidence = []
        for item in why.strongest(None):
            spans = [(start, end) for start, end in item.spans if end <= len(visible)]
            # A term must not give away what the mask or the cut hides.
            if spans and not any(HIDDEN in visible[start:end] for start, end in spans):
                evidence.append([self._reason(item, why), float(f"{item.contribution:.3g}"), spans])
        figures = {"score": float(f"{why.score:.4g}"), "evidence": evidence}
        return figures | ({"note": self.shown(why.note)} if why.note else {})

    def _reason(self, item: Evidence, why: Explanation) -> int:
        sentence = self.shown(item.sentence(why.subject))
        place = self._places.setdefault((item.link, sentence), len(self.reasons))
        if place == len(self.reasons):
            path = [[edge.origin, edge.phrase, edge.destination] for edge in item.path]
            term = self.shown(item.term)
            self.reasons.append(
                {"term": term, "link": item.link, "sentence": sentence, "path": path}
            )
        return place


def explained(
    model: Estimator, text: str, topics: list[int], terms: int | None = None
) -> Explanation:
    """Why a text has the first of its topics, which may be a user's own answer."""
    if isinstance(model, TopicModel) or not topics:
        return model.explain(text, terms=terms)
    return model.explain(text, model.classes_[topics[0]], terms=terms)
