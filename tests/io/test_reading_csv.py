import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whytopic.errors import InputError, WhytopicWarning
from whytopic.io import limits
from whytopic.io.files import File
from whytopic.io.readers.csv_records import Dialect
from whytopic.io.readers.csv_rows import Body
from whytopic.io.reading import open_table

pytestmark = pytest.mark.filterwarnings("ignore:.*(not UTF-8|taken as the header|footer)")
TEXTS = ["The café’s card reader broke, twice", "No refund yet; it cost €20"]
CLEAN = f'id,text\n007,"{TEXTS[0]}"\n008,{TEXTS[1]}\n'
SEMICOLONS = f'id;text\n007;{TEXTS[0]}\n008;"{TEXTS[1]}"\n'
TABS = f"id\ttext\n007\t{TEXTS[0]}\n008\t{TEXTS[1]}\n"

AS_SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": TABS,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": TABS.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + TABS).encode("utf-16-be"),
    "old mac": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n") + ",\n,\n",
    "title": "Feedback,\n,\n" + CLEAN,
    "title with a comma": "Survey, March\n\n" + SEMICOLONS,
    "comments": "# Exported: 1 May, 9:00, by us\n# Source: shop\n" + CLEAN,
    "title as wide as the table": "Survey,2024\n\n" + CLEAN,
    "double-spaced": CLEAN.replace("\n", "\r\r\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "excel hint": "sep=;\n" + SEMICOLONS,
    "padded": CLEAN.replace("7,", "7, ").replace("8,", "8, ").replace("id,", "id, "),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "trailing delimiter in rows": CLEAN.replace('"\n', '",\n'),
    "spaces in header": CLEAN.replace("id,text", "id ,text "),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_file_as_saved_gives_the_clean_rows(save, how):
    table = open_table(save("a.csv", AS_SAVED[how]))
    assert table.read().to_dict(as_series=False) == {"id": ["007", "008"], "text": TEXTS}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('Text,n\n"one\r\ntwo ""2""",1\n', ['one\r\ntwo "2"']),
        ("text\nSlow, and rude\nCheap, but late\n", ["Slow, and rude", "Cheap, but late"]),
        ("text\nSlow, rude, cold\nFine\n", ["Slow, rude, cold", "Fine"]),
        ('text\nfirst\n""\nthird\n', ["first", None, "third"]),
        ("id,text,n\n1\n2,NA\n3,#1 pick,4\n", [None, "NA", "#1 pick"]),
        ("id,text,n\n1,late\n2,cold\n3,fine,4\n", ["late", "cold", "fine"]),
        ('id,text\n1,"Hello\nThanks, Ann"\n', ["Hello\nThanks, Ann"]),
        ('id,text\n1,"See\n1,2"\n2,"Hi\nthere"\n', ["See\n1,2", "Hi\nthere"]),
        ('id\ttext\n1\t"Best\n2\tOrbit\n3\t6 ft 2"\n', ['"Best', "Orbit", '6 ft 2"']),
        ("text,n\nx^2 looks like zlib,1", ["x^2 looks like zlib"]),
        (',text\n0,a 5" screen\n', ['a 5" screen']),
        ('id\ttext\n1\t"Great" he said\n2\t"Never closed\n', ['"Great" he said', '"Never closed']),
        ("id,type,note\n1,comment,It came a week late\n", ["It came a week late"]),
        ("Who,,What\nid,age,note\n1,40,It came a week late\n", ["It came a week late"]),
        ("Time,What did you like about us?\n9:00,The staff were kind\n", ["The staff were kind"]),
        ('Shop report\n""\ntext\nThe staff were kind\n', ["The staff were kind"]),
        ("Feedback\nid,note\n1,The staff were kind\n", ["The staff were kind"]),
        (
            "Day,Tell us what you think of it\n2024-01-02,The staff were kind\n",
            ["The staff were kind"],
        ),
        ("Customer feedback\nThe staff were kind\n", ["The staff were kind"]),
        ("review,note\n5,The staff were kind\n", ["The staff were kind"]),
        ("id,内容x\n1,包裹晚了一个星期才到\n", ["包裹晚了一个星期才到"]),
    ],
)
def test_texts(save, texts, content, expected):
    assert texts(save("a.csv", content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,ok\n2,Slow, and rude\n", "Line 3 .* 3 cells for 2 columns"),
        ('id,text\n1,ok\n2,"open\n3,lost\n', "Line 3 .* quote"),
        ("1,The parcel came a week late\n2,The staff were kind\n", "header_row=0"),
        ("good,pos\nbad,neg\nfine,pos\n", "header_row=0"),
        ("pros,cons\nIt is very fast,It is far too loud\n", "text_column.*'pros', 'cons'"),
        ("text,text\nIt is very fast,It is far too loud\n", "'text', 'text_2'"),
        ("id,text\n", "no rows"),
        ('id,text\n1,ok\n2,"Best game, he said\n3,In orbit\n4,He is 6 ft 2"\n', "Line 3 .* quote"),
        ('text,team\n"Best game,red\nHe is 6 ft 2",blue\n', "Line 2 .* quote"),
        (
            "id,text,team\n1,He scored\nand then fell,red\n2,In orbit,blue\n",
            "Line 3 .* line breaks",
        ),
        ("id,text,team\n1,Hi\n\nHe scored\nThanks,red\n", "Line 5 .* line breaks"),
        ("id,text\n1,He scored\nand then fell\n2,In orbit\n", "Line 3 .* line breaks"),
        ("text,team\nHe scored\nand then fell,red\n", "Line 3 .* line breaks"),
        ("Goal kick,red\nThe rocket reached orbit,blue\n", "header_row=0"),
        ("id,status\n1,open\n2,closed\n", "text_column"),
        ("Parcel late\nStaff were rude\n", "header_row=0"),
        (b"text\n" + "café\n".encode() * 20_000 + b"caf\xe9", "not utf-8 text throughout"),
        ("", "is empty"),
        (CLEAN.encode("utf-16-le"), "`encoding"),
        (gzip.compress(CLEAN.encode())[:-9], "not a whole gzip"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(save, texts, content, message):
    with pytest.raises(InputError, match=message):
        texts(save("a.csv", content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,text\nJosé,He scored\n".encode("cp1252"), "Windows-1252.*'José'.*`encoding"),
        ("name,text\nŁukasz,He scored\n".encode("cp1250"), "Windows-1250.*'Łukasz'.*cp1250"),
        ("Great,red\nThe rocket reached orbit,blue\n", "Row 1 .*'Great'.* header"),
        ("id,text\n1,He scored\nExported today\n", "Line 3 .* footer"),
    ],
)
def test_a_guess_is_named(save, content, message):
    with pytest.warns(WhytopicWarning, match=message):
        open_table(save("a.csv", content))


@pytest.mark.parametrize("batch_bytes", [3, 1000])
def test_records_are_those_of_the_standard_library(save, monkeypatch, batch_bytes):
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
    monkeypatch.setattr("whytopic.io.readers.csv_rows._could_continue", lambda *rows: False)
    monkeypatch.setattr(Body, "_looks_merged", lambda *row: False)
    pieces = ["é", "a b", " ", '"', '""', '"a,""b"""', '"\r\n"', ",", ",", "\n", "\r\n", "\r"]
    contents = st.lists(st.sampled_from(pieces), max_size=12)
    dialects = st.builds(Dialect, st.sampled_from(",\t§"), st.booleans(), st.booleans())

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(contents, dialects, st.sampled_from(["utf-8", "utf-16"]))
    def check(parts, dialect, encoding):
        content = "".join(parts).replace(",", dialect.delimiter)
        file = File(save("a.csv", content.encode(encoding)), "a.csv", encoding)
        reader = csv.reader(
            io.StringIO(content, newline=""),
            delimiter=dialect.delimiter,
            skipinitialspace=dialect.is_padded,
            quoting=csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE,
            strict=True,
        )
        try:
            rows = {n: row for n, row in enumerate(reader) if "".join(row).strip()}
        except csv.Error:
            with pytest.raises(InputError, match="quote"):
                Body(file, dialect, 0, 13)
            return
        body = Body(file, dialect, 0, 13)
        found = [row for frame in body.frames() for row in frame.fill_null("").rows()]
        assert found == [(*row, *[""] * 13)[:13] for row in rows.values()]
        assert sorted({*range(body.size)} - {*body.left_out}) == list(rows)

    check()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It cost £5", "cp1252"),
        ("café was très nice", "cp1252"),
        ("Paczka przyszła tydzień później", "cp1250"),
        ("Kargo bir hafta geç ulaştı", "cp1254"),
        ("Посылка пришла на неделю позже", "cp1251"),
        ("包裹晚了一个星期才到", "gb18030"),
    ],
)
def test_a_code_page_is_found_and_named(save, texts, text, encoding):
    with pytest.warns(WhytopicWarning, match=f"`encoding='{encoding}'`"):
        assert texts(save("a.csv", f'id,text\n1,"{text}"\n'.encode(encoding))) == [text]


def test_flags_settle_it(save, texts):
    path = save("a.dat", "1^Привет^мир\n".encode("cp1251"))
    flags = {"format": "csv", "delimiter": "^", "encoding": "cp1251", "header_row": 0}
    assert texts(path, text_columns=("Column 2", "column_3"), **flags) == ["Привет\nмир"]


def test_the_only_accent_may_come_late_in_a_large_file(save, texts):
    content = "text\n" + "plain words\n" * 20_000 + "café\n"
    assert texts(save("a.csv", content.encode("cp1252")))[-1] == "café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_large_file_is_not_judged_by_half_a_character(save, texts, encoding, shift):
    text = "x" * shift + "😀" * 2_000_000
    assert texts(save("a.txt", text.encode(encoding))) == [text]
