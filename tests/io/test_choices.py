"""The sheet and the column are taken where that is plain, and asked for where it is not."""

import pytest

from whytopic import read_labels
from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.reading import open_table

pytestmark = pytest.mark.filterwarnings("error::whytopic.errors.WhytopicWarning")
ANSWERS = [f"The train was {n} minutes late again" for n in range(12)]
CODES = [["code", "description"], ["delays", "Late or cancelled trains"], ["wifi", "The internet"]]


def sheet(title, answers=ANSWERS):
    return [["id", title], *enumerate(answers)]


def csv_of(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "other",
    [
        sheet("Your remarks on the trip"),
        sheet("Your remarks on the trip", ANSWERS[:2]),
        sheet("What went wrong?", ["wifi", "fares"]),
        [["Your remarks"], *([answer] for answer in ANSWERS[:3])],
        [["code", "response"], ["A1", ANSWERS[0]]],
    ],
)
def test_a_second_sheet_of_answers_is_asked_about(save, other):
    with pytest.raises(InputError, match="`sheet='Jan'`, `sheet='Feb'`"):
        open_table(save("a.xlsx", {"Jan": sheet("comment"), "Feb": other}))


@pytest.mark.parametrize(
    ("title", "other"),
    [
        ("Sheet2", CODES),
        ("Codebook", [["No", "Comment"], [1, "Anything about late trains"]]),
        ("Sheet2", [["Variable", "Question"], ["Q1", "What went wrong?"]]),
        ("Totals", [["Line", "Count"], ["City", 3], ["Coast", 4]]),
        ("About", [["Exported on Monday by the survey tool"], ["Do not pass it on."]]),
    ],
)
def test_a_sheet_about_the_answers_is_left_and_named(save, texts, title, other):
    path = save("a.xlsx", {title: other, "Wave": sheet("What went wrong?")})
    with pytest.warns(WhytopicWarning, match=f"sheet 'Wave' .* left '{title}'.*`sheet`"):
        assert texts(path) == ANSWERS


def test_a_named_column_chooses_its_sheet(save, texts):
    path = save("a.xlsx", {"Jan": sheet("comment", ["Fine"]), "Feb": sheet("remarks")})
    with pytest.warns(WhytopicWarning, match="left 'Jan'"):
        assert texts(path, text_columns=("remarks",)) == ANSWERS


def test_labels_come_from_the_codebook_sheet(save):
    with pytest.warns(WhytopicWarning, match="left 'Wave'"):
        labels = read_labels(save("a.xlsx", {"Wave": sheet("comment"), "Sheet2": CODES}))
    assert [label.name for label in labels] == ["delays", "wifi"]


RARE = ["Thanks for asking me about this"] + [""] * 11


@pytest.mark.parametrize(
    "columns",
    [
        {"What did you like?": ANSWERS, "What should we improve?": ANSWERS, "Comments": RARE},
        {"What did you like?": ANSWERS, "Comments": ANSWERS},
        {"liked": ANSWERS, "Comments": RARE},
        {"liked": ANSWERS, "text": RARE},
        {
            "liked": ["Cheap tickets", "Kind guard"],
            "disliked": ["It was late", "No seats left"],
            "id": "12",
        },
        {"What went wrong?": [f"line{n}" for n in range(12)], "Other: please say": RARE},
    ],
)
def test_a_usual_name_does_not_win_over_fuller_questions(save, texts, columns):
    with pytest.raises(InputError, match=f"`text_column`.*{next(iter(columns))}"):
        texts(save("a.csv", csv_of(columns)))


def test_prose_that_is_left_is_named(save, texts):
    path = save("a.csv", csv_of({"subject": [a[:20] for a in ANSWERS], "body": ANSWERS}))
    with pytest.warns(WhytopicWarning, match="column 'body', and left 'subject'.*`text_column`"):
        assert texts(path) == ANSWERS


def test_a_closed_question_is_no_rival(save, texts):
    scale = ["Neither agree nor disagree", "I do not agree"] * 6
    assert texts(save("a.csv", csv_of({"Is it fair?": scale, "Why?": ANSWERS}))) == ANSWERS
