import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans

from whytopic import Label, TopicClassifier, TopicModel, load
from whytopic.errors import InputError

COOKING = [
    "Simmer the onions in butter, then add garlic and chopped tomatoes.",
    "Bake the bread in a hot oven until the crust is golden.",
    "The chef seasons the soup with pepper, salt and fresh herbs.",
    "Whisk eggs, flour and sugar into a smooth batter for the cake.",
    "Roast the chicken with potatoes, lemon and olive oil.",
    "This pasta recipe needs cheese, cream and mushrooms.",
    "Fry the fish in a pan and serve it with rice and salad.",
    "A spicy sauce of chilli and ginger goes well with noodles.",
]
EDITS = {
    "none": lambda model, texts: model,
    "rename": lambda model, texts: model.rename(2, "Tier 2"),
    "merge": lambda model, texts: model.merge([3, 1]),
    "reduce": lambda model, texts: model.reduce(2),
    "split": lambda model, texts: model.split(0, 3, texts),
    "update": lambda model, texts: model.set_params(n_topics="auto").partial_fit(COOKING),
    "all": lambda model, texts: model.merge([0, 1]).split(0, 2, texts).partial_fit(texts).reduce(3),
}


def saved_and_loaded(model, path, **settings):
    model.save(path, **settings)
    return load(path)


def test_merging_is_exact_and_ids_stay(model, news):
    before, scores = model.labels_.copy(), model.model.scorer.scores(news.texts).raw
    others = [model.topic(id) for id in (0, 2, 4)]
    model.merge([3, 1])
    assert model.labels_.tolist() == np.where(before == 1, 3, before).tolist()
    assert model.predict(news.texts).tolist() == model.labels_.tolist()
    assert [model.topic(id) for id in (0, 2, 4)] == others
    assert model.topic(3).size == np.isin(before, [1, 3]).sum()
    assert (model.model.scorer.scores(news.texts).raw[:, 2] == scores[:, [1, 3]].max(axis=1)).all()


def test_reducing_joins_the_most_alike(news):
    model = TopicModel(12).fit(news.texts).reduce(5)
    majorities = [news.labels[news.texts.index(topic.examples[0])] for topic in model.topics_]
    assert sorted(majorities) == news.names
    assert len(model.reduce(9).topics_) == 5


def test_a_split_undoes_a_merge_with_a_new_id(model, news, topic_of):
    sport, health = topic_of(model, "sport"), topic_of(model, "health")
    before = model.labels_.copy()
    model.merge([sport, health]).split(sport)
    assert {topic_of(model, "sport"), topic_of(model, "health")} == {sport, 5}
    untouched = ~np.isin(before, [sport, health])
    assert (model.labels_ == before)[untouched].all()
    assert model.predict(news.texts).tolist() == model.labels_.tolist()
    assert all(topic.size == (model.labels_ == topic.id).sum() for topic in model.topics_)


def test_a_given_name_outlasts_edits(model, news):
    model.rename(1, "Tier 2").merge([0, "Tier 2"]).split("Tier 2").partial_fit(news.texts)
    assert model.topic(0).name == "Tier 2"
    assert model.explain(model.topic(0).examples[0]).label == "Tier 2"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.rename(9, "x"), "no topic 9"),
        (lambda model: model.rename(0, " "), "some text"),
        (lambda model: model.rename(0, model.topic(1).name.upper()), "already called"),
        (lambda model: model.merge([1, 1]), "two different"),
        (lambda model: model.reduce(0), "whole number"),
        (lambda model: model.split(0, 1), "at least 2"),
        (lambda model: model.split(0, 40), "too few"),
        (lambda model: model.split(0, 2, [""]), "too few"),
    ],
)
def test_a_bad_edit_changes_nothing(model, edit, message):
    before = list(model.topics_)
    with pytest.raises(InputError, match=message):
        edit(model)
    assert model.topics_ == before


def test_more_of_the_same_makes_no_new_topic(news):
    model = TopicModel().partial_fit(news.texts[:40])
    before, labels = [(topic.id, topic.name) for topic in model.topics_], model.labels_
    model.partial_fit(news.texts[40:])
    assert [(topic.id, topic.name) for topic in model.topics_] == before
    assert sum(topic.size for topic in model.topics_) == 60
    assert model.predict(news.texts[:40]).tolist() == labels.tolist()
    assert model.predict(news.texts[40:]).tolist() == model.labels_.tolist()


def test_a_new_subject_becomes_a_topic_if_there_is_room(model, news):
    before = model.labels_
    assert len(TopicModel(5).fit(news.texts).partial_fit(COOKING).topics_) == 5
    model.set_params(n_topics="auto").partial_fit(COOKING + news.texts[:10])
    assert model.labels_[:8].tolist() == [5] * 8
    assert model.predict(["Grill the sausages and season them with mustard"]).tolist() == [5]
    assert model.predict(news.texts).tolist() == before.tolist()


