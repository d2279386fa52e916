import openpyxl
import polars as pl
import pytest

from whytopic.io import limits

QUESTIONS = "--question-column", "liked", "--question-column", "Disliked"
RUN = "--labels", "staff,fares,toilets", "--no-fit", *QUESTIONS


@pytest.fixture
def survey(tmp_path):
    columns = {
        "id": ["a", "b", "c"],
        "liked": ["The staff were kind", "Cheap fares", "Helpful staff"],
        "area": ["north", "south", "south"],
        "disliked": ["The toilet was filthy", None, "High fares"],
        "coded": ["staff", None, None],
    }
    pl.DataFrame(columns).write_csv(tmp_path / "survey.csv")
    return tmp_path / "survey.csv"


@pytest.mark.parametrize("batch_rows", [2, 100])
def test_each_answer_is_coded_on_its_own(cli, survey, monkeypatch, batch_rows):
    monkeypatch.setattr(limits, "BATCH_ROWS", batch_rows)
    run = cli("classify", survey, *RUN)
    assert [(r["id"], r["row"], r["question"], r["text"], r["topic"]) for r in run.rows] == [
        ("a", 2, "liked", "The staff were kind", "staff"),
        ("a", 2, "disliked", "The toilet was filthy", "toilets"),
        ("b", 3, "liked", "Cheap fares", "fares"),
        ("b", 3, "disliked", None, None),
        ("c", 4, "liked", "Helpful staff", "staff"),
        ("c", 4, "disliked", "High fares", "fares"),
    ]
    assert "liked 3 100% staff 67%, fares 33%" in " ".join(run.err.split())


def test_the_workbook_counts_by_question_and_by_group(cli, survey, tmp_path):
    options = "--tables", "--group-column", "area", "--report", tmp_path / "a.html"
    assert cli("classify", survey, *RUN, *options, "-o", tmp_path / "a.xlsx").code == 0
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    titles, *rows = book["By question"].values
    columns = [titles.index(f"{question}: count") for question in ("liked", "disliked")]
    counts = {row[0]: [row[n] for n in columns] for row in rows}
    assert [counts[name] for name in ("staff", "fares", "toilets")] == [[2, 0], [1, 1], [0, 1]]
    assert "north: count" in next(book["By group"].values)


def test_a_reviewed_answer_goes_to_its_own_question(cli, survey, tmp_path):
    pl.DataFrame({"text": ["High fares"], "answer": ["staff"]}).write_csv(tmp_path / "r.csv")
    options = *RUN[:2], *QUESTIONS, "--examples-from", tmp_path / "r.csv"
    assert [row["decided_by"] for row in cli("classify", survey, *options).rows][4:] == [
        "model",
        "user",
    ]


def test_discover_finds_one_set_of_topics(cli, survey):
    rows = cli("discover", survey, "--topics", "3", *QUESTIONS).rows
    assert rows[2]["topic"] == rows[5]["topic"] != rows[0]["topic"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--text-column", "liked"), "not both"),
        (("--examples", "coded"), "which question"),
        (("--checked", "coded"), "which question"),
        (("--ray", "local"), "only on one machine"),
        (("--overwrite-input", "-o", "survey.csv"), "already uses"),
    ],
)
def test_what_would_mix_the_questions_is_refused(cli, survey, monkeypatch, options, message):
    monkeypatch.chdir(survey.parent)
    assert message in cli("classify", survey, *RUN[:2], *QUESTIONS, *options).err


def test_an_unclear_column_names_both_options(cli, survey):
    error = cli("classify", survey, *RUN[:3]).err
    assert "--text-column" in error
    assert "--question-column" in error
