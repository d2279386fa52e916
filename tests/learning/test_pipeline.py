from dataclasses import dataclass

import pytest
from sklearn.cluster import KMeans

from whytopic import Neighbourly, TopicClassifier, TopicModel, load
from whytopic.errors import InputError
from whytopic.learning.embedding import word_vector_view
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.vocabulary import learn_vocabulary
from whytopic.text.tokenizer import Tokenizer

TICKETS = [
    f"{start} {end}"
    for start in ("my zorblax card", "The new card, sadly,", "Transfer to quuxly bank")
    for end in ("is not working", "has not arrived", "was declined today", "fee charged", "fee")
] * 3


def test_a_fit_tokenizes_its_texts_once(monkeypatch):
    calls, tokens = [], Tokenizer.tokens
    monkeypatch.setattr(Tokenizer, "tokens", lambda self, x: calls.extend(x) or tokens(self, x))
    monkeypatch.setattr(Tokenizer, "matrix", None)
    TopicClassifier(["card", "transfer"]).fit(TICKETS)
    assert sum(text in TICKETS for text in calls) == len(TICKETS)


def test_the_learned_tokenizer_gives_the_matrix_that_the_fit_saw(english):
    tokenizer, counts = learn_vocabulary(TICKETS, Tokenizer(english.lexicon), english, True, True)
    assert {"zorblax", "zorblax card"} <= set(list(tokenizer.lexicon.terms)[len(english.lexicon) :])
    assert (tokenizer.matrix(TICKETS) != counts).nnz == 0


def test_the_embedding_is_made_of_its_views(english, news):
    pipeline = Pipeline(Tokenizer(english.lexicon), english, views=[word_vector_view] * 2)
    embeddings = pipeline.embed(news.texts * 2)
    assert embeddings.vectors.shape == (len(news.texts), 2 * english.vectors.dimensions)


def test_split_and_partial_fit_use_the_clusterer(news, monkeypatch, tmp_path):
    model, sizes = TopicModel(clusterer=KMeans(3)).fit(news.texts[::2]), []
    fit_predict = KMeans.fit_predict
    monkeypatch.setattr(
        KMeans, "fit_predict", lambda s, x: sizes.append(len(x)) or fit_predict(s, x)
    )
    size = model.topics_[0].size
    model.split(0).partial_fit(news.texts[1::2])
    assert sizes == [size, 30]
    model.save(tmp_path / "model")
    assert (
        len(load(tmp_path / "model").split(0, texts=news.texts).topics_) == len(model.topics_) + 1
    )


def test_a_method_that_cannot_be_stored_fails_at_save(news, tmp_path):
    @dataclass(frozen=True)
    class Own(Neighbourly):
        pass

    with pytest.raises(InputError, match="cannot be stored"):
        TopicModel(3, method=Own()).fit(news.texts).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("other", [[], ["Other"]])
def test_merging_labels_moves_no_other_text(news, other):
    classifier = TopicClassifier([*news.names, *other]).fit(news.texts)
    before, kept = classifier.predict(news.texts), (other or ["space"])[0]
    after = classifier.merge([kept, "business"]).rename("health", "a").predict(news.texts)
    assert after.tolist() == [{"business": kept, "health": "a"}.get(x, x) for x in before]
