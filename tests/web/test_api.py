import json

import pytest

from whytopic import TopicClassifier, TopicModel
from whytopic.web import limits
from whytopic.web.models import Models
from whytopic.web.schemas import ClassifierFields

LABELS = ["space", "sport", "politics"]
TEXT = "NASA's probe entered orbit around an asteroid."


def post(client, path, **body):
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def test_one_text_gets_the_librarys_answer(client):
    answer = post(client, "classify", text=TEXT, labels=LABELS, top=2)
    chances = sorted(TopicClassifier(LABELS).predict_proba([TEXT])[0], reverse=True)
    assert (answer["label"], answer["labels"]) == ("space", ["space"])
    assert answer["score"] == pytest.approx(chances[0])
    assert [place["score"] for place in answer["ranking"]] == pytest.approx(chances[:2])


def test_a_batch_keeps_its_rows_in_line(client, news):
    texts = [None, *news.texts, "", "the of"]
    results = post(client, "classify/batch", texts=texts, labels=news.names)["results"]
    assert [row["label"] for row in results] == list(TopicClassifier(news.names).predict(texts))
    nothing = {"label": None, "score": None, "topic": None, "labels": [], "ranking": []}
    assert results[0] == nothing | {"skipped": "blank", "decided_by": "model"}
    assert post(client, "classify/batch", texts=[], labels=LABELS)["results"] == []


def test_a_batch_counts_its_labels_and_its_skipped_texts(client):
    answer = post(client, "classify/batch", texts=[TEXT, "No comment", "", TEXT], labels=LABELS)
    assert (answer["counts"], answer["skipped"]) == ({"space": 2}, {"non-answer": 1, "blank": 1})


def test_half_an_emoji_does_not_cost_the_batch(client):
    body = json.dumps({"texts": ["rocket \ud83d", TEXT], "labels": LABELS})
    headers = {"Content-Type": "application/json"}
    results = client.post("/api/classify/batch", content=body, headers=headers).json()["results"]
    assert [row["label"] for row in results] == ["space", "space"]


def test_labels_may_be_described(client):
    labels = {"RMA": "return or refund", "Tier 2": ["password", "login"], "sport": None}
    assert post(client, "classify", text="I want a refund", labels=labels)["label"] == "RMA"
    assert "refund" in post(client, "describe", label="RMA", labels=labels)["words"]


def test_labels_that_fall_short_are_still_ranked(client):
    answer = post(client, "classify", text="a match in orbit", labels=LABELS, min_score=1)
    assert (answer["label"], answer["labels"], len(answer["ranking"])) == (None, [], 3)


def test_several_labels(client):
    text = "Astronauts in orbit played football and tennis on the space station."
    answer = post(client, "classify", text=text, labels=LABELS, multi_label=True)
    assert sorted(answer["labels"]) == ["space", "sport"]
    assert answer["label"] == answer["ranking"][0]["label"]


def test_a_long_text_is_divided_by_passage(client):
    text = "The striker scored twice. " * 30 + "\n\n" + "A rocket is in orbit. " * 12
    long, short = post(client, "shares", texts=[text, None], labels=LABELS)["results"]
    [[_, space, sport]] = TopicClassifier(LABELS).shares([text])
    assert long["shares"] == pytest.approx({"sport": sport, "space": space})
    last = long["passages"][-1]
    assert (text[last["start"] : last["end"]], last["labels"]) == (text[782:-1], ["space"])
    assert short["shares"] == {}
    assert post(client, "explain", text=text, labels=LABELS)["breakdown"] == long
    assert post(client, "explain", text=TEXT, labels=LABELS)["breakdown"] is None


def test_an_explanation_adds_up_and_its_spans_slice_the_text(client):
    why = post(client, "explain", text=f"🚀 {TEXT}", labels=LABELS)
    total = why["baseline"] + sum(item["contribution"] for item in why["evidence"])
    assert why["score"] == pytest.approx(total)
    [orbit] = [item for item in why["evidence"] if item["term"] == "orbit"]
    assert why["text"][slice(*orbit["spans"][0])] == "orbit"
    assert (orbit["path"][0]["origin"], orbit["path"][-1]["destination"]) == ("orbit", "space")
    assert post(client, "explain", text=TEXT, labels=LABELS, label="sport")["label"] == "sport"
    compared = post(client, "explain", text=TEXT, labels=LABELS, against="sport")
    assert (compared["against"], compared["evidence"][0]["about"]) == ("sport", "space")


