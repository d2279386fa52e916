"""The app asks where a file leaves a choice, and a project keeps the rows that it was made with."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from whytopic.web.projects.schemas import ColumnFields, Parsing, Preview
from whytopic.web.projects.store import UPLOAD, Store

ANSWERS = ["The train was an hour late", "The guard was very rude", "Tickets cost too much"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


WAVES = workbook(
    Jan=[["id", "comment"], *enumerate(ANSWERS)],
    Feb=[["id", "Your remarks", "Why?"], *([n, a, a] for n, a in enumerate(ANSWERS))],
)


def test_the_page_asks_for_the_sheet_and_then_for_the_column(page, serve, tmp_path):
    page.goto(str(serve(projects=tmp_path).base_url.join("/explore")))
    page.set_input_files("#file", {"name": "a.xlsx", "mimeType": "x/y", "buffer": WAVES})
    expect(page.locator("#choices button")).to_have_text(["Sheet: Jan", "Sheet: Feb"])
    page.get_by_role("button", name="Sheet: Feb").click()
    expect(page.locator("#text-columns label")).to_have_text(["id", "Your remarks", "Why?"])
    expect(page.locator("#text-columns :checked")).to_have_count(0)


SURVEY = "ResponseId,comment\nResponse ID,Why?\n" + "".join(f"R,{a}\n" for a in ANSWERS)


@pytest.mark.parametrize(
    ("name", "content", "columns", "texts"),
    [
        ("a.xlsx", WAVES, ["id", "comment"], ANSWERS),
        ("a.csv", SURVEY.encode(), ["ResponseId", "comment"], ["Why?", *ANSWERS]),
    ],
    ids=["sheet", "header"],
)
def test_a_project_of_0_2_keeps_its_rows(
    serve, as_project, tmp_path, name, content, columns, texts
):
    store = Store.create(tmp_path / ("1" * 32), Parsing(name=name))
    store.add_piece(UPLOAD, content)
    suggested = ColumnFields(text_columns=["comment"])
    store.set_preview(
        Preview(name=name, rows=len(texts), columns=columns, first_rows=[], suggested=suggested)
    )
    project = as_project(serve(projects=tmp_path), store.folder.name)
    project.run("classify", labels=["delay", "staff", "price"])
    assert [row["comment"] for row in project.rows()] == texts
