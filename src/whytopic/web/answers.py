"""Conversion of predictions and explanations to the API's response schemas."""

from math import isnan

import numpy as np

from whytopic import TopicClassifier, TopicModel
from whytopic.explanation.explanation import Explanation
from whytopic.loading import Estimator
from whytopic.web.schemas import RankedLabel, Reason, Step, TextResult, Why


def names_of(model: Estimator) -> list[str]:
    if isinstance(model, TopicModel):
        return [topic.name for topic in model.topics_]
    return list(model.classes_)


def answers(model: Estimator, texts: list[str], top: int) -> list[TextResult]:
    if isinstance(model, TopicModel):
        return _discovered(model, texts, top)
    return (_several if model.multi_label else _single)(model, texts, top)


def as_why(why: Explanation) -> Why:
    evidence = [
        Reason(
            term=item.term,
            spans=item.spans,
            contribution=item.contribution,
            link=item.link,
            path=[Step.model_validate(edge) for edge in item.path],
            sentence=item.sentence(why.subject),
        )
        for item in why.evidence
    ]
    return Why.model_validate(vars(why) | {"evidence": evidence})


def _single(classifier: TopicClassifier, texts: list[str], top: int) -> list[TextResult]:
    labels, scores = classifier.rank(texts, top + 1)  # the first is empty where no label applies
    found = []
    for names, probas in zip(labels.tolist(), scores.tolist(), strict=True):
        pairs = zip(names, probas, strict=True)
        ranking = [
            RankedLabel(label=name, score=proba) for name, proba in pairs if not isnan(proba)
        ]
        found.append(_answer([] if isnan(probas[0]) else ranking[:1], ranking[:top]))
    return found


def _several(classifier: TopicClassifier, texts: list[str], top: int) -> list[TextResult]:
    names, found = classifier.classes_, []
    for chosen, row in zip(classifier.predict(texts), classifier.predict_proba(texts), strict=True):
        probas = dict(zip(names, row.tolist(), strict=True))
        best = [name for name in names[np.argsort(-row, kind="stable")[:top]] if probas[name]]
        applying, ranking = (
            [RankedLabel(label=n, score=probas[n]) for n in p] for p in (chosen, best)
        )
        found.append(_answer(applying, ranking))
    return found


def _discovered(model: TopicModel, texts: list[str], top: int) -> list[TextResult]:
    topics, found = model.topics_, []
    for row in model.transform(texts):
        best = np.argsort(-row, kind="stable")[: top if row.any() else 0]
        ranking = [
            RankedLabel(label=topics[at].name, score=row[at], topic=topics[at].id) for at in best
        ]
        found.append(_answer(ranking[:1], ranking))
    return found


def _answer(applying: list[RankedLabel], ranking: list[RankedLabel]) -> TextResult:
    best = vars(applying[0]) if applying else dict.fromkeys(RankedLabel.model_fields)
    return TextResult(**best, labels=[entry.label for entry in applying], ranking=ranking)
