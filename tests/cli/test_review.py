import polars as pl
import pytest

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
