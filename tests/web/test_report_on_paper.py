"""The report as it is printed, and as a mail program shows it."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from whytopic import Report, TopicClassifier

WORDS = ["rocket", "football", "election", "cancer", "guitar", "pizza"]
WORDS += ["tiger", "volcano", "bank", "church", "tractor", "poem"]
MARKUP = "<img src=x> & co"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Half of the labels give way to the other half, so each of the twelve has a trend."""
    texts = WORDS[:6] * 40 + WORDS[6:] * 40
    columns = {"times": ["2025"] * 240 + ["2026"] * 240, "groups": [MARKUP] * 240 + ["b"] * 240}
    path = tmp_path_factory.mktemp("paper") / "report.html"
    Report(TopicClassifier(WORDS), texts, **columns).save(path)
    return path.as_uri()


def test_without_scripts_it_shows_the_table_and_the_findings(browser, address):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox's driver cannot turn scripts off")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        expect(page.get_by_role("row", name="rocket 40 8% 6% to 11%")).to_be_visible()
        expect(page.locator(".findings li")).to_have_count(24)
        expect(page.get_by_text(f"rocket is more common in “{MARKUP}”: 17%")).to_be_visible()


@pytest.mark.parametrize("landscape", [False, True])
def test_a_printout_has_every_finding_and_chart_and_no_dialog(page, browser, address, landscape):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox's driver cannot print")
    page.goto(address)
    page.locator(".texts button").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("How the score adds up")
    printed = PdfReader(io.BytesIO(page.pdf(format="A4", landscape=landscape)))
    pages = [" ".join(sheet.extract_text().split()) for sheet in printed.pages]
    whole = " ".join(pages)
    assert sum(word in pages[0] for word in WORDS) >= 8
    assert whole.count("is rising") == whole.count("is falling") == 6
    assert whole.count("is more common") == whole.count("2025 2026") == 12
    assert "470 more not printed" in whole
    assert "How the score adds up" not in whole
    expect(page.locator(".periods > li")).to_have_count(9)


@pytest.mark.parametrize(("window", "paper"), [(1024, 720), (1280, 1050)])
def test_the_maps_names_stay_by_their_texts_on_paper(page, address, window, paper):
    places = """(names) => names.map((name) => {
        const own = name.getBoundingClientRect();
        const map = document.querySelector("canvas").getBoundingClientRect();
        return [(own.x + own.width / 2 - map.x) / map.width, (own.y - map.y) / map.height];
    }).flat()"""
    page.set_viewport_size({"width": window, "height": 800})
    page.goto(address)
    names = page.locator(".map .names span")
    expect(names.first).to_be_visible()
    on_screen = names.evaluate_all(places)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": paper, "height": 800})
    assert names.evaluate_all(places) == pytest.approx(on_screen, abs=0.01)
