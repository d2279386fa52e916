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


def answers(model: Estimator, texts: list[str], top: int) -> list[TextResult]:
    names, has_ids, found = model.topic_names, model.noun == "topic", []
    decisions = model.decide(texts, top)
    skipped = model._skipped(texts, decisions)
    for row, (topics, proba, count) in enumerate(
        zip(*(x.tolist() for x in decisions), strict=True)
    ):
        ranking = [
            RankedLabel(label=names[topic], score=score, topic=topic if has_ids else None)
            for topic, score in zip(topics, proba, strict=True)
            if topic >= 0
        ]
        best = vars(ranking[0]) if count else dict.fromkeys(RankedLabel.model_fields)
        labels = [entry.label for entry in ranking[:count]]
        found.append(
            TextResult(**best, labels=labels, ranking=ranking[:top], skipped=skipped.get(row))
        )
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