@pytest.mark.parametrize("method", ["semantic", "zeste"])
def test_a_relation_that_is_switched_off_is_in_no_path(client, method):
    def relations(**more):
        why = post(client, "explain", text=TEXT, labels=LABELS, method=method, **more)
        return {step["relation"] for item in why["evidence"] for step in item["path"]}

    used = min(relations())
    assert used not in relations(without=[used])


def test_texts_in_another_language_get_a_warning(client):
    text = "Les joueurs sont dans le stade pour une finale avec des milliers de supporters."
    assert "French" in post(client, "classify", text=text, labels=LABELS)["warning"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"text": TEXT}, "Give the labels"),
        ({"text": TEXT, "labels": ["xqzvw"]}, "describe it"),
        ({"text": TEXT, "labels": []}, "from 1 to"),
        ({"text": TEXT, "labels": "a,b"}, "`labels`"),
        ({"text": TEXT, "labels": ["a", 5]}, "`labels[1]`"),
        ({"text": TEXT, "labels": LABELS, "lables": 1}, "`lables`"),
        ({"text": TEXT, "labels": LABELS, "without": ["Nope"]}, "no relation"),
        ({"text": "a" * (limits.TEXT_CHARACTERS + 1), "labels": LABELS}, "at most"),
        ({"text": TEXT, "labels": ["a"] * (limits.LABELS + 1)}, "at most"),
        ([TEXT], "JSON object"),
    ],
)
def test_bad_requests_name_their_cause(client, body, cause):
    response = client.post("/api/classify", json=body)
    assert response.status_code == 422
    assert cause in response.json()["error"]


def test_a_pack_is_named_and_never_a_path(client):
    from whytopic.knowledge.home import installed_packs

    answer = post(client, "classify", text=TEXT, labels=LABELS, knowledge="english")
    assert answer["label"] == "space"
    body = {"text": TEXT, "labels": LABELS, "knowledge": str(installed_packs()["english"])}
    assert "no pack named" in client.post("/api/classify", json=body).json()["error"]
    assert "IsA" in client.get("/api/packs").json()[0]["relations"]


def test_a_saved_classifier_answers_requests_without_labels(serve, client, news):
    classifier = TopicClassifier(news.names, unknown="?").fit(news.texts)
    served = serve(classifier)
    results = post(served, "classify/batch", texts=[*news.texts, ""])["results"]
    assert [row["label"] for row in results] == [*classifier.predict(news.texts), None]
    assert served.get("/api/model").json()["labels"] == news.names
    assert client.get("/api/model").json() is None
    refused = served.post("/api/classify", json={"text": TEXT, "allow_other": True})
    assert "allow_other" in refused.json()["error"]


def test_a_saved_classifiers_examples_are_the_users_answers(serve):
    texts = ["A cake", "A rocket"]
    served = serve(TopicClassifier(["space", "sport"], min_score=1).fit(texts, ["sport", None]))
    given, own = post(served, "classify/batch", texts=texts)["results"]
    assert (given["labels"], given["score"], given["decided_by"]) == (["sport"], 1, "user")
    assert own["decided_by"] == "model"


def test_a_saved_topic_model_answers_with_names_and_ids(serve, news):
    model = TopicModel(4).fit(news.texts)
    served, names = serve(model), {topic.id: topic.name for topic in model.topics_}
    results = post(served, "classify/batch", texts=news.texts)["results"]
    assert [(row["topic"], row["label"]) for row in results] == [
        (topic, names[topic]) for topic in model.labels_
    ]
    assert post(served, "explain", text=TEXT, label=names[2])["topic"] == 2


def test_a_refusal_gives_advice_that_a_client_can_follow(client):
    error = client.post("/api/classify", json={"text": TEXT, "labels": ["xqzvw"]}).json()["error"]
    assert error.endswith('`labels={"xqzvw": "some words"}`.')
    refused = client.post("/api/files?name=a.csv&delimiter=ab", content=b"text\nrocket")
    assert refused.json()["error"].startswith("`delimiter` takes one character")


def test_the_openapi_document_has_the_token(client):
    document = client.get("/openapi.json").json()
    assert document["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    operations = [item for path in document["paths"].values() for item in path.values()]
    assert all(operation["security"] == [{"token": []}] for operation in operations)


def test_health(client):
    assert client.get("/api/health").json()["status"] == "ok"


def test_only_the_latest_classifiers_are_kept(english, monkeypatch):
    monkeypatch.setattr(limits, "CLASSIFIERS", 2)
    models, asked = Models(english), [ClassifierFields(labels=[label]) for label in LABELS]
    assert [models.for_request(one).classes_[0] for one in asked] == LABELS
    assert [models.is_ready(one) for one in asked] == [False, True, True]
    assert not models.is_ready(ClassifierFields(labels=LABELS[-1:], allow_other=True))
