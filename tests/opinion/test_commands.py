import json
import re

import openpyxl
import polars as pl
import pytest

from whytopic import SentimentModel

LABELS = "--labels", "food,staff,room,price", "--multi-label"


@pytest.fixture
def table(tmp_path):
    def table(**columns):
        pl.DataFrame(columns).write_csv(tmp_path / "in.csv")
        return tmp_path / "in.csv"

    return table


def contents(path):
    return json.loads(re.search('id="contents"[^>]*>(.*?)</script>', path.read_text("utf-8"))[1])


def test_the_terminal_the_workbook_and_the_report_agree(cli, guests_file, tmp_path):
    book, page = tmp_path / "out.xlsx", tmp_path / "out.html"
    breakdowns = "--tables", "--group-column", "hotel", "--time-column", "date"
    run = cli(
        "classify", guests_file, *LABELS, "--sentiment", *breakdowns, "-o", book, "--report", page
    )
    assert run.code == 0 and "neither praise nor complaints" in run.err
    sheets = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(book)}
    assert {"Sentiment by group", "Sentiment over time", "Quotes by group"} <= sheets.keys()
    header, *rows = next(iter(sheets.values()))
    _, texts, praise, complaints, *_ = next(x for x in sheets["Sentiment"] if x[0] == "food")
    for side, count in ("praise", praise), ("complaints", complaints):
        assert 0 < count == sum("food" in (row[header.index(side)] or "") for row in rows)
    assert re.search(rf"food +{texts} +{praise} \(", run.out)
    assert {"texts": texts, "praise": praise}.items() <= contents(page)["sentiment"]["topics"][
        [x[0] for x in sheets["Sentiment"][1:]].index("food")
    ].items()
    for _, _, quote, row in sheets["Quotes"][1:]:
        assert quote in rows[row - 2][header.index("review")]
        assert f'"{quote}" (row {row})' in " ".join(run.out.split())


def test_running_totals_give_the_counts_and_quotes_of_all_the_rows(
    cli, guests_file, tmp_path, monkeypatch
):
    monkeypatch.setattr("whytopic.results.sample.MOST_TEXTS", 12)
    monkeypatch.setattr("whytopic.results.sample._OF_EACH_TOPIC", 1)
    command = "classify", guests_file, *LABELS, "--sentiment", "--no-fit", "-o", tmp_path / "a.csv"
    kept = cli(*command, "--tables").out
    monkeypatch.setattr("whytopic.io.limits.BATCH_ROWS", 3)
    running = cli(*command).out
    assert "(all texts)" in running and "(row " in running and kept.endswith(running)


def test_a_report_masks_its_quotes_or_leaves_them_out(cli, table, tmp_path):
    source = table(text=["Rude staff on 07700 900123 and at ann@example.org", "Great food"])
    command = "classify", source, *LABELS, "--sentiment", "--report", tmp_path / "r.html"
    cli(*command)
    assert any(
        "Rude staff" in x["quote"] for x in contents(tmp_path / "r.html")["sentiment"]["quotes"]
    )
    assert not re.search("900123|ann@", (tmp_path / "r.html").read_text("utf-8"))
    assert "<th>complaints</th>" in (tmp_path / "r.html").read_text("utf-8")  # with scripts off
    cli(*command, "--no-texts")
    assert "Rude" not in (tmp_path / "r.html").read_text("utf-8")


def test_the_question_comes_from_the_heading_or_the_option(cli, table):
    command = "classify", table(**{"What could be better?": ["Nothing", "the food"]}), *LABELS
    run = cli(*command, "--sentiment")
    assert "to ask for complaints" in run.err
    assert [(x["sentiment"], x["complaints"]) for x in run.rows] == [
        ("positive", None),
        ("negative", "food"),
    ]
    run = cli(*command, "--sentiment", "--question", "What was good?")
    assert [x["sentiment"] for x in run.rows] == ["negative", "positive"]
    assert cli(*command, "--sentiment", "--question", "none").rows[1]["sentiment"] == "neutral"
    assert "Add --sentiment" in cli(*command, "--question", "praise").err


def test_each_question_column_is_its_own_question(cli, table):
    source = table(liked=["Nothing", "the staff"], disliked=["the food", "Nothing"])
    questions = "--question-column", "liked", "--question-column", "disliked"
    run = cli("classify", source, *LABELS, "--sentiment", *questions)
    assert [x["sentiment"] for x in run.rows] == ["negative", "negative", "positive", "positive"]
    assert '"liked" is taken to ask for praise' in run.err
    run = cli("discover", source, "--about", "complaints", "--topics", 1, *questions)
    assert [x["clause"] for x in run.rows][1:] == ["the food", None, None]


