from whytopic import TopicModel
from whytopic.evaluate import score_forms, write_forms


def test_a_rater_fills_in_a_form_over_two_sittings(page, fits_a_phone, news, tmp_path):
    models = {"ours": TopicModel(4).fit(news.texts)}
    [form] = write_forms(models, news.texts, tmp_path, labels=news.names, raters=1, questions=1)
    page.goto(form.as_uri())
    for group in page.get_by_role("radiogroup").all():
        group.get_by_role("radio").last.check()
    page.reload()
    assert page.get_by_role("status").inner_text() == "3 of 3 answered."
    assert fits_a_phone()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save my answers").click()
    saving.value.save_as(tmp_path / "answers" / saving.value.suggested_filename)
    result = score_forms(tmp_path)
    assert (result.skipped, result.scores["ours"]["labelling"].share) == (0, 1)
