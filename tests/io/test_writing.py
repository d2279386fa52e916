import csv
import errno
import json
import stat
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.atomic import replace_when_done
from whytopic.io.reading import open_table
from whytopic.io.table import Source, Table
from whytopic.io.writing import open_output, result_names

FORMATS = ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"]
pytestmark = pytest.mark.usefixtures("tiny_batches")


def write_frame(frame, path):
    table = Table("frame", Source(frame.columns, frame.height, lambda: iter([frame])))
    with open_output(path, table) as output:
        output.write(frame, {})


def convert(source, target, **options):
    table = open_table(source)
    with open_output(target, table, **options) as output:
        for batch in table.batches():
            output.write(batch, {"score": pl.Series([0.1] * len(batch), dtype=pl.Float32)})
    return target


def cells(path):
    return list(openpyxl.load_workbook(path).active.iter_rows())


@pytest.mark.parametrize("suffix", FORMATS + [f"{suffix}.gz" for suffix in FORMATS])
def test_every_row_comes_out_in_order_with_its_own_columns(save, tmp_path, suffix):
    table = open_table(save("a.csv", 'id,text,Topic\n007,"é, ""x""\ny",a\n1e5,,b\n-3,=1+1,c\n'))
    with open_output(tmp_path / f"out.{suffix}", table) as output:
        for batch, topics in zip(table.batches(), [[None, None], ["sums"]], strict=True):
            output.write(batch, {"topic": pl.Series(topics)})
    assert output.names == {"topic": "topic_2"}
    assert open_table(tmp_path / f"out.{suffix}").read().to_dict(as_series=False) == {
        "id": ["007", "1e5", "-3"],
        "text": ['é, "x"\ny', None, "=1+1"],
        "Topic": ["a", "b", "c"],
        "topic_2": [None, None, "sums"],
    }
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", f"out.{suffix}"}


@pytest.mark.parametrize("suffix", FORMATS)
def test_any_text_survives(tmp_path, suffix):
    characters = st.sampled_from("='+-@1 \t\r\n\",;\x00\x1b<r>é😀") | st.characters(codec="utf-8")

    @settings(max_examples=30, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.text(characters, min_size=1, max_size=12), min_size=1, max_size=8))
    def check(texts):
        write_frame(pl.DataFrame({"text": texts, "n": "row"}), tmp_path / f"a.{suffix}")
        assert open_table(tmp_path / f"a.{suffix}").read()["text"].to_list() == texts

    check()


@pytest.mark.parametrize("suffix", FORMATS)
def test_column_names_are_not_patterns(save, tmp_path, suffix):
    table = open_table(
        convert(save("a.csv", "text,*,^t.*$\na,b,c\nd,e,f"), tmp_path / f"b.{suffix}")
    )
    assert table.columns == ["text", "*", "^t.*$", "score"]
    assert table.sample(1, seed=0).row(0)[:3] in {("a", "b", "c"), ("d", "e", "f")}


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    risky = ["=1+1", "+1-555-0100", "-2+3", "@SUM(A1)", " =A1", "'=A1", "{=A1}", "<r>&</r>"]
    numbers = ["-5", "-1,234.5", "+3e-4", "-5%", "-"]
    frame = pl.DataFrame({"=text": risky + numbers})
    write_frame(frame, tmp_path / "a.csv")
    write_frame(frame, tmp_path / "a.xlsx")
    with (tmp_path / "a.csv").open(newline="") as stream:
        written = [row[0] for row in csv.reader(stream)]
    assert written == ["'" + text for text in ["=text", *risky[:-2]]] + risky[-2:] + numbers
    assert [(cell.data_type, cell.value) for (cell,) in cells(tmp_path / "a.xlsx")] == [
        ("s", text) for text in ["=text", *risky, *numbers]
    ]


