from pathlib import Path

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
