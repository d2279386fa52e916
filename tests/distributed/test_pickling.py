import pickle
import shutil

import joblib
import numpy as np
import pytest

from whytopic import Knowledge, TopicClassifier, TopicModel
from whytopic.knowledge.home import locate

KINDS = {
    "classifier": lambda names, **settings: TopicClassifier(names, **settings),
    "zeste": lambda names, **settings: TopicClassifier(names, method="zeste", **settings),
    "topics": lambda names, **settings: TopicModel(4, **settings),
    "cstm": lambda names, **settings: TopicModel(4, method="cstm", **settings),
}


@pytest.fixture
def own_pack(tmp_path):
    return shutil.copytree(locate("english"), tmp_path / "pack")


@pytest.mark.parametrize("kind", KINDS)
def test_a_fitted_model_pickles_small_and_needs_no_pack(kind, news, own_pack):
    fitted = KINDS[kind](news.names, knowledge=own_pack).fit(news.texts)
    model, expected = fitted.model, fitted.model.scorer.scores(news.texts).raw
    pack_size = sum(file.stat().st_size for file in own_pack.iterdir())
    pickled = pickle.dumps(fitted)
    shutil.rmtree(own_pack)

    copy = pickle.loads(pickled)
    assert copy.predict(news.texts).tolist() == fitted.predict(news.texts).tolist()
    assert np.array_equal(copy.model.scorer.scores(news.texts).raw, expected)
    assert len(pickled) < pack_size / 4
    assert fitted.model is model


def test_a_pickled_topic_model_leaves_the_corpus_behind(news):
    found = TopicModel(2).fit(news.texts)
    examples = {text for topic in found.topics_ for text in topic.examples}
    pickled = pickle.dumps(found)
    assert {text for text in news.texts if text.encode() in pickled} == examples < set(news.texts)


def test_a_portable_classifier_needs_no_fit_and_leaves_its_open_pack_behind(news, own_pack):
    classifier = TopicClassifier(news.names, knowledge=Knowledge.load(own_pack), unknown="?")
    pickled = pickle.dumps(classifier.portable())
    shutil.rmtree(own_pack)

    texts = [*news.texts, ""]
    assert pickle.loads(pickled).predict(texts).tolist() == classifier.predict(texts).tolist()
    assert len(pickled) < len(pickle.dumps(classifier)) / 4


def test_a_pickled_classifier_without_a_fit_still_follows_its_settings():
    copy = pickle.loads(pickle.dumps(TopicClassifier(["sport", "food"])))
    assert copy.set_params(labels=["music", "space"]).predict(["a rocket in orbit"]) == ["space"]


def test_both_models_work_in_joblib(news):
    models = [TopicClassifier(news.names).fit(news.texts), TopicModel(4).fit(news.texts)]
    with joblib.parallel_config("loky", n_jobs=2, idle_worker_timeout=1):
        found = joblib.Parallel()(joblib.delayed(model.predict)(news.texts) for model in models)
    assert [part.tolist() for part in found] == [m.predict(news.texts).tolist() for m in models]
