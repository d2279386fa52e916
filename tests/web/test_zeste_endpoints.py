import pytest

TEXT = "The planet's orbit is an orbit around the stars zzxqy"


def predict(client, **more):
    body = {"text": TEXT, "labels": ["sport", "astronomy"], "language": "en"} | more
    return client.post("/api/predict", json=body).json()


def test_status_and_autocomplete(client):
    assert client.get("/api/status").json() == "OK"
    found = client.get("/api/autocomplete", params={"q": "spor", "hl": "en"}).json()
    assert len(found) == 7
    assert ["sport"] in found


def test_a_prediction_has_zestes_shape(client):
    answer = predict(client, text=f"{TEXT} astronomy", explain=True, highlights=True)
    assert list(answer) == ["text", "labels", "results"]
    assert answer["labels"] == ["sport", "astronomy"]
    best, other = answer["results"]
    assert (best["label"], best["score"] + other["score"]) == ("astronomy", pytest.approx(1))
    assert best["terms"][0] == {"paths": [["astronomy", "label"]], "score": pytest.approx(1)}
    for term in best["terms"][1:]:
        assert {len(edge) for edge in term["paths"]} == {3}
        assert term["paths"][-1][-1] == "astronomy"
    tokens = [token for token, _ in best["highlights"]]
    assert tokens == ["planet", "orbit", "orbit", "star", "zzxqy", "astronomy"]
    weights = dict(best["highlights"])
    assert weights["zzxqy"] == "-1"
    assert 0 < float(weights["planet"]) < 1


def test_details_are_left_out_unless_for_request(client):
    assert predict(client)["results"][0].keys() == {"label", "score", "terms"}


def test_scores_are_zero_where_nothing_matches(client):
    assert [result["score"] for result in predict(client, text="zzxqy")["results"]] == [0, 0]


def test_a_label_may_join_words(client):
    labels = ["sport", "cooking-astronomy", "sport"]
    assert predict(client, labels=labels)["results"][0]["label"] == "cooking-astronomy"


def test_relations_are_known_by_their_reversed_names_too(client):
    def results(*names):
        return predict(client, disallowed_rels=names, explain=True)["results"]

    assert results("incontextof", "locatedat", "") == results("hascontext", "atlocation")
    assert results("incontextof") != results()


def test_errors_come_under_the_key_that_its_clients_read(client):
    assert "install" in predict(client, language="xx")["error"]
    assert "text" in predict(client, text=None)["error"]
