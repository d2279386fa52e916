import polars as pl
import pytest
from playwright.sync_api import expect

from whytopic import Report, TopicClassifier, TopicModel
from whytopic.report import predictions

MARKUP = "</script><!--<img src=x onerror=alert(1)>"


@pytest.fixture
def show(page, tmp_path):
    def show(report):
        report.save(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())

    return show


@pytest.fixture(scope="module")
def report(news, news_file):
    table, model = pl.read_csv(news_file), TopicClassifier(news.names).fit(news.texts)
    return Report(model, news.texts, times=table["date"], groups=table["label"])


def test_choosing_a_topic_narrows_every_view(page, show, report, fits_a_phone):
    show(report)
    topic = report.contents["topics"][0]
    page.locator(".topics button", has_text=topic["name"]).first.press("Enter")
    expect(page.get_by_role("status")).to_have_text(f"{topic['size']} texts")
    expect(page.locator(".periods li")).to_have_text([topic["name"]], use_inner_text=True)
    expect(page.locator(".map .names span")).to_have_text([topic["name"]])
    expect(page.locator(".tree [aria-pressed=true]")).to_contain_text(topic["name"])
    assert fits_a_phone()


def test_a_text_is_found_and_explained_by_keyboard(page, show, report, fits_a_phone):
    show(report)
    page.get_by_label("Search the texts").fill("SATELLITES dawn")
    expect(page.get_by_role("status")).to_have_text("1 text")
    page.locator(".texts button").press("Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("mark[data-term=rocket]")).to_have_text("rocket")
    expect(dialog.locator(".graph .goal")).to_have_text("space")
    assert fits_a_phone()
    page.keyboard.press("Escape")
    expect(page.locator(".texts button")).to_be_focused()


def test_a_point_on_the_map_opens_its_text(page, show, report):
    show(report)
    expect(page.locator(".map .names span").first).to_be_visible()
    texts, box = report.contents["texts"], page.locator("canvas").bounding_box()
    leftmost = min(texts, key=lambda text: text["place"][0])
    heights = [text["place"][1] for text in texts]
    down = (leftmost["place"][1] - min(heights)) / (max(heights) - min(heights))
    page.locator("canvas").click(position={"x": 16, "y": 16 + down * (box["height"] - 32)})
    expect(page.locator(".passage")).to_have_text(leftmost["text"])


def test_markup_stays_text(page, show, news):
    texts = [f"{MARKUP} {text}" for text in news.texts]
    model = TopicModel(3).fit(texts).rename(0, MARKUP)
    show(Report(model, groups=[MARKUP] * len(texts), title=MARKUP))
    page.locator(".texts button").first.click()
    for place in "h1", ".topics", ".tree", ".groups", ".texts", ".passage":
        expect(page.locator(place)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_a_sample_is_announced_and_texts_can_be_left_out(page, show, news, monkeypatch):
    monkeypatch.setattr(predictions, "MOST_TEXTS", 40)
    show(Report(TopicClassifier(news.names), news.texts * 20, show_texts=False))
    expect(page.locator(".notice")).to_contain_text("a sample of 40 texts")
    expect(page.get_by_role("region", name="Texts")).to_have_count(0)


def test_it_draws_itself_in_a_notebooks_frame(page, report):
    page.set_content(report._repr_html_())
    expect(page.frame_locator("iframe").locator(".topics li").first).to_be_visible()
