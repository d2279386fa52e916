"""Files as survey, statistics, meeting and coding tools export them."""

import csv
import io
import json
from datetime import datetime

import openpyxl
import polars as pl
import pyreadstat
import pytest

from whytopic import read_labels
from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.dates import parse_dates
from whytopic.io.reading import ReadOptions, open_table

pytestmark = pytest.mark.filterwarnings("ignore:.*as one header")
ANSWERS = ["The bus is late, every morning", "Rent takes half my wage", "Nobody came to help"]
QUESTION = "What should we do first?"
CODES = ["StartDate", "Progress", "ResponseId", "Q1", "Q2"]
LABELS = ["Start Date", "Progress", "Response ID", "Satisfied?", "What should\nwe do first?"]
IDS = [json.dumps({"ImportId": code}) for code in CODES]
ROWS = [[f"2024-01-2{n} 09:00:00", "100", f"R_{n}", "Yes", a] for n, a in enumerate(ANSWERS)]
MONKEY = [
    ["Respondent ID", "Start Date", "Which apply?", "", QUESTION],
    ["", "", "Resident", "Visitor", "Open-Ended Response"],
    *([f"11{n}", f"01/2{n}/2024 09:00:00 AM", "", "Visitor", a] for n, a in enumerate(ANSWERS)),
]
SURVEYS = {
    "qualtrics": [CODES, LABELS, IDS, *ROWS],
    "qualtrics without ids": [CODES, LABELS, *ROWS],
    "qualtrics in German": [CODES, ["Startdatum", "Fortschritt", "Antwort", *LABELS[3:]], *ROWS],
    "surveymonkey": MONKEY,
    "surveymonkey in French": [MONKEY[0], [*MONKEY[1][:4], ""], *MONKEY[2:]],
}


def as_csv(rows, delimiter=","):
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("tool", SURVEYS)
@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_further_header_rows_are_no_respondents(save, tool, kind):
    rows = SURVEYS[tool]
    content = {"csv": as_csv(rows), "tsv": as_csv(rows, "\t").encode("utf-16"), "xlsx": {"S": rows}}
    with pytest.warns(WhytopicWarning, match="Rows 1 to [23] .* one header"):
        table = open_table(save(f"a.{kind}", content[kind]))
    assert (table.text_columns, table.texts(table.read())) == ([QUESTION], ANSWERS)
    assert parse_dates(table.read()[table.column("Start Date")])[0] == datetime(2024, 1, 20, 9)
    assert list(table.file_rows()) == list(range(len(rows) - 2, len(rows) + 1))


@pytest.mark.parametrize(("header_row", "name"), [(None, "q2"), (1, "Q2"), (2, QUESTION)])
def test_a_question_is_also_known_by_its_code(save, texts, header_row, name):
    path = save("a.csv", as_csv(SURVEYS["qualtrics"]))
    assert texts(path, text_columns=(name,), header_row=header_row) == ANSWERS


def test_blank_lines_and_moved_columns_do_not_hide_a_survey(save, texts):
    assert texts(save("a.csv", as_csv(SURVEYS["qualtrics"]).replace("\r", "\r\r"))) == ANSWERS
    assert texts(save("a.csv", as_csv([row[-1], *row[:-1]] for row in MONKEY))) == ANSWERS


def test_options_and_repeated_questions_get_distinct_names(save):
    assert open_table(save("a.csv", as_csv(MONKEY))).columns[2:4] == [
        "Which apply? - Resident",
        "Which apply? - Visitor",
    ]
    twice = [CODES, [*LABELS[:3], "Why?", "Why?"], IDS, *ROWS]
    assert open_table(save("a.csv", as_csv(twice))).columns[3:] == ["Q1: Why?", "Q2: Why?"]


@pytest.mark.parametrize(
    "first",
    [
        ["unknown", "n/a", "Late"],
        ["not given", "not given", "Late"],
        ["", "", "Late"],
        ["1", "", ""],
    ],
)
def test_an_odd_first_respondent_stays(save, first):
    rows = [["age", "trips", "text"], first, *([n, n, a] for n, a in enumerate(ANSWERS))]
    assert open_table(save("a.csv", as_csv(rows))).count() == 4


def test_a_merged_cell_holds_for_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["line", "text"],
        ["City", "a"],
        [None, "b"],
        ["Coast", "c"],
        [],
        [None, "d"],
        ["Hills", "e"],
        [None, ""],
    ]:
        book.active.append(row)
    for cells in "A2:A3", "A4:A5", "B4:B5", "A7:A8":
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    rows = open_table(tmp_path / "a.xlsx").read().rows()
    assert rows == [
        ("City", "a"),
        ("City", "b"),
        ("Coast", "c"),
        (None, "d"),
        ("Hills", "e"),
        ("Hills", None),
    ]


