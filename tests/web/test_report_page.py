import re
from datetime import date, timedelta

import polars as pl
import pytest
from playwright.sync_api import expect

from whytopic import Report, TopicClassifier, TopicModel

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
    expect(page.locator(".periods .named")).to_have_text([topic["name"]])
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


def test_the_first_tab_stop_leads_to_the_search(page, show, report):
    show(report)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Search the texts")).to_be_focused()


def test_an_explanation_ties_its_parts_together(page, show):
    report = Report(TopicClassifier(["space", "sport"]), ["An astronaut"])
    closest = {"term": "capsule", "kind": "neighbour", "beside": "space"}
    report.contents["reasons"][0] |= {"link": "similar", "path": [], "closest": closest}
    show(report)
    page.locator(".texts button").click()
    sure = re.search(r"\d+% sure", page.locator(".verdict").inner_text())[0]
    expect(page.locator(".reasons li").last).to_contain_text(sure)
    expect(page.locator(".graph g")).to_have_text(["space", "capsule", "astronaut"])


def test_on_a_phone_a_topic_shows_its_texts_in_place(page, show, report, fits_a_phone):
    show(report)
    assert fits_a_phone()
    page.locator(".topics button").first.click()
    expect(page.locator(".topics .quote").first).to_be_in_viewport()
    page.get_by_role("button", name="All its texts").click()
    expect(page.locator(".texts li").first).to_be_in_viewport()


def test_no_label_has_charts_and_no_difference_names_its_label(page, show):
    texts = ["a rocket", "football", "zzqx", ""] * 10
    columns = {"groups": ["a"] * 20 + ["b"] * 20, "times": ["2025"] * 20 + ["2026"] * 20}
    show(Report(TopicClassifier(["space", "sport"]), texts, **columns))
    page.get_by_label("Show one label").select_option(label="sport")
    expect(page.locator(".findings")).to_contain_text(["in “sport”"] * 2)
    page.get_by_label("Show one label").select_option(label="no label")
    expect(page.locator(".groups .number")).to_have_text(["33%"] * 2)
    expect(page.locator(".periods .named")).to_have_text(["no label"])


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
    monkeypatch.setattr("whytopic.results.sample.MOST_TEXTS", 40)
    show(Report(TopicClassifier(news.names), news.texts * 20, show_texts=False))
    expect(page.locator(".notice")).to_contain_text("a sample of 40 texts")
    expect(page.get_by_role("region", name="Texts")).to_have_count(0)


def test_it_draws_itself_in_a_notebooks_frame(page, report):
    page.set_content(report._repr_html_())
    expect(page.frame_locator("iframe").locator(".topics li").first).to_be_visible()


def test_the_search_matches_whole_words_and_phrases(page, show):
    texts = [
        "The war ended.",
        "Software won an award, towards the end.",
        "The war’s cost: we can’t pay the CAFÉ bill",
        "We can't say when the bill ended the war",
        "火箭发射成功 on time",
    ]
    show(Report(TopicClassifier(["war", "business"]), texts, ids=list("ABCDE")))
    for query, ids in {
        "war": "ACD",
        "can't": "CD",
        "can’t": "CD",
        "war ended": "AD",
        '"war ended"': "A",
        "“cafe bill”": "C",
        "soft*": "B",
        "发射": "E",
        "( [": "",
        "B": "B",
        "b ": "B",
    }.items():
        page.get_by_label("Search the texts").fill(query)
        expect(page.locator(".verdict")).to_contain_text([f"id {id_}" for id_ in ids])
        expect(page.locator(".verdict")).to_have_count(len(ids))
    page.get_by_label("Search the texts").fill("cafe")
    expect(page.locator(".excerpt b")).to_have_text("CAFÉ")


def test_the_time_chart_can_be_read(page, show):
    days = [date(2026, 1, 1) + timedelta(days=day) for day in range(100)]
    texts = ["a rocket in orbit"] * 50 + ["a football match"] * 53
    times = [*days, None, None, None]
    show(Report(TopicClassifier(["space", "sport"]), texts, times=times, every="month"))
    view = page.get_by_role("region", name="Over time")
    expect(view).to_contain_text("only part of the month for Apr 2026")
    expect(view).to_contain_text("Texts with no date (3)")
    expect(view.locator(".findings")).to_contain_text("sport is rising: 15% before Mar")
    row = view.locator(".periods li", has_text="space")
    expect(row.locator(".axis span")).to_have_text([f"{d:%b} 2026" for d in days[::31]])
    expect(row.locator(".scale span")).to_have_text(["100%", "0%"])
    row.locator("svg").click(position={"x": 5, "y": 5})
    expect(row.locator("output")).to_have_text("Jan 2026: 100% (89% to 100%), texts: 31")
    row.locator("svg").press("ArrowRight")
    expect(row.locator("output")).to_have_text("Feb 2026: 68% (48% to 84%), texts: 28")


