"""A report's contents as plain data, from which the page, the app and the charts are drawn."""

import warnings
from dataclasses import dataclass, field

from whytopic import __version__, analysis, progress
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError, WhytopicWarning
from whytopic.explanation.explanation import Evidence, Explanation
from whytopic.loading import Estimator
from whytopic.report import outline
from whytopic.report.axes import Axes
from whytopic.report.masking import HIDDEN, masked
from whytopic.report.outline import Json, Redactor, as_json
from whytopic.report.predictions import Predictions

MOST_BYTES = 9_000_000
LONGEST_TEXT = 10_000  # characters

_MASKED_BEYOND = 500  # so that the cut does not leave half an address readable
_TERMS = 12
_COORDINATE_BYTES = 24


@dataclass(frozen=True)
class ReportOptions:
    """What a report shows and hides."""

    title: str
    show_texts: bool = True
    mask: bool = True
    explain: bool = True  # the app asks for each explanation when it is wanted

    @property
    def shown(self) -> Redactor:
        return masked if self.mask else str


def contents(predictions: Predictions, axes: Axes, options: ReportOptions) -> Json:
    if not predictions.total:
        raise InputError("There are no texts to report on.")
    with progress.listening(lambda *_: None):
        topics = analysis.as_topics(predictions.model, list(predictions.texts.values()))
    found = _overview(predictions, topics, axes, options)
    entries, room = Entries(options.shown), MOST_BYTES - len(as_json(found).encode())
    entries.fill(predictions, room, with_texts=options.show_texts, with_reasons=options.explain)
    entries.add_coordinates(predictions, topics)
    return found | {"texts": entries.texts, "reasons": entries.reasons}


def _overview(
    predictions: Predictions, topics: TopicModel, axes: Axes, options: ReportOptions
) -> Json:
    progress.report("Comparing the topics")
    model, members, shown, pack = (
        predictions.model,
        predictions.members(),
        options.shown,
        topics.model.pack,
    )
    found: Json = {
        "title": shown(options.title),
        "noun": model.noun,
        "total": predictions.total,
        "withoutTopic": predictions.without_topic(),
        "hasTexts": options.show_texts,
        "isMasked": options.mask,
        "topics": outline.topic_list(topics, members, shown),
        "tree": outline.tree(model, topics, shown),
        "version": __version__,
        "pack": pack.name,
        "credits": list(map(str, pack.credits)),
    }
    if len(members) and "time" in members.columns:
        column = {"column": shown(axes.time_column or "time")}
        try:
            found["time"] = column | outline.time_chart(topics, members, axes)
        except InputError as error:  # one bad date in a million must not cost the whole run
            warnings.warn(f"There is no time chart. {error}", WhytopicWarning, stacklevel=4)
    if len(members) and "group" in members.columns:
        column = {"column": shown(axes.group_column or "group")}
        found["groups"] = column | outline.group_chart(topics, members, shown)
    return found


@dataclass
class Entries:
    """The texts of a report, with their explanations and map coordinates."""

    shown: Redactor
    texts: list[Json] = field(default_factory=list)
    reasons: list[Json] = field(default_factory=list)  # shared, since many texts have one word
    _indices: dict[tuple[str, str], int] = field(default_factory=dict)

    def fill(
        self, predictions: Predictions, room: int, *, with_texts: bool, with_reasons: bool
    ) -> None:
        """Take the sample's rows until `room` bytes are used up."""
        for row, topics, score, known, _ in predictions.sample.iter_rows():
            progress.report("Gathering the texts", len(self.texts), len(predictions.sample))
            entry: Json = {"row": row, "topics": topics, "score": score and round(score, 3)}
            reasons = len(self.reasons)
            if with_texts:
                text = predictions.texts[row]
                entry["text"] = self.shown(text[: LONGEST_TEXT + _MASKED_BEYOND])[:LONGEST_TEXT]
                entry |= {"cut": True} if len(text) > LONGEST_TEXT else {}
                entry |= {"known": True} if known else {}
                if with_reasons:
                    why = explained(predictions.model, text, topics, _TERMS)
                    entry["why"] = self._why(why, entry["text"])
            room -= len(as_json([entry, self.reasons[reasons:]]).encode()) + _COORDINATE_BYTES
            if room < 0:
                del self.reasons[reasons:]
                break
            self.texts.append(entry)
        self.texts.sort(key=lambda entry: entry["row"])

    def add_coordinates(self, predictions: Predictions, topics: TopicModel) -> None:
        progress.report("Drawing the map")
        texts = [predictions.texts[entry["row"]] for entry in self.texts]
        with progress.listening(lambda *_: None):
            coordinates = analysis.text_map(topics, texts, limit=len(texts))
        for at, x, y in coordinates.select("row", "x", "y").iter_rows():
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
        index = self._indices.setdefault((item.link, sentence), len(self.reasons))
        if index == len(self.reasons):
            path = [[edge.origin, edge.phrase, edge.destination] for edge in item.path]
            term = self.shown(item.term)
            self.reasons.append(
                {"term": term, "link": item.link, "sentence": sentence, "path": path}
            )
        return index


def explained(
    model: Estimator, text: str, topics: list[int], terms: int | None = None
) -> Explanation:
    """Why a text has the first of its topics, which may be a user's own answer."""
    return model.explain(text, model.topic_names[topics[0]] if topics else None, terms=terms)
