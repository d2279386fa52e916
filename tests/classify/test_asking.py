"""A fit that chooses what to ask a labeller."""

import random

import numpy as np
import pytest

from whytopic import TopicClassifier, doubtful_codes, load, worth_checking
from whytopic.errors import InputError, WhytopicWarning


class Oracle:
    def __init__(self, texts, labels, **attributes):
        self.known, self.rounds = dict(zip(texts, labels, strict=True)), []
        vars(self).update(attributes)

    def __call__(self, texts, labels):
        self.rounds.append(texts)
        return [self.known[text] for text in texts]

    @property
    def asked(self):
        return [text for texts in self.rounds for text in texts]


@pytest.fixture(scope="module")
def intents(corpus):
    """A hard task: twelve of a bank's intents, under names that mislead."""
    whole = corpus("banking77")
    names = [name for name in whole.names if "card" in name.lower()][:12]
    rows = [row for row, label in enumerate(whole.labels) if label in names]
    rows = random.Random(0).sample(rows, 700)
    return type(whole)([whole.texts[row] for row in rows], [whole.labels[row] for row in rows])


def test_it_asks_in_rounds_and_never_twice(news):
    texts, ask = [*news.texts, *news.texts, "", "n/a"], Oracle(*news)
    clf = TopicClassifier(news.names).fit(texts, labeller=ask, budget=45)
    assert list(map(len, ask.rounds)) == [20, 20, 5]
    assert len(set(ask.asked)) == 45
    assert set(map(ask.known.get, ask.rounds[0])) == set(news.names)
    assert clf.predict(ask.asked).tolist() == [ask.known[text] for text in ask.asked]
    assert set(clf.results(ask.asked).table["decided_by"]) == {"user"}
    assert [point.answers for point in clf.asked_.curve] == [0, 20, 40, 45]
    assert clf.asked_.curve[0].accuracy < clf.asked_.curve[-1].accuracy <= 1


def test_it_stops_when_no_text_is_left_and_skips_those_with_answers(news):
    ask = Oracle(*news)
    y = [*news.labels[:10], *[None] * 50]
    TopicClassifier(news.names).fit(news.texts, y, labeller=ask, budget=1000)
    assert sorted(ask.asked) == sorted(news.texts[10:])


def test_a_text_that_got_no_answer_is_not_asked_again(news):
    ask = Oracle(news.texts, [None] * 60)
    clf = TopicClassifier(news.names).fit(news.texts, labeller=ask, budget=50)
    assert len(set(ask.asked)) == 50
    assert not clf.is_example(news.texts).any()


@pytest.mark.parametrize("known", [0, 10])
def test_worth_checking_makes_the_same_choice(news, known):
    y, ask = [*news.labels[:known], *[None] * (60 - known)], Oracle(*news)
    TopicClassifier(news.names).fit(news.texts, y, labeller=ask, budget=12)
    rows = worth_checking(TopicClassifier(news.names).fit(news.texts, y), news.texts, 12)
    assert [news.texts[row] for row in rows] == ask.asked


def test_several_labels(news):
    pairs = [(a, (a * 7 + 3) % 60) for a in range(60)]
    texts = [f"{news.texts[a]} {news.texts[b]}" for a, b in pairs]
    ask = Oracle(texts, [sorted({news.labels[a], news.labels[b]}) for a, b in pairs])
    clf = TopicClassifier(news.names, multi_label=True).fit(texts, labeller=ask, budget=25)
    assert list(map(sorted, clf.predict(ask.asked))) == [ask.known[text] for text in ask.asked]


def test_answers_outlast_a_labeller_that_raises(news):
    def tired(texts, labels):
        if clf.asked_.answers:
            raise KeyboardInterrupt
        return [labels[0]] * len(texts)

    clf = TopicClassifier(news.names)
    with pytest.raises(KeyboardInterrupt):
        clf.fit(news.texts, labeller=tired)
    assert list(clf.asked_.answers.values()) == [(0,)] * 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labeller": lambda texts, _: ["space"]}, "20 texts but 1 labels"),
        ({"labeller": lambda texts, _: ["spice"] * len(texts)}, "labeller's answer for row"),
        ({"labeller": lambda texts, _: None}, "must return a list"),
        ({"labeller": "llama3"}, "must be a function"),
        ({"labeller": print, "budget": -1}, "number of texts"),
    ],
)
def test_a_bad_labeller_is_refused(news, options, message):
    with pytest.raises(InputError, match=message):
        TopicClassifier(news.names).fit(news.texts, **options)