def test_json_values_are_kept_whatever_their_types(save, tmp_path, capsysbinary):
    rows = [
        {"text": "a", "id": 2**70, "mixed": 1, "user": {"tags": ["x", 1]}},
        {"text": "b", "id": 1, "mixed": 2, "user": {"age": 3}},
        {"text": "c", "id": 2, "mixed": "2", "user": None, "late": True},
    ]
    source = save("a.jsonl", "\n".join(map(json.dumps, rows)))
    convert(source, None)
    printed = list(map(json.loads, capsysbinary.readouterr().out.splitlines()))
    assert printed == [{"late": None, **row, "score": 0.1} for row in rows]
    for suffix in ("csv", "parquet", "xlsx"):
        table = open_table(convert(source, tmp_path / f"b.{suffix}"))
        assert table.strings(table.read(), "id")[0] == str(2**70)
        assert table.strings(table.read(), "user") == ['{"tags":["x",1]}', '{"age":3}', None]


def test_parquet_types_reach_every_format(tmp_path):
    frame = pl.DataFrame(
        {
            "text": pl.Series(["a"] * 3, dtype=pl.Categorical),
            "id": 2**62,
            "price": Decimal("1.10"),
            "at": datetime(2024, 1, 2, 3, tzinfo=UTC),
            "old": date(1850, 1, 2),
            "clock": time(9, 30),
            "took": timedelta(hours=1),
            "raw": b"\xff",
            "tags": [[{"k": 1}], None, []],
        }
    )
    frame.write_parquet(tmp_path / "a.parquet")
    outputs = {s: convert(tmp_path / "a.parquet", tmp_path / f"b.{s}") for s in FORMATS}
    assert pl.read_parquet(outputs["parquet"]).drop("score").equals(frame)
    assert outputs["csv"].read_text().splitlines()[1] == (
        f"a,{2**62},1.10,2024-01-02 03:00:00+00:00,1850-01-02,"
        '09:30:00,PT1H,/w==,"[{""k"":1}]",0.1'
    )
    assert [row["tags"] for row in json.loads(outputs["json"].read_text())] == [
        [{"k": 1}],
        None,
        [],
    ]
    assert [cell.value for cell in cells(outputs["xlsx"])[1]] == [
        *("a", str(2**62), 1.1, "2024-01-02 03:00:00+00:00", "1850-01-02"),
        *(time(9, 30), timedelta(hours=1), "/w==", '[{"k":1}]', 0.1),
    ]


@pytest.mark.parametrize(
    ("value", "kind", "options", "expected"),
    [
        (
            datetime(9999, 12, 31, 23),
            pa.timestamp("us"),
            {"use_deprecated_int96_timestamps": True, "store_schema": False},
            "9999-12-31 23:00:00",
        ),
        ([(1, "a")], pa.map_(pa.int32(), pa.string()), {}, '{"1":"a"}'),
        (
            [[(date(2024, 1, 2), 1)]],
            pa.list_(pa.map_(pa.date32(), pa.int8())),
            {},
            '[{"2024-01-02":1}]',
        ),
        ('{"a":1}', pa.json_(), {}, '{"a":1}'),
        ('{"a":1}', pa.json_(), {"store_schema": False}, '{"a":1}'),
        (Decimal("1" * 48 + ".25"), pa.decimal256(50, 2), {}, "1" * 48 + ".25"),
        ([Decimal("1.25")], pa.list_(pa.decimal256(50, 2)), {}, '["1.25"]'),
        (Decimal("1.25"), pa.decimal256(50, 2), {"store_schema": False}, "1.25"),
    ],
)
def test_the_types_of_other_parquet_writers(tmp_path, value, kind, options, expected):
    columns = {"text": ["a", "b"], "v": pa.array([value, None], kind)}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet", **options)
    for suffix in FORMATS:
        table = open_table(convert(tmp_path / "a.parquet", tmp_path / f"b.{suffix}"))
        assert table.strings(table.read(), "v") == [expected, None], suffix
        assert table.sample(1).height == 1


def test_a_far_date_within_a_list_of_structs(tmp_path):
    rows = {"text": ["a"], "v": [[{"until": datetime(9999, 12, 31), "n": 1}]]}
    as_spark_does = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    pq.write_table(pa.table(rows), tmp_path / "a.parquet", **as_spark_does)
    assert open_table(tmp_path / "a.parquet").read().to_dict(as_series=False) == rows


def test_excels_escapes_and_its_limit(save, tmp_path):
    source = save("a.csv", "text,Due_x0020_Date\n_x000D_ _x005F_,b\n")
    table = open_table(convert(convert(source, tmp_path / "b.xlsx"), tmp_path / "c.xlsx"))
    assert table.read()[:, :2].equals(open_table(source).read())
    with pytest.raises(InputError, match="32,767"):
        write_frame(pl.DataFrame({"text": ["😀" * 20_000]}), tmp_path / "d.xlsx")


