"""Conversion of predictions and explanations to the API's response schemas."""

from whytopic.loading import Estimator
from whytopic.web.schemas import (
    Breakdown,
    LabelledPassage,
    RankedLabel,
    Reason,
    Step,
    TextResult,
    Why,
)

_NO_LABEL = dict.fromkeys(RankedLabel.model_fields)


def answers(model: Estimator, texts: list[str], top: int) -> list[TextResult]:
    results = model._predicted(texts, top).with_answers(model._remembered(texts))
    names, has_ids, ranks = results.codebook.names, model.noun == "topic", results.ranking
    assert ranks is not None

    def ranked(topic: int, score: float) -> RankedLabel:
        return RankedLabel(label=names[topic], score=score, topic=topic if has_ids else None)

    found: list[TextResult] = []
    for line in results.by_topic.iter_rows(named=True):
        row, topic = line["row"], line["topic"]
        if row == len(found):  # a text's first line is its best
            pairs = zip(ranks.topics[row, :top].tolist(), ranks.proba[row].tolist(), strict=False)
            best = vars(ranked(topic, line["score"])) if topic >= 0 else _NO_LABEL
            ranking = [ranked(*pair) for pair in pairs if pair[0] >= 0]
            said = {name: line[name] for name in ("skipped", "decided_by")}
            found.append(TextResult(**best, labels=[], ranking=ranking, **said))
        if topic >= 0:
            found[row].labels.append(names[topic])
    return found


def breakdowns(model: Estimator, texts: list[str]) -> list[Breakdown]:
    names, cut = model.topic_names, model.passages(texts)
    pieces = [text[a:b] for text, passages in zip(texts, cut, strict=True) for a, b in passages]
    labels = ([names[topic] for topic in topics] for topics in model.decide(pieces).selected())
    found = []
    for passages, shares in zip(cut, model.shares(texts).tolist(), strict=True):
        largest_first = sorted(zip(names.values(), shares, strict=True), key=lambda item: -item[1])
        found.append(
            Breakdown(
                shares={name: share for name, share in largest_first if share},
                passages=[
                    LabelledPassage(start=a, end=b, labels=next(labels)) for a, b in passages
                ],
            )
        )
    return found


def explained(model: Estimator, text: str, label: str | None, against: str | None) -> Why:
    why = model.explain(text, label, against=against)
    is_long = len(model.passages([text])[0]) > 1
    evidence = [
        Reason(
            term=item.term,
            spans=item.spans,
            contribution=item.contribution,
            link=item.link,
            path=[Step.model_validate(edge) for edge in item.path],
            sentence=item.sentence(why.subject),
            closest=item.closest,
            usage=item.usage,
            about=item.about,
            minor=item.minor,
        )
        for item in why.evidence
    ]
    breakdown = breakdowns(model, [text])[0] if is_long else None
    return Why.model_validate(vars(why) | {"evidence": evidence, "breakdown": breakdown})
