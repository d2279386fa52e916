import pytest
from playwright.sync_api import expect

from whytopic import TopicModel
from whytopic.evaluate import score_forms, write_forms


@pytest.fixture
def form(news, tmp_path):
    models = {"ours": TopicModel(4).fit(news.texts)}
    [path] = write_forms(models, news.texts, tmp_path, labels=news.names, raters=1, questions=1)
    return path


def fill_in(page):
    for group in page.get_by_role("radiogroup").all():
        group.get_by_role("radio").last.check()


def test_a_draft_outlives_the_page(page, form):
    # Chromium may lose what a local file stored just before a reload, so this one has an origin.
    page.route("**/*", lambda route: route.fulfill(path=form))
    page.goto("http://127.0.0.1:8000/form.html")
    fill_in(page)
    page.reload()
    assert page.get_by_role("status").inner_text() == "3 of 3 answered."


def test_a_rater_fills_in_a_form_offline(page, fits_a_phone, form, tmp_path):
    page.goto(form.as_uri())
    fill_in(page)
    assert fits_a_phone()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save my answers").click()
    saving.value.save_as(tmp_path / "answers" / saving.value.suggested_filename)
    result = score_forms(tmp_path)
    assert (result.skipped, result.scores["ours"]["labelling"].share) == (0, 1)


def test_a_rating_counts_where_there_is_nothing_to_choose(page, form, tmp_path):
    page.goto(form.as_uri())
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator(".classification").get_by_label("Rating").get_by_role("radio").last.check()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save my answers").click()
    saving.value.save_as(tmp_path / "answers" / saving.value.suggested_filename)
    assert score_forms(tmp_path).scores["ours"]["classification"].share == 1


def test_two_tabs_add_to_one_draft(page, form):
    page.context.route("**/*", lambda route: route.fulfill(path=form))
    other = page.context.new_page()
    for tab in page, other:
        tab.goto("http://127.0.0.1:8000/form.html")
    page.locator(".intrusion").get_by_role("radio").last.check()
    other.locator(".classification").get_by_role("radio").last.check()
    expect(page.get_by_role("status")).to_have_text("2 of 3 answered.")
    other.reload()
    expect(other.get_by_role("status")).to_have_text("2 of 3 answered.")
