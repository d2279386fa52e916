import json
import re

import openpyxl
import polars as pl
import pytest

BOTH = "Astronauts in orbit played football and tennis on the space station."
LABELS = "--labels", "space,sport", "--multi-label", "--no-fit"


@pytest.fixture
def survey(tmp_path):
    """In the north and in 2025 it is all rockets; 20 texts have both labels, and 10 are empty."""
    texts = ["a rocket in orbit"] * 40 + ["a football match"] * 30 + [BOTH] * 20 + [None] * 10
    early = [row < 40 for row in range(100)]
    columns = {
        "date": ["2025-06-01" if is_early else "2026-06-01" for is_early in early],
        "area": ["=north" if is_early else "south" for is_early in early],
        "text": texts,
    }
    pl.DataFrame(columns).write_csv(tmp_path / "survey.csv")
    return tmp_path / "survey.csv"


def test_the_summary_counts_each_labels_texts(cli, survey):
    assert "space: 60, sport: 50, no label: 10" in cli("classify", survey, *LABELS).err


def test_groups_and_periods_need_no_report(cli, survey):
    run = cli("classify", survey, *LABELS, "--group-column", "AREA", "--time-column", "date")
    shown = " ".join(run.err.split())
    assert len(run.rows) == 100
    assert "space 60 66.7% sport 50 55.6% (no label) 0 0.0% (all answers) 90" in shown
    assert "the response rate is 90.0%" in shown
    assert "south 50 83% sport 100%, space 40%" in shown
    assert "sport is rising: 0% before Q2 2026, and 100% since Q2 2026" in shown
    assert "space is more common in “=north”: 100% against 40% elsewhere" in shown


def test_a_workbook_for_an_analyst(cli, survey, tmp_path):
    path, options = tmp_path / "coded.xlsx", ("--group-column", "area", "--tables")
    assert cli("classify", survey, *LABELS, *options, "--label-columns", "-o", path).code == 0
    book = openpyxl.load_workbook(path)
    assert book.sheetnames[1:] == ["Codebook", "Counts", "By group", "Group differences"]
    header, *rows = book.worksheets[0].values
    assert header[-2:] == ("space", "sport")
    assert [sum(row[at] for row in rows) for at in (-2, -1)] == [60, 50]
    assert list(book["Counts"].values)[1:3] == [
        ("space", 60, pytest.approx(6 / 9)),
        ("sport", 50, pytest.approx(5 / 9)),
    ]
    assert book["Counts"]["C2"].number_format == book["By group"]["C2"].number_format == "0.0%"
    assert (book["By group"]["B1"].value, book["By group"]["B1"].data_type) == (
        "=north: count",
        "s",
    )
    assert len(cli("classify", path, *LABELS).rows) == 100


def test_discovered_topics_get_columns_and_sheets_too(cli, news_file, tmp_path):
    path = tmp_path / "topics.xlsx"
    cli("discover", news_file, "--topics", 3, "--label-columns", "--tables", "-o", path)
    book = openpyxl.load_workbook(path)
    header, *rows = book.worksheets[0].values
    assert [row[1] for row in book["Codebook"].values][1:] == list(header[-3:])
    assert all(row[-3:].index(1) == row[header.index("topic")] for row in rows)


@pytest.fixture
def spot_check(cli, survey, tmp_path):
    """Draws 50 rows, and gives a function that fills them in and counts with them."""
    path = tmp_path / "check.csv"
    cli("classify", survey, *LABELS, "--spot-check", 50, "-o", path)
    rows = pl.read_csv(path)

    def count(**columns):
        rows.with_columns(**columns).write_csv(path)
        return cli("classify", survey, *LABELS, "--checked-from", path)

    return count


def test_a_spot_check_corrects_the_shares(cli, spot_check, survey, tmp_path):
    truth = {"a rocket in orbit": "none", "a football match": "Sport", BOTH: "space; sport"}
    shown = " ".join(spot_check(checked=pl.col("text").replace(truth)).err.split())
    figures = re.search(r"space 60 66.7% (\S+)% (\S+)% to (\S+)%", shown).groups()
    _, low, high = map(float, figures)
    assert low < 100 * 20 / 90 < high < 45
    again = cli("classify", survey, *LABELS, "--spot-check", 5, "-o", tmp_path / "check.csv")
    assert "holds your answers" in again.err


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"checked": pl.when(pl.row_index() % 2 == 0).then(pl.lit("none"))}, "Row 2 .* is blank"),
        ({"checked": pl.lit("spice")}, "Row 1 .* 'spice'"),
        ({"checked": pl.lit("none"), "text": pl.lit("another text")}, "row 1 .* is not in"),
        ({}, "is empty"),
    ],
)
def test_a_skewed_or_mistaken_check_is_refused(spot_check, columns, cause):
    run = spot_check(**columns)
    assert (run.code, run.out) == (1, "")
    assert re.search(cause, run.err)


def test_a_spot_check_draws_no_skipped_row(cli, tmp_path):
    texts = ["a rocket", "No comment", "n/a", None, "zzqx", "football"]
    pl.DataFrame({"id": range(6), "text": texts}).write_csv(tmp_path / "in.csv")
    rows = cli("classify", tmp_path / "in.csv", *LABELS, "--spot-check", 6).rows
    assert sorted(row["text"] for row in rows) == ["a rocket", "football"]


