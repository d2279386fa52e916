import sys

from whytopic import TopicClassifier, TopicModel


def test_no_kernel_hands_back_an_array_of_its_own(news):
    """Numba runs Python code to do that, and crashes if Ctrl-C comes just then."""

    def work():
        TopicClassifier(news.names).fit(news.texts).explain(news.texts[0])
        TopicModel(3).fit(news.texts).predict(news.texts)

    work()  # compiles
    modules = set()
    sys.setprofile(lambda frame, *_: modules.add(frame.f_globals.get("__name__")))
    try:
        work()
    finally:
        sys.setprofile(None)
    assert "whytopic.text.words" in modules
    assert "numba.core.serialize" not in modules
