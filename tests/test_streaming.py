import polars as pl
import pytest

from whytopic import TopicClassifier
from whytopic.parallel import in_background, prefetched
from whytopic.text.corpus import as_sequence


def test_a_polars_column_reads_like_its_list(news):
    texts = ["the café\nis open 😀", None, "", *news.texts] * 100
    packed, strings = as_sequence(pl.Series("*", texts)), [text or "" for text in texts]
    assert (list(packed), packed[-1], list(packed[2:5])) == (strings, strings[-1], strings[2:5])
    classifier = TopicClassifier(news.names)
    assert (classifier.predict_proba(pl.Series(texts)) == classifier.predict_proba(texts)).all()
    assert classifier.predict(pl.Series([], dtype=pl.String)).tolist() == []


def test_overlapped_work_keeps_its_order():
    written = []
    with in_background(written.append) as write:
        for item in prefetched([0, None, *range(50)]):
            write(item)
    assert written == [0, None, *range(50)]


def test_an_error_in_the_last_read_or_write_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(prefetched(1 / number for number in (2, 1, 0)))
    with pytest.raises(ZeroDivisionError), in_background(divmod) as write:
        write(1, 1)
        write(1, 0)