def test_no_name_of_a_label_or_a_group_is_cut(page, show, news, fits_a_phone):
    long = "Questions and complaints that customers of the northern region sent about "
    labels = {long + name: name for name in news.names}
    groups, times = [long + label for label in news.labels], ["2025", "2026"] * 30
    show(Report(TopicClassifier(labels), news.texts, groups=groups, times=times))
    assert sorted(page.locator(".groups .named").all_inner_texts()) == list(labels)
    assert fits_a_phone()
    cut = """(elements) => elements.filter((e) => e.children.length === 0 && e.scrollWidth >
        e.clientWidth + 1 || e.textContent.endsWith("…")).map((e) => e.textContent)"""
    assert page.locator(".views span").evaluate_all(cut) == []


def test_the_chosen_label_gives_the_order_the_score_and_the_explanation(page, show):
    texts = [
        "Astronauts in orbit played football and tennis on the space station.",
        "The striker scored a goal in the football match. A rocket flew into orbit.",
        "The rocket, the satellite and the spacecraft are in orbit. We played tennis.",
    ]
    report = Report(TopicClassifier(["space", "sport"], multi_label=True), texts)
    for entry, scores in zip(report.contents["texts"], [(9, 7), (8, 9), (7, 8)], strict=True):
        for topic, decision in zip(entry["topics"], [entry, *entry["others"]], strict=True):
            decision["score"] = scores[topic] / 10
    show(report)
    page.get_by_label("Order").select_option("Most sure first")
    for label, rows, term in ("space", "123", "orbit"), ("sport", "231", "football"):
        page.get_by_label("Show one label").select_option(label=label)
        lines = [
            re.compile(f"^{label}{n}0% sure.*row {row}$")
            for n, row in zip("987", rows, strict=True)
        ]
        expect(page.locator(".verdict")).to_have_text(lines)
        page.locator(".texts button").first.click()
        expect(page.locator(".graph .goal")).to_have_text(label)
        expect(page.locator(f".reasons [data-term={term}]")).to_be_visible()
        page.keyboard.press("Escape")
    page.locator(".texts button").first.click()
    page.get_by_role("dialog").get_by_role("button", name="space").click()
    expect(page.locator(".graph .goal")).to_have_text("space")


def test_hundreds_of_topics_stay_usable(page, show, english, fits_a_phone):
    salient = (english.pack.salience[3000:6000].argsort()[::-1] + 3000).tolist()
    words = [word for concept in salient if (word := english.lexicon.terms[concept]).isalpha()][
        :300
    ]
    classifier = TopicClassifier({f"about {word}": word for word in words})
    show(Report(classifier, words * 2, groups=["a", "b", "c"] * 200))
    expect(page.locator(".groups > li")).to_have_count(9)
    expect(page.locator(".legend li")).to_have_count(12)
    expect(page.locator(".tree > li")).to_have_count(10)
    page.get_by_label("Find a label").fill(f"about {words[-1]},")
    page.locator(".topics button").click()
    expect(page.locator(".groups .named")).to_have_text([f"about {words[-1]}"])
    page.locator(".topics button").click()
    page.get_by_label("Find a label").fill("")
    assert fits_a_phone()
    assert page.evaluate("document.body.scrollHeight") < 7 * 740


def test_a_touch_shows_a_periods_figures(browser, report, tmp_path):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox's driver sends no event for a tap")
    report.save(tmp_path / "report.html")
    with browser.new_context(has_touch=True, viewport={"width": 360, "height": 740}) as phone:
        page = phone.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        page.locator(".periods svg").first.tap()
        expect(page.locator(".periods output").first).to_be_visible()
        expect(page.locator(".periods output").first).to_contain_text("texts")


def test_a_long_text_shows_the_passages_behind_its_label(page, show):
    space, sport = "A rocket is in orbit. " * 20, "Ring 415 555 0132 for football. " * 14
    texts = ["\n\n".join([space] * count + [sport] * 4) for count in (1, 24)]
    show(Report(TopicClassifier(["space", "sport"], multi_label=True), texts))
    page.get_by_label("Show one label").select_option(label="sport")
    page.locator(".texts button").first.click()
    expect(page.locator(".passage .unused").first).to_contain_text("A rocket")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("dialog")).to_contain_text("passages of this long text")
    expect(page.locator(".passage mark[data-term=football]").first).to_have_text("football")
    assert not re.search("rocket|555", page.locator(".passage").inner_text())