def test_ratings_teach_and_stated_sentiments_are_kept(cli, table):
    texts = ["zorby food", "blick food"] * 10 + ["The food was zorby"]
    command = "--sentiment", "--text-column", "text", "--ratings", "stars"
    source = table(text=texts, stars=[1, 5] * 10 + [None])
    assert cli("classify", source, *LABELS, *command).rows[-1]["complaints"] == "food"
    flipped = cli("classify", source, *LABELS, *command, "--rating-scale", 5, 1)
    assert flipped.rows[-1]["praise"] == "food"
    source = table(
        text=["Wonderful, perfect, delicious food", "Good food"], stars=["negative", None]
    )
    first = cli("classify", source, *LABELS, *command).rows[0]
    assert (first["sentiment"], first["complaints"], first["sentiment_by"]) == (
        "negative",
        "food",
        "user",
    )


def test_another_language_is_counted_and_gets_no_sentiment(cli, table):
    source = table(
        text=["Great food", "Rude staff", "Le personnel était très désagréable avec nous"]
    )
    run = cli("classify", source, *LABELS, "--sentiment")
    assert run.rows[2]["sentiment"] is None and "Texts with no sentiment: 1" in run.err


def test_a_spot_check_may_carry_sentiment(cli, table, tmp_path):
    source, check = (
        table(text=[f"Great food on day {n}" for n in range(200)]),
        tmp_path / "check.csv",
    )
    command = "classify", source, *LABELS, "--sentiment"
    cli(*command, "--spot-check", 120, "-o", check)
    drawn = pl.read_csv(check)
    assert drawn.columns[-3:] == ["checked", "checked_praise", "checked_complaints"]
    complaints = pl.Series(["food"] * 100 + [None] * 20)  # the last rows have only their labels
    drawn.with_columns(checked=pl.lit("food"), checked_complaints=complaints).write_csv(check)
    run = cli(*command, "--checked-from", check, "--tables", "-o", tmp_path / "out.xlsx")
    header, food, *_ = openpyxl.load_workbook(tmp_path / "out.xlsx")["Sentiment"].values
    figures = dict(zip(header, food, strict=True))
    assert figures["complaints"] == 0 and figures["corrected complaints"] > 180
    assert "corrected" in run.out


def test_discover_about_complaints_keeps_the_rows_and_names_what_is_wrong(cli, table, tmp_path):
    praise = ["Wonderful stay in Paris", "Lovely Rome, great city", "Perfect trip to Berlin"]
    faults = [
        "the street noise was awful",
        "the carpet was dirty",
        "it was too noisy",
        "a stained carpet",
    ]
    texts = [f"{good}, but {bad}." for good in praise for bad in faults] + praise
    page = tmp_path / "r.html"
    run = cli(
        "discover", table(text=texts), "--about", "complaints", "--topics", 2, "--report", page
    )
    assert [row["text"] for row in run.rows] == texts
    assert [row["clause"] for row in run.rows] == faults * 3 + [None] * 3
    names = " ".join(row["topic_name"] or "" for row in run.rows).lower()
    assert "nois" in names and "carpet" in names and not re.search("paris|wonderful|awful", names)
    found = contents(page)
    assert not {reason["term"] for reason in found["reasons"]} & {"paris", "rome", "stay"}
    assert "no complaints" in cli("discover", table(text=praise), "--about", "complaints").err
    assert cli("discover", table(text=texts), "--topics", 2, "--sentiment").rows[-1]["praise"]


def test_the_subject_as_a_whole_makes_no_topic(cli, table):
    verdicts = ["This hotel is awful", "We will never stay here again"]
    texts = [*verdicts, "The hotel was too noisy", "The carpet was dirty"] * 5
    run = cli("discover", table(text=texts), "--about", "complaints", "--topics", 2)
    assert "no topic: hotel, stay." in run.err
    assert [(row["sentiment"], row["topic"] >= 0) for row in run.rows[:4]] == [
        ("negative", has_topic) for has_topic in (False, False, True, True)
    ]


def test_explain_takes_a_sentiment_apart_and_info_reads_a_saved_table(cli, tmp_path):
    run = cli("explain", "Not helpful", "--sentiment")
    assert run.out.startswith("negative") and "[helpful], negated" in run.out
    run = cli("explain", "Nothing", "--sentiment", "--question", "What was good?", "--json")
    assert run.rows[0]["evidence"][0]["spans"] == [[0, 7]]
    SentimentModel().save(tmp_path / "tone.whytopic")
    assert "GoEmotions" in cli("info", tmp_path / "tone.whytopic").out