def test_chosen_answers_beat_random_ones(intents):
    chosen = TopicClassifier(intents.names).fit(intents.texts, labeller=Oracle(*intents), budget=80)
    first = TopicClassifier(intents.names).fit(intents.texts, intents.labels[:80] + [None] * 620)
    assert chosen.score(*intents) > first.score(*intents) + 0.03


def test_a_fallible_labeller_is_evidence_and_is_named(intents, tmp_path):
    draw = random.Random(0)
    told = [draw.choice(intents.names) if draw.random() < 0.2 else x for x in intents.labels]
    ask = Oracle(intents.texts, told, fallible=True, name="llama3")
    y = [intents.names[0]] + [None] * 699
    TopicClassifier(intents.names).fit(intents.texts, y, labeller=ask, budget=120).save(
        tmp_path / "model"
    )
    clf, plain = load(tmp_path / "model"), TopicClassifier(intents.names).fit(intents.texts)
    assert clf.score(*intents) > plain.score(*intents) + 0.05
    lines = clf.results(intents.texts).by_text.with_columns(told=np.array(told))
    assert lines.row(0, named=True).items() >= {"name": y[0], "decided_by": "user"}.items()
    marked = lines.filter(decided_by="llama3")
    assert 80 < len(marked) < 120
    assert marked["name"].to_list() == marked["told"].to_list()
    assert marked["score"].max() < 1
    assert clf.is_example(intents.texts).sum() == 1


@pytest.mark.parametrize("kind", ["random", "constant", "shifted", "favourite", "nonsense"])
def test_a_useless_labeller_changes_nothing(intents, kind):
    names, draw = intents.names, random.Random(0)
    answer = {
        "random": lambda _: draw.choice(names),
        "constant": lambda _: names[0],
        "shifted": lambda label: names[names.index(label) - 5],
        "favourite": lambda label: label if label in names[:2] else names[5],
        "nonsense": lambda _: "As a model, I cannot",
    }[kind]
    ask = Oracle(intents.texts, map(answer, intents.labels), fallible=True)
    with pytest.warns(WhytopicWarning, match="none was learned"):
        clf = TopicClassifier(names).fit(intents.texts, labeller=ask, budget=60)
    assert clf.score(*intents) == TopicClassifier(names).fit(intents.texts).score(*intents)


def test_a_middling_labeller_does_not_spoil_good_names(corpus):
    whole, draw = corpus("dbpedia"), random.Random(0)
    texts, labels = zip(*draw.sample([*zip(*whole, strict=True)], 1000), strict=True)
    told = [x if draw.random() < 0.3 else draw.choice(whole.names) for x in labels]
    ask = Oracle(texts, told, fallible=True)
    with pytest.warns(WhytopicWarning, match="none was learned"):
        TopicClassifier(whole.names).fit(texts, labeller=ask, budget=100)


def test_doubtful_codes_are_the_wrong_ones(intents):
    names, wrong = intents.names, range(0, 700, 20)
    codes = [
        names[names.index(x) - 5] if row in wrong else x for row, x in enumerate(intents.labels)
    ]
    found = doubtful_codes(TopicClassifier(names), intents.texts, codes)
    assert found["doubt"].is_sorted(descending=True)
    assert found["row"][:30].is_in(wrong).mean() > 0.85
    assert found["row"].is_in(wrong).sum() >= 0.75 * len(wrong)
    assert found["code"].to_list() == [codes[row] for row in found["row"]]
    assert found["suggested"][0] == intents.labels[found["row"][0]]


def test_a_copy_is_judged_by_its_own_code(news):
    texts, codes = [*news.texts, news.texts[0]], [*news.labels, news.labels[1]]
    found = doubtful_codes(TopicClassifier(news.names), texts, codes)
    assert found["row"][0] == 60
    assert 0 not in found["row"]
