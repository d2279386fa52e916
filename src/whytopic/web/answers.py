"""What either kind of model says of texts, in the API's shapes."""

from math import isnan

import numpy as np

from whytopic import TopicClassifier, TopicModel
from whytopic.explanation.explanation import Explanation
from whytopic.loading import Estimator
from whytopic.web.schemas import Answer, Place, Reason, Step, Why


def names_of(model: Estimator) -> list[str]:
    if isinstance(model, TopicModel):
        return [topic.name for topic in model.topics_]
    return list(model.classes_)


def answers(model: Estimator, texts: list[str], top: int) -> list[Answer]:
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


def _single(classifier: TopicClassifier, texts: list[str], top: int) -> list[Answer]:
    labels, scores = classifier.rank(texts, top + 1)  # the first is empty where no label applies
    found = []
    for names, chances in zip(labels.tolist(), scores.tolist(), strict=True):
        pairs = zip(names, chances, strict=True)
        places = [Place(label=name, score=chance) for name, chance in pairs if not isnan(chance)]
        found.append(_answer([] if isnan(chances[0]) else places[:1], places[:top]))
    return found


def _several(classifier: TopicClassifier, texts: list[str], top: int) -> list[Answer]:
    names, found = classifier.classes_, []
    for chosen, row in zip(classifier.predict(texts), classifier.predict_proba(texts), strict=True):
        chances = dict(zip(names, row.tolist(), strict=True))
        best = [name for name in names[np.argsort(-row, kind="stable")[:top]] if chances[name]]
        applying, ranking = ([Place(label=n, score=chances[n]) for n in p] for p in (chosen, best))
        found.append(_answer(applying, ranking))
    return found


def _discovered(model: TopicModel, texts: list[str], top: int) -> list[Answer]:
    topics, found = model.topics_, []
    for row in model.transform(texts):
        best = np.argsort(-row, kind="stable")[: top if row.any() else 0]
        places = [Place(label=topics[at].name, score=row[at], topic=topics[at].id) for at in best]
        found.append(_answer(places[:1], places))
    return found


def _answer(applying: list[Place], ranking: list[Place]) -> Answer:
    best = vars(applying[0]) if applying else dict.fromkeys(Place.model_fields)
    return Answer(**best, labels=[place.label for place in applying], ranking=ranking)
