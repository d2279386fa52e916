"""The order of the rows changes nothing, also where a fit takes a sample."""

import numpy as np
import pytest

from whytopic import TopicClassifier, TopicModel
from whytopic.classify import examples
from whytopic.io import limits, sampling
from whytopic.io.reading import open_table
from whytopic.learning.sampling import fit_sample


def shuffled(items, seed=0):
    return [items[row] for row in np.random.default_rng(seed).permutation(len(items))]


@pytest.fixture(scope="module")
def texts(news):
    random = np.random.default_rng(0)
    mixed = [" ".join(random.choice(news.texts[row % 5 :: 5], 2)) for row in range(300)]
    return mixed + mixed[:20] + [text.upper() for text in mixed[:20]] + ["", "n/a"]


@pytest.mark.filterwarnings("ignore:2 of 342")
@pytest.mark.parametrize("settings", [{}, {"n_topics": 12}, {"labels": ["sport", "space"]}])
def test_topics_are_the_same(texts, settings):
    one, other = (TopicModel(**settings).fit(x).split(0) for x in (texts, shuffled(texts)))
    assert one.topics_ == other.topics_
    assert shuffled(one.labels_) == other.labels_.tolist()
    assert (one.transform(texts) == other.transform(texts)).all()


@pytest.mark.parametrize("multi_label", [False, True])
@pytest.mark.parametrize("most", [100, 20_000])
def test_a_classifier_is_the_same(texts, news, multi_label, most, monkeypatch):
    monkeypatch.setattr(examples, "SAMPLE_SIZE", most)
    answers = [news.labels[row % 5] if row < 30 else None for row in range(len(texts))]
    one, other = (
        TopicClassifier(news.names, multi_label=multi_label).fit(*given)
        for given in ((texts, answers), (shuffled(texts), shuffled(answers)))
    )
    assert (one.predict_proba(texts) == other.predict_proba(texts)).all()
    assert str(one.explain(texts[50])) == str(other.explain(texts[50]))


def test_a_sample_has_copies_in_proportion_and_barely_changes_with_more_rows():
    texts = [f"text {n}" for n in range(7000)] + ["nothing"] * 3000
    sample = fit_sample(texts, 0, 1000)
    assert sample == fit_sample(shuffled(texts), 0, 1000) != fit_sample(texts, 1, 1000)
    assert sample.count("nothing") == pytest.approx(300, abs=45)
    assert len(set(sample) - set(fit_sample([*map(str, range(100)), *texts], 0, 1000))) < 20


@pytest.mark.parametrize(("budget", "hashes"), [(10**6, 10**6), (500, 10**6), (10**6, 1000)])
def test_a_files_sample_has_the_same_texts(tmp_path, monkeypatch, budget, hashes):
    monkeypatch.setattr(limits, "SAMPLE_BYTES", budget)
    monkeypatch.setattr(limits, "BATCH_ROWS", 70)
    monkeypatch.setattr(sampling, "_MOST_HASHES", hashes)
    texts, samples = [f"text {n % 2000}" for n in range(3000)], []
    for seed in 0, 1:
        (path := tmp_path / f"{seed}.txt").write_text("\n".join(shuffled(texts, seed)))
        samples.append(sorted(open_table(path).sample(200)["text"]))
    assert samples[0] == samples[1]
    assert len(samples[0]) == 200 or 500 <= len("".join(samples[0])) < 510
