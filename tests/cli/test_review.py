from pathlib import Path

import numpy as np
import polars as pl
import pytest

from whytopic import load

LABELS = "business,health,politics,space,sport"


@pytest.fixture
def reviewed(cli, tmp_path):
    """Runs --review, answers every row with one label, and gives the file and its rows."""

    def run(source, name, answer, *options):
        path = tmp_path / name
        cli("classify", source, "--labels", LABELS, "--review", 3, "-o", path, *options)
        rows = pl.read_csv(path)
        rows.with_columns(pl.lit(answer).alias(rows.columns[-1])).write_csv(path)
        return path, rows

    return run


def test_a_review_never_replaces_answers(cli, reviewed, news_file):
    path, _ = reviewed(news_file, "review.csv", "health")
    before = path.read_bytes()
    run = cli("classify", news_file, "--labels", LABELS, "--review", 3, "-o", path)
    assert (run.code, path.read_bytes()) == (1, before)
    assert "holds your answers" in run.err


def test_a_review_replaces_one_that_is_still_blank(cli, reviewed, news_file):
    path, _ = reviewed(news_file, "review.csv", None)
    assert cli("classify", news_file, "--labels", LABELS, "--review", 5, "-o", path).code == 0
    assert pl.read_csv(path).height == 5


def test_the_answers_of_every_round_count(cli, reviewed, news_file):
    first, early = reviewed(news_file, "first.csv", "health")
    second, late = reviewed(news_file, "second.csv", "space", "--examples-from", first)
    both = "--examples-from", first, "--examples-from", second
    rows = cli("classify", news_file, "--labels", LABELS, *both).rows
    given = {row["text"]: (row["topic"], row["score"]) for row in rows}
    assert [given[text] for text in early["text"]] == [("health", 1)] * 3
    assert [given[text] for text in late["text"]] == [("space", 1)] * 3


def test_a_survey_may_have_its_own_answer_column(cli, reviewed, news_file, tmp_path):
    survey = tmp_path / "survey.csv"
    pl.read_csv(news_file).select(answer="text").write_csv(survey)
    path, asked = reviewed(survey, "review.csv", "health")
    rows = cli("classify", survey, "--labels", LABELS, "--examples-from", path).rows
    assert [row["topic"] for row in rows if row["answer"] in asked["answer"]] == ["health"] * 3


def test_a_misspelt_answer_is_traced_to_its_file(cli, reviewed, news_file):
    path, _ = reviewed(news_file, "review.csv", "helth")
    run = cli("classify", news_file, "--labels", LABELS, "--examples-from", path)
    assert f"Row 1 below the header of {path} has the label 'helth'" in run.err


def test_a_review_of_several_labels_has_the_doubtful_decisions_and_goes_back_in(cli, tmp_path):
    folder, review = Path(__file__).parents[2] / "examples", tmp_path / "review.csv"
    command = "classify", folder / "survey.csv", "--labels-file", folder / "codebook.csv"
    command += ("--multi-label",)
    cli(*command, "--review", 6, "-o", review, "--save", tmp_path / "model.whytopic")
    rows, classifier = pl.read_csv(review), load(tmp_path / "model.whytopic")
    everything = classifier.predict_proba(pl.read_csv(folder / "survey.csv")["comment"])
    doubts = (rows["in_doubt_score"] - 0.5).abs()
    own = classifier.predict_proba(rows["comment"])
    assert doubts.to_numpy() == pytest.approx(abs(own - 0.5).min(axis=1), abs=1e-4)
    assert doubts.mean() < np.mean(abs(everything - 0.5).min(axis=1))
    answers = ["wifi; Fares", "none", "staff", None, None, None]
    rows.with_columns(answer=pl.Series(answers)).write_csv(review)
    run = cli(*command, "--examples-from", review, "--label-columns")
    given = {row["comment"]: row for row in run.rows}
    first, second, third = (given[text] for text in rows["comment"][:3])
    assert (first["topic"], second["topic"], third["topic"]) == ("fares; wifi", None, "staff")
    assert (first["wifi"], first["fares"], first["staff"]) == (1, 1, 0)


def test_several_labels_need_the_flag(cli, reviewed, news_file):
    path, _ = reviewed(news_file, "review.csv", "health; sport")
    run = cli("classify", news_file, "--labels", LABELS, "--examples-from", path)
    assert f"Row 1 below the header of {path} has several labels" in run.err