def test_an_update_learns_new_words(model, topic_of):
    model.partial_fit(["The zqxvb rocket reached orbit", "Astronauts boarded the zqxvb spacecraft"])
    assert model.predict(["zqxvb"]).tolist() == [topic_of(model, "space")]


@pytest.mark.parametrize("texts", [[], [None, ""]])
def test_an_empty_update_changes_no_topic(model, texts):
    before = model.topics_
    assert model.partial_fit(texts).topics_ == before


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_edits_and_saving_can_come_in_either_order(model, news, edit, tmp_path):
    texts = news.texts + COOKING
    edited_later = edit(saved_and_loaded(model, tmp_path / "before"), news.texts)
    edit(model, news.texts)
    loaded = saved_and_loaded(model, tmp_path / "after", keep_examples=True)
    assert loaded.topics_ == model.topics_
    for other in loaded, edited_later, saved_and_loaded(edited_later, tmp_path / "again"):
        assert other.labels_.tolist() == model.labels_.tolist()
        assert other.transform(texts) == pytest.approx(model.transform(texts), abs=1e-4)
        for ours, theirs in zip(model.topics_, other.topics_, strict=True):
            assert replace(ours, examples=[]) == replace(theirs, examples=[])
        assert other.explain(texts[0]).topic == model.explain(texts[0]).topic


@pytest.mark.parametrize(
    "settings",
    [{"method": "cstm"}, {"clusterer": KMeans()}, {"labels": {"S": "sport, -chess"}}],
)
def test_every_kind_of_model_is_merged_and_saved(news, settings, tmp_path):
    model = TopicModel(4, **settings).fit(news.texts * 2).merge([1, 2]).rename(1, "both")
    loaded = saved_and_loaded(model, tmp_path / "model")
    assert loaded.predict(news.texts * 2).tolist() == model.labels_.tolist()


def test_cstm_is_not_split(news):
    with pytest.raises(InputError, match="default method"):
        TopicModel(4, method="cstm").fit(news.texts * 2).split(0)


def test_a_saved_model_holds_no_texts(model, tmp_path):
    def has_example(**settings):
        model.save(tmp_path / "model", **settings)
        with zipfile.ZipFile(tmp_path / "model") as file:
            wanted = model.topic(0).examples[0].encode()
            return any(wanted in file.read(name) for name in file.namelist())

    assert has_example(keep_examples=True)
    assert not has_example()
    with pytest.raises(InputError, match="holds no texts"):
        load(tmp_path / "model").split(0)


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_the_classifier_answers_as_the_topics_do(model, news, edit, tmp_path):
    edit(model, news.texts)
    names = [model.topic(id).name for id in model.predict(news.texts)]
    classifier = saved_and_loaded(model.to_classifier(), tmp_path / "classifier")
    assert isinstance(classifier, TopicClassifier)
    assert classifier.predict([*news.texts, ""]).tolist() == [*names, None]
    assert classifier.explain(news.texts[0]).score == pytest.approx(
        model.explain(news.texts[0]).score, abs=1e-5
    )


def test_the_classifier_can_be_edited(model, news):
    classifier = model.to_classifier()
    before = classifier.predict(news.texts)
    classifier.set_params(labels=[*classifier.labels, Label("cooking")]).fit(news.texts + COOKING)
    assert set(classifier.predict(COOKING)) == {"cooking"}
    assert np.mean(classifier.predict(news.texts) == before) > 0.9


@pytest.mark.parametrize("unmatched", [0, 1, 4, 8])
def test_labels_keep_their_names_whatever_is_left(news, unmatched):
    known = [text for text, gold in zip(*news, strict=True) if gold in ("sport", "health")]
    texts = COOKING[:unmatched] + known * (unmatched < 8)
    model = TopicModel(labels=["Sport", "health", "Other"]).fit(texts)
    assert [topic.name for topic in model.topics_[:2]] == ["Sport", "health"]
    assert (model.labels_[:unmatched] >= 2).all()
    assert (model.labels_[unmatched:] < 2).sum() >= 0.9 * (len(texts) - unmatched)
    assert model.predict(["The referee sent off a footballer in the match"]).tolist() == [0]


@pytest.mark.parametrize("count", [4, 5, 6])
def test_the_number_of_topics_counts_the_labels(news, count):
    model = TopicModel(count, labels=["business", "health", "politics", "sport"]).fit(news.texts)
    assert len(model.topics_) == count


@pytest.mark.parametrize("withheld", ["sport", "technology", "entertainment"])
def test_a_withheld_label_comes_back(corpus, withheld):
    bbc = corpus("bbc")
    model = TopicModel(labels=[name for name in bbc.names if name != withheld]).fit(bbc.texts)
    new, *smaller = [topic for topic in model.topics_ if not topic.named_by_user]
    assert sum(topic.size for topic in smaller) < 0.08 * len(bbc.texts)  # as on crime
    assert np.mean((model.labels_ == new.id) == (np.array(bbc.labels) == withheld)) > 0.97
