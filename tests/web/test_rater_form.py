import pytest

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
