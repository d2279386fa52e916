import pytest

from whytopic import Label, TopicClassifier, read_labels
from whytopic.errors import InputError

TYPED = {
    "Sports": "The striker scored in the final match.",
    "Sci/Tech": "Physicists built a new laser in the laboratory.",
    "Society & Culture": "Traditions and customs bind the community together.",
    "middle_east": "Syria, Iraq and Lebanon met in Beirut.",
    "e-commerce": "Online shopping and retail websites take card payments.",
    "COVID-19": "The coronavirus pandemic led to quarantine.",
    "C++": "The compiler rejected my program's pointers.",
}


def test_labels_are_understood_and_returned_as_typed():
    assert TopicClassifier(list(TYPED)).predict(list(TYPED.values())).tolist() == list(TYPED)


def test_the_order_of_labels_changes_nothing(news):
    forward, backward = TopicClassifier(news.names), TopicClassifier(news.names[::-1])
    assert backward.classes_.tolist() == news.names
    assert (forward.predict_proba(news.texts) == backward.predict_proba(news.texts)).all()


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["sport", "xqzvw"], "'xqzvw'.*describe it"),
        (["sport", "qzxwv"], "'qzxwv'.*describe it"),
        (["sport", "7"], "no word that names a subject"),
        (["sport", "RMA"], "'RMA'.*describe it"),
        (["sport", " "], "empty"),
        (["sport", "Sport"], "'Sport' is given twice"),
        ("sport", "single string"),
        ([], "from 1 to"),
        (iter(["sport"]), "as a list"),
        ([1, 2], "not a string"),
        ([Label("sport", parent="games")], "'games' of 'sport' is not a label"),
        ([Label("sport", parent="game"), Label("game", parent="sport")], "own ancestor"),
    ],
)
def test_a_label_that_cannot_work_is_named(labels, message):
    with pytest.raises(InputError, match=message):
        TopicClassifier(labels).predict(["a text"])


def test_initials_that_spell_a_stop_word_are_understood():
    classifier = TopicClassifier(["IT", "catering"])
    assert classifier.predict(["The server and the software crashed."]).tolist() == ["IT"]


def test_well_known_initials_are_understood():
    assert TopicClassifier(["NBA", "NASA"]).predict(["basketball"]).tolist() == ["NBA"]


def test_house_labels_work_through_a_description_and_other_gets_the_rest():
    labels = {
        "Tier 2": "crashes of servers and databases",
        "RMA": ["refund", "return a product"],
        "Other": None,
    }
    texts = [
        "The database server is down",
        "I want my money refunded",
        "Lovely weather for a picnic",
        "",
    ]
    assert TopicClassifier(labels).predict(texts).tolist() == ["Tier 2", "RMA", "Other", None]


def test_a_label_may_leave_words_out():
    text = "A poker tournament"
    assert (
        TopicClassifier({"a": "sport, games", "b": "business"})
        .explain(text, "a")
        .evidence[0]
        .contribution
        > 0
    )
    why = TopicClassifier({"a": "sport, games, -poker", "b": "business"}).explain("poker", "a")
    assert why.evidence[0].contribution < 0


@pytest.mark.parametrize(
    ("labels", "word"),
    [(["plant", "warehouse", "office"], "factory"), (["plant", "animal", "fungus"], "flower"),
     (["windows", "door", "roof"], "pane"), (["windows", "linux", "android"], "microsoft")],
)  # fmt: skip
def test_an_ambiguous_label_takes_its_sense_from_the_others(labels, word):
    classifier = TopicClassifier(labels)
    assert classifier.predict([word]).tolist() == labels[:1]


def test_a_fit_takes_the_sense_from_the_corpus(news):
    factories = [
        "The plant laid off workers as industrial production slowed.",
        "The new plant will manufacture engines in the old factory buildings.",
        "Workers at the plant went on strike at the industrial works.",
        "The factory and the chemical plant employ skilled labour.",
    ]
    classifier = TopicClassifier(["plant", "sport"])
    assert not classifier.describe("plant").senses
    classifier.fit(factories + news.texts[1::5])
    assert "industrial" in classifier.describe("plant").senses[0]


def test_describe_shows_the_words_that_speak_for_a_label():
    description = TopicClassifier(["Sports", "Sci/Tech"], ignore=["tennis"]).describe("Sports")
    assert description.terms == ["sport"]
    assert "football" in description.words
    assert "tennis" not in description.words
    assert description.nearest == "Sci/Tech"


@pytest.mark.parametrize(
    ("name", "contents", "expected"),
    [
        ("list.txt", "sport\nlaw, crime\n", [Label("sport"), Label("law, crime")]),
        ("zeste.tsv", "rec.autos\tcar\nmideast\tmiddle_east;israel\n",
         [Label("rec.autos", ("car",)), Label("mideast", ("middle east;israel",))]),
        ("tree.csv", "ID;Label;Parent;Description\n1;sport;;\n2;golf;1;clubs and holes\n",
         [Label("sport"), Label("golf", ("golf", "clubs and holes"), parent="sport")]),
    ],
)  # fmt: skip
def test_labels_come_from_files(tmp_path, name, contents, expected):
    (tmp_path / name).write_text(contents)
    assert read_labels(tmp_path / name) == expected


def test_labels_that_share_a_name_are_read_without_their_ids(tmp_path):
    rows = "id,name,parent\nq1,animal,\nq2,cricket,q1\nq3,sport,\nq4,cricket,q3\n"
    (tmp_path / "tree.csv").write_text(rows)
    classifier = TopicClassifier(read_labels(tmp_path / "tree.csv"))
    assert classifier.describe("cricket (q4)").terms == ["cricket"]


def test_a_real_taxonomy_of_over_a_thousand_labels(shared):
    labels = read_labels(shared / "reference" / "iptc_mediatopics.parquet")
    assert len(labels) > 1000
    classifier = TopicClassifier(labels)
    [label] = classifier.predict(
        ["She won the tennis final at Wimbledon with a strong racket serve."]
    )
    assert label == "tennis"
    assert classifier.describe(label).ancestors[0] == "sport"