@pytest.fixture
def reviews(tmp_path):
    """Football falls within the old product, and the new one brings much of it."""
    rows = []
    for wave, year, product, sport, space in [
        *[("Spring", 2024, "old", 30, 170), ("Summer", 2025, "old", 30, 170)],
        *[("Autumn", 2026, "old", 6, 194), ("Autumn", 2026, "new", 180, 20)],
    ]:
        texts = ["a football match"] * sport + ["a rocket in orbit"] * space
        rows += [(wave, year, product, "0,5" if product == "new" else "2", x) for x in texts]
    columns = ["wave", "year", "product", "weight", "text"]
    pl.DataFrame(rows, columns, orient="row").write_csv(tmp_path / "reviews.csv")
    return tmp_path / "reviews.csv"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--time-column year", "sport seems to be rising, but the mix of “product” explains it"),
        ("--time-column year --hold-constant product", "sport is falling with “product” held"),
        ("--time-column year --since 2025", "15% before 2025, and 36% since 2025"),
        ("--time-column year --waves 2024 2025", "by more than chance (in 2025, against in 2024)"),
        ("--time-column wave --waves spring AUTUMN", "15% in Spring, and 46% in Autumn"),
        ("--weight-column weight", "sport 246 17.1%"),
        ("--time-column wave --waves Spring Winter", "The waves are: Autumn, Spring, Summer"),
        ("--time-column year --since 2030", "no texts since 2030"),
        ("--time-column year --hold-constant year", "No group has texts both"),
        ("--since 2025", "Add --time-column"),
        ("--weight-column product", "The weight 'old' is not a number"),
    ],
)
def test_what_changed(cli, reviews, options, said):
    assert said in " ".join(cli("classify", reviews, *LABELS, *options.split()).err.split())


def test_discovered_topics_shares_are_of_the_answers(cli, tmp_path):
    texts = ["A rocket in orbit"] * 20 + ["A football match"] * 20 + ["n/a"] * 40
    texts += ["Je voudrais que le train soit à l'heure pour une fois dans la semaine"] * 10
    pl.DataFrame({"text": texts}).write_csv(tmp_path / "in.csv")
    assert (
        re.findall(r" 20 +(\d+)%", cli("discover", tmp_path / "in.csv", "--topics", 2).err)
        == ["40"] * 2
    )


def test_a_review_is_no_random_sample(cli, survey, tmp_path):
    cli("classify", survey, *LABELS, "--review", 3, "-o", tmp_path / "review.csv")
    run = cli("classify", survey, *LABELS, "--checked-from", tmp_path / "review.csv")
    assert "--spot-check" in run.err


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_report_gives_ids_or_else_a_spreadsheets_rows(cli, tmp_path, extension):
    rows = [["A survey"], [], ["Ticket ID", "text"], ["T1", "a rocket"], ["T2", "in\norbit"], []]
    rows.append([None, "football"])
    path, book = tmp_path / f"in.{extension}", openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    if extension == "csv":
        path.write_text('A survey\n\nTicket ID,text\nT1,a rocket\nT2,"in\norbit"\n\n,football\n')
    cli("classify", path, *LABELS, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    texts = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])["texts"]
    assert [text.get("id") or text["fileRow"] for text in texts] == ["T1", "T2", 7]


@pytest.mark.parametrize("command", [("classify", *LABELS[:3]), ("discover", "--topics", 2)])
def test_a_row_for_each_passage(cli, news, tmp_path, command):
    def about(label):
        return " ".join([t for t, its in zip(*news, strict=True) if its == label][:6])

    texts = [f"{about('space')}\n\n{about('sport')}", None, "A rocket in orbit"]
    pl.DataFrame({"start": ["a", "b", "c"], "text": texts}).write_csv(tmp_path / "in.csv")
    run = cli(command[0], tmp_path / "in.csv", *command[1:], "--passages", "--tables")
    assert [(row["start"], row["row"], row["passage"]) for row in run.rows] == [
        *[("a", 2, 1), ("a", 2, 2), ("b", 3, 1), ("c", 4, 1)]
    ]
    first, second, empty, short = run.rows
    assert [texts[0][row["start_2"] : row["end"]] for row in (first, second)] == [
        *[first["text"], about("sport")]
    ]
    if command[0] == "classify":
        assert [row["topic"] for row in (first, second, short)] == ["space", "sport", "space"]
    assert empty["text"] is None


def test_the_passages_of_one_text_are_no_trend(cli, tmp_path):
    texts = ["\n\n".join([line * 9] * 40) for line in ("A rocket in orbit. ", "A football match. ")]
    table = {"date": ["2025", "2026"], "area": ["a", "b"], "text": texts}
    pl.DataFrame(table).write_csv(tmp_path / "in.csv")
    columns = "--time-column", "date", "--group-column", "area"
    run = cli("classify", tmp_path / "in.csv", *LABELS, "--passages", *columns)
    assert "space: 40, sport: 40" in run.err
    assert "No label rises or falls" in run.err and "No group differs" in run.err
