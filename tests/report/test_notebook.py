from html import unescape

from whytopic import Report, TopicClassifier, TopicModel

MARKUP = "<img src=x>"


def test_an_explanation_shows_its_highlights_and_sentences():
    why = TopicClassifier({MARKUP: "space", "sport": None}).explain(f"{MARKUP} a $5 rocket")
    html = why._repr_html_()
    assert ">rocket</mark>" in html
    assert "<b>rocket</b>" in html
    assert "<img" not in html


def test_models_show_their_topics(news):
    model = TopicModel(3)
    assert "not fitted" in model._repr_html_()
    html = model.fit(news.texts).rename(0, MARKUP)._repr_mimebundle_()["text/html"]
    assert all(topic.name in unescape(html) for topic in model.topics_)
    assert "<img" not in html
    assert "football" in TopicClassifier(["space", "sport"])._repr_html_()
    assert "describe it" in TopicClassifier(["xqzvw"])._repr_html_()


def test_a_report_shows_in_a_frame_of_its_own():
    report = Report(TopicClassifier(["space", "sport"]), ["a rocket", "a match"])
    assert report._repr_html_().startswith('<iframe sandbox="allow-scripts"')
    assert report.to_html() in unescape(report._repr_html_())