@pytest.mark.parametrize("name", ["a.sav", "a.zsav"])
def test_spss_with_its_labels(tmp_path, tiny_batches, name):
    day = datetime(2024, 3, 25, 10)
    frame = pl.DataFrame({"id": [1.0, 2.0, 3.0], "v1": [1, 2, 9], "at": day, "q2": ANSWERS})
    pyreadstat.write_sav(
        frame,
        tmp_path / name,
        column_labels={"v1": "Region", "q2": QUESTION},
        variable_value_labels={"v1": {1: "North", 2: "South"}},
        missing_ranges={"v1": [9]},
        compress=name == "a.zsav",
    )
    table = open_table(tmp_path / name, ReadOptions(("q2",)))
    assert table.read().to_dict(as_series=False) == {
        "id": [1, 2, 3],
        "Region": ["North", "South", None],
        "at": [day] * 3,
        QUESTION: ANSWERS,
    }
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        open_table(tmp_path / name)


def transcript(cues, kind):
    mark = "." if kind == "vtt" else ","
    blocks = [
        f"{n + 1}\n00:0{n}:01{mark}000 --> 00:0{n}:06{mark}500\n{c}\n" for n, c in enumerate(cues)
    ]
    return "\n".join(["WEBVTT\n", "NOTE by a program\n"] * (kind == "vtt") + blocks)


@pytest.mark.parametrize("kind", ["vtt", "srt"])
@pytest.mark.parametrize("cue", ["<v {}>{}</v>", "{}: {}", "[{}] {}", ">> {}: <i>{}</i>"])
def test_a_transcript_gives_a_row_for_each_cue(save, kind, cue):
    cues = cue.format("Ana Lopez", "The bus\nis late"), cue.format("Tom", "Rent: too high")
    content = transcript(cues, kind).replace("\n", "\r\n").encode("utf-8-sig")
    for name in f"a.{kind}", "a.txt":
        assert open_table(save(name, content)).read().drop("file").rows() == [
            ("00:00:01.000", "00:00:06.500", "Ana Lopez", "The bus is late"),
            ("00:01:01.000", "00:01:06.500", "Tom", "Rent: too high"),
        ]


def test_a_folder_of_transcripts_with_and_without_speakers(save, tmp_path):
    save("in/a.srt", transcript(["Ana: Hello", "and welcome", "Tom: Thanks", "Ana: So"], "srt"))
    save("in/b.vtt", transcript(["One thing: the rent", "It is high", "Very high"], "vtt"))
    rows = open_table(tmp_path / "in").read()
    assert rows["speaker"].to_list() == ["Ana", "Ana", "Tom", "Ana", None, None, None]
    assert rows.row(4)[::4] == ("b.vtt", "One thing: the rent")


def test_rolling_captions_give_each_line_once(save, texts):
    bus, rent = "the<00:00:02.000><c> bus</c>", "the<00:02:02.000><c> rent</c>"
    cues = f" \n{bus}", "the bus\n ", f"the bus\n{rent}", "the rent\n "
    assert texts(save("a.vtt", transcript(cues, "vtt"))) == ["the bus", "the rent"]


def test_an_empty_cue_is_left_out_and_a_caller_is_a_speaker(save):
    cues = "Ana: Hello", "", "16175550100: The bus is late"
    rows = open_table(save("a.srt", transcript(cues, "srt"))).read()
    assert rows["speaker"].to_list() == ["Ana", "16175550100"]


def test_lines_of_spaces_between_blocks_are_passed_over(save, texts):
    content = transcript(["Hello", "Bye"], "vtt").replace("\n\n", "\n\n   \n\n  \n")
    assert texts(save("a.vtt", content)) == ["Hello", "Bye"]


def test_a_broken_cue_is_named(save):
    with pytest.raises(InputError, match="line"):
        open_table(save("a.vtt", transcript(["Hello", "Bye"], "vtt").replace("01:06.500", "soon")))


TAGUETTE = [["tag", "description", "number of highlights"], ["housing", "Rent and homes", 4]]
REFI = """<?xml version="1.0" encoding="utf-8"?>
<CodeBook xmlns="urn:QDA-XML:codebook:1.0"><Codes><Code guid="1" name="housing" isCodable="true">
<Description>Rent and homes</Description></Code></Codes></CodeBook>"""


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", as_csv(TAGUETTE)), ("a.xlsx", {"S": TAGUETTE}), ("a.qdc", REFI)]
)
def test_a_codebook_from_taguette(save, name, content):
    plain = save("b.csv", "label,description\nhousing,Rent and homes\n")
    assert read_labels(save(name, content)) == read_labels(plain)
