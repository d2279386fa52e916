"""Answers are read in one way everywhere, or refused where they could be read in two."""

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from whytopic import TopicClassifier, analysis
from whytopic.errors import InputError, WhytopicWarning
from whytopic.evaluate.gold import read_column
from whytopic.results.cells import read_answers

SORTED, TYPED = ["crime", "housing", "transport"], ["transport", "housing", "crime"]
TEXTS = ["The bus is late", "My rent is high", "Burglars broke in"]


def read(column, labels=SORTED):
    return read_answers(column, TopicClassifier(labels).codebook).topics


@pytest.mark.parametrize(
    "cell", ["space\nsport", "Space; SPORT;", " space \r\n sport", "space;sport"]
)
def test_examples_counts_and_gold_labels_agree_on_a_cell(cell):
    clf = TopicClassifier(["space", "sport"], multi_label=True)
    assert analysis.label_columns(clf, [cell]).rows() == [(1, 1)]
    assert read_column([cell], known=clf.classes_) == [("space", "sport")]
    assert sorted(clf.fit(["A cake"], [cell]).predict(["A cake"])[0]) == ["space", "sport"]


@pytest.mark.parametrize(
    ("column", "wanted"),
    [
        (["crime", "none", "", None, float("nan"), []], [(0,), (), None, None, None, ()]),
        ([2, 0, -1], [(2,), (0,), None]),
        (np.array([2.0, np.nan]), [(2,), None]),
        (np.array(["crime", -1]), [(0,), None]),
        ([[0, 0, 1], [1, 1, 0], [0, 0, 0], None], [(2,), (0, 1), (), None]),
        (csr_array(np.eye(3)[:2]), [(0,), (1,)]),
        (np.array([[0, 1, 0], [-1, -1, -1]]), [(1,), None]),
        ([[0, 2], [1]], [(0, 2), (1,)]),
    ],
)
def test_every_form_of_a_column(column, wanted):
    assert read(column) == wanted


@pytest.mark.parametrize("y", [[0, 1, None], [0, 1, 2], np.eye(3, dtype=int), np.eye(3).tolist()])
def test_numbers_and_unnamed_columns_are_refused_for_labels_in_another_order(y):
    with pytest.raises(InputError, match=r"crime, housing, transport.*Give the answers by name"):
        TopicClassifier(TYPED).fit(TEXTS, y)


@pytest.mark.parametrize("labels", [set(TYPED), dict.fromkeys(SORTED), pl.Series(SORTED)])
def test_numbers_are_read_for_labels_that_are_sorted_or_have_no_order(labels):
    assert read([2, 0], labels) == [(2,), (0,)]


def test_named_columns_may_come_in_any_order():
    y = pl.DataFrame(np.eye(3, dtype=int), TYPED)
    assert TopicClassifier(TYPED).fit(TEXTS, y).predict(TEXTS).tolist() == TYPED
    several = TopicClassifier(TYPED, multi_label=True).fit(TEXTS, y)
    assert (several.predict(TEXTS).tolist(), list(several.classes_)) == (np.eye(3).tolist(), TYPED)


def test_rows_of_0_and_1_are_no_ids():
    clf = TopicClassifier(SORTED).fit(TEXTS, [[0, 0, 1], [0, 1, 0], [1, 0, 0]])
    assert clf.predict(TEXTS).tolist() == TYPED
    with pytest.raises(InputError, match="a 0 or a 1 for each of the 3 labels"):
        read([[0, 1], [1, 0]])


def test_numbers_that_are_the_labels_names_are_names():
    clf = TopicClassifier({"1": "bus", "2": "rent", "3": "burglary"})
    table = analysis.corrected_shares(clf, TEXTS * 2, [1, 2, 3.0] * 2).sort("name")
    assert table["estimate"].to_list() == pytest.approx([1 / 3] * 3)
    with pytest.raises(InputError, match="may be names or positions"):
        clf.fit(TEXTS, [0, 1, 2])


def test_a_text_that_is_coded_in_two_ways_gets_its_commonest_answer():
    texts, y = ["Too long"] * 4 + ["Hmm, a bus"] * 2, ["crime"] * 3 + ["housing"] * 2 + ["crime"]
    with pytest.warns(WhytopicWarning, match=r"2 texts are.*'Too long' \(crime: 3, housing: 1\)"):
        table = TopicClassifier(SORTED).fit(texts, y).results(texts[3:5]).table
    assert table.select("name", "decided_by").rows() == [("crime", "user"), ("transport", "model")]


def test_a_row_keeps_its_own_code_and_a_blank_copy_gets_the_commonest(cli, tmp_path):
    codes = ["delays"] * 3 + ["crowding", ""]
    (tmp_path / "in.csv").write_text("text,coded\n" + "".join(f"Too long,{x}\n" for x in codes))
    run = cli("classify", tmp_path / "in.csv", "--labels", "delays,crowding", "--examples", "coded")
    assert [row["topic"] for row in run.rows] == [*codes[:4], "delays"]
    assert run.err.count("coded in more than one way") == 1
