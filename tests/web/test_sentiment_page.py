import io
from pathlib import Path

import openpyxl
import polars as pl
from playwright.sync_api import expect

from whytopic import Report, TopicClassifier

GUESTS = Path(__file__).parents[2] / "examples" / "guests.csv"


def test_the_report_has_bars_quotes_and_a_filter(page, tmp_path, fits_a_phone):
    table = pl.read_csv(GUESTS)
    model = TopicClassifier(["food", "staff", "room", "price"], multi_label=True)
    report = Report(
        model, table["review"], groups=table["hotel"], times=table["date"], sentiment=True
    )
    report.save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    card = page.get_by_role("region", name="Praise and complaints")
    food = next(x for x in report.contents["sentiment"]["topics"] if x["topic"] == 0)

    card.locator("button.diverging", has_text="food").click()
    expect(card.locator(".opinions .bar-of.complaints")).to_have_text(
        f"{food['complaints']} complaints"
    )
    expect(card.get_by_role("heading", name="By hotel: food")).to_be_visible()
    page.get_by_label("Show one sentiment").select_option("complaints")
    expect(page.get_by_role("status")).to_have_text(f"{food['complaints']} texts")

    quote = card.locator(".quotes .complaints .quoted").first
    quote.click()
    said = quote.text_content()
    expect(page.get_by_role("dialog").locator(".mentions")).to_contain_text(said)
    assert fits_a_phone()


def test_a_corrected_mention_lasts_and_is_in_every_download(upload):
    content = b"What could be better?\nNothing\nGreat food but rude staff\nthe price\n"
    project = upload("survey.csv", content)
    settings = {"labels": ["food", "price", "staff"], "multi_label": True, "fit": False}
    project.run("classify", **settings)
    mention = {"row": 1, "topic": 0, "start": 0, "end": 10, "sentiment": "negative"}
    assert "no sentiment" in project.post("sentiment", **mention).text
    project.run("classify", **settings, sentiment=True)
    assert "to ask for complaints" in " ".join(project.finished()["warnings"])
    assert project.post("sentiment", **mention | {"row": 3}).is_client_error

    def downloaded():
        return pl.read_csv(project.get("/download/results.csv").content)[
            "sentiment", "complaints"
        ].rows()

    assert downloaded() == [("positive", None), ("mixed", "staff"), ("negative", "price")]
    view = project.run("sentiment", **mention)
    assert [0, "negative", 0, 10, True] in view["sentiment"]["mentions"]["1"]
    project.run("rename", topic=0, name="meals")
    assert sorted(downloaded()[1][1].split("; ")) == ["meals", "staff"]
    book = openpyxl.load_workbook(io.BytesIO(project.get("/download/results.xlsx").content))
    assert ("meals", "complaints", "Great food", 3) in book["Quotes"].values

    edit = next(x for x in project.get("/edits").json() if x["kind"] == "sentiment")
    assert edit["standing"] == "in force"
    project.run("undo", edit=edit["id"])
    assert downloaded()[1] == ("mixed", "staff")


def test_a_refit_learns_from_a_corrected_mention(upload):
    texts = ["Claggy", "Claggy rice", "Lovely food", "We had the soup"]
    project = upload("a.csv", "\n".join(["text", *texts]).encode())
    project.run("classify", labels=["food", "staff"], sentiment=True)

    def sentiments():
        return [row["sentiment"] for row in project.rows()]

    before = sentiments()
    project.run("sentiment", row=0, topic=-1, start=0, end=6, sentiment="negative")
    assert (sentiments()[1:], project.get().json()["unlearned"]) == (before[1:], 1)
    project.run("refit")
    assert before[1] != "negative"
    assert sentiments() == ["negative", "negative", *before[2:]]
    assert project.get().json()["unlearned"] == 0
    refit, correction, _ = project.get("/edits").json()
    assert (refit["summary"], refit["standing"]) == ("Refitted with 1 correction", "in force")
    project.run("undo", edit=correction["id"])
    assert sentiments() == before


def test_the_app_counts_sentiment_and_takes_a_correction(page, upload):
    project = upload("guests.csv", GUESTS.read_bytes())
    page.goto(project.address)
    page.get_by_label("Count each topic's praise and complaints").check()
    page.get_by_label("Number of topics").fill("3")
    page.get_by_role("button", name="Start").click()
    page.locator(".quotes .complaints button").first.click()
    page.locator(".mentions .negative select").first.select_option("neutral")
    expect(page.locator(".mentions")).to_contain_text("Saved.")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#history")).to_contain_text("as neutral")
