"""Conversion of predictions and explanations to the API's response schemas."""

from whytopic.explanation.explanation import Explanation
from whytopic.loading import Estimator
from whytopic.web.schemas import RankedLabel, Reason, Step, TextResult, Why


def answers(model: Estimator, texts: list[str], top: int) -> list[TextResult]:
    names, has_ids, found = model.topic_names, model.noun == "topic", []
    for topics, proba, count in zip(*(x.tolist() for x in model.decide(texts, top)), strict=True):
        ranking = [
            RankedLabel(label=names[topic], score=score, topic=topic if has_ids else None)
            for topic, score in zip(topics, proba, strict=True)
            if topic >= 0
        ]
        best = vars(ranking[0]) if count else dict.fromkeys(RankedLabel.model_fields)
        labels = [entry.label for entry in ranking[:count]]
        found.append(TextResult(**best, labels=labels, ranking=ranking[:top], skipped=None))
    if unread := [row for row, result in enumerate(found) if not result.ranking]:
        reasons = model.skip_reasons([texts[row] for row in unread])
        for row, reason in zip(unread, reasons, strict=True):
            found[row].skipped = reason
    return found


def as_why(why: Explanation) -> Why:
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
    return Why.model_validate(vars(why) | {"evidence": evidence})