@pytest.mark.parametrize(
    ("names", "taken", "expected"),
    [
        ("topic score", "topic", "topic_2 score"),
        ("topic score", "topic topic_2", "new_topic new_score"),
        ("topic topic_2 answer", "Topic answer", "new_topic new_topic_2 answer_2"),
        ("topic topic_2", "topic_2 new_topic", "new2_topic new2_topic_2"),
    ],
)
def test_no_result_is_named_like_another_rank(names, taken, expected):
    assert list(result_names(names.split(), taken.split()).values()) == expected.split()


def test_an_input_is_not_replaced_after_a_guess(save):
    source = save("a.csv", content := "text\nŁukasz scored twice\n".encode("cp1250"))
    with pytest.warns(WhytopicWarning), pytest.raises(InputError, match="`encoding`"):
        convert(source, source, overwrite_input=True)
    assert source.read_bytes() == content


def test_a_workbook_keeps_its_dates_and_number_formats(save, tmp_path):
    day = datetime(2024, 3, 1)
    source = save("a.xlsx", {"S": [["text", "day", "zip"], ["a", day, 7], ["b", "soon", "007"]]})
    book = openpyxl.load_workbook(source)
    book.active["C2"].number_format = "00000"
    book.save(source)
    _, first, second = cells(convert(source, tmp_path / "b.xlsx"))
    assert [cell.value for cell in first + second] == ["a", day, 7, 0.1, "b", "soon", "007", 0.1]
    assert first[2].number_format == "00000"


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
def test_a_csv_is_written_for_the_excel_that_it_came_from(save, tmp_path):
    source = save("a.csv", "text;prix\r\ncafé;1,5\r\n".encode("cp1252"))
    written = convert(source, tmp_path / "b.csv").read_bytes()
    assert written == "text;prix;score\r\ncafé;1,5;0,1\r\n".encode("utf-8-sig")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("b.doc", "End it in"),
        ("absent/b.csv", "no folder"),
        ("folder.csv", "is a folder"),
        ("a.csv", "is the input"),
        ("link.csv", "is the input"),
        ("b.xlsx", "'text' in row 3 .* 32,767"),
    ],
)
def test_a_bad_output_fails_on_opening(save, tmp_path, name, message):
    source = save("a.csv", "text\na\nb\n" + "x" * 32_768)
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(InputError, match=message), open_output(tmp_path / name, open_table(source)):
        pytest.fail("The output was opened.")
    assert len(list(tmp_path.iterdir())) == 3


def test_too_many_rows_for_a_sheet(tmp_path):
    with pytest.raises(InputError, match="1,048,575 rows"):
        write_frame(pl.DataFrame({"n": np.arange(1_048_576)}), tmp_path / "a.xlsx")


def test_the_input_is_replaced_on_request_and_stays_private(save):
    source = save("a.csv", "text\na\nb\nc\n")
    source.chmod(0o600)
    convert(source, source, overwrite_input=True)
    assert source.read_text() == "text,score\na,0.1\nb,0.1\nc,0.1\n"
    assert stat.S_IMODE(source.stat().st_mode) == 0o600


@pytest.mark.parametrize("suffix", FORMATS)
def test_ctrl_c_leaves_the_earlier_file(save, tmp_path, suffix):
    table, target = open_table(save("a.txt", "a\nb\nc")), save(f"b.{suffix}", "earlier")
    with pytest.raises(KeyboardInterrupt), open_output(target, table) as output:
        output.write(next(table.batches()), {})
        raise KeyboardInterrupt
    assert target.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_full_disk_is_named_and_leaves_nothing(tmp_path):
    with pytest.raises(InputError, match="disk space"), replace_when_done(tmp_path / "a") as path:
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not list(tmp_path.iterdir())


def test_a_workbook_is_never_replaced_by_its_results(tmp_path):
    path = tmp_path / "book.xlsx"
    write_frame(pl.DataFrame({"text": ["a few words"]}), path)
    with pytest.raises(InputError, match="other sheets"):
        open_output(path, open_table(path), overwrite_input=True).__enter__()
