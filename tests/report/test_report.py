import json
import re
from collections import Counter
from copy import copy
from dataclasses import replace

import polars as pl
import pytest

from whytopic import Label, Report, TopicClassifier, TopicModel
from whytopic.errors import InputError, WhytopicWarning
from whytopic.report import contents, entries

SECRET = "Write to jo.hara@example.org or ring 415-555-0132 about the rocket launch."


@pytest.fixture(scope="module")
def model(news):
    return TopicModel(4).fit(news.texts)


@pytest.fixture(scope="module")
def classifier(news):
    return TopicClassifier(news.names).fit(news.texts)


def stored(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html, re.S)[1])


def sizes(found):
    return {topic["name"]: topic["size"] for topic in found["topics"]}


def test_a_topic_models_report_has_every_part(model, news, news_file):
    table = pl.read_csv(news_file)
    found = Report(model, times=table["date"], groups=table["label"]).contents
    assert sizes(found) == {topic.name: topic.size for topic in model.topics_}
    assert [text["topics"] for text in found["texts"]] == [[topic] for topic in model.labels_]
    assert all(len(text["place"]) == 2 for text in found["texts"])
    assert len(found["tree"]) == 3
    assert (found["groups"]["column"], found["groups"]["names"]) == ("label", news.names)
    for chart in found["time"], found["groups"]:
        totals = {topic: sum(series["counts"]) for topic, series in chart["series"].items()}
        assert totals == Counter(model.labels_.tolist())


def test_a_stored_explanation_is_the_models_own(classifier, news):
    found = Report(classifier, news.texts).contents
    for text in found["texts"][:10]:
        why = classifier.explain(text["text"])
        assert text["why"]["score"] == pytest.approx(why.score, rel=1e-3)
        place, contribution, spans = text["why"]["evidence"][0]
        assert found["reasons"][place]["sentence"] == why.sentences()[0]
        assert contribution == pytest.approx(why.evidence[0].contribution, rel=1e-2)
        assert spans == why.evidence[0].spans


def test_explaining_a_few_terms_keeps_the_sum(classifier, news):
    whole, part = classifier.explain(news.texts[0]), classifier.explain(news.texts[0], terms=2)
    assert part.evidence == whole.evidence[:2]
    assert part.score == pytest.approx(whole.score)
    assert part.score == pytest.approx(part.baseline + sum(e.contribution for e in part.evidence))


@pytest.mark.parametrize(
    "settings", [{}, {"allow_other": True, "unknown": "?"}, {"method": "zeste"}, {"min_score": 0.9}]
)
def test_a_classifiers_sizes_are_its_predictions(news, settings):
    classifier = TopicClassifier(["space", "sport", "knitting"], **settings)
    texts = [*news.texts, None, "", "half \ud83d"]
    found, counts = stored(Report(classifier, texts).to_html()), Counter(classifier.predict(texts))
    assert found["withoutTopic"] == counts.pop(classifier.unknown)
    assert sizes(found) == {"knitting": 0} | counts


def test_a_text_with_several_labels_counts_for_each():
    texts = ["Astronauts in orbit played football and tennis on the space station.", "outer space"]
    classifier = TopicClassifier(["space", "sport", "politics"], multi_label=True)
    assert sizes(Report(classifier, texts).contents) == {"space": 2, "sport": 1, "politics": 0}


def test_labels_with_parents_keep_their_own_hierarchy(news):
    labels = [Label("sport"), Label("tennis", parent="sport"), Label("Other")]
    found = Report(TopicClassifier(labels), news.texts).contents
    size = sizes(found)["sport"] + sizes(found)["tennis"]
    assert found["tree"] == [
        {"topic": 0, "children": []},
        {"topic": 1, "children": [{"topic": 2, "children": []}], "size": size},
    ]


@pytest.mark.parametrize("texts", [["a rocket"], ["a rocket"] * 51, ["a rocket", "a match"], [""]])
def test_tiny_corpora(classifier, texts):
    assert len(Report(classifier, texts).contents["texts"]) == len(texts)


def test_a_large_corpus_is_counted_whole_and_sampled_to_fit(classifier, news, monkeypatch):
    monkeypatch.setattr(contents, "MOST_BYTES", 60_000)
    monkeypatch.setattr("whytopic.results.sample.MOST_TEXTS", 300)
    texts = [news.texts[0]] * 5000 + news.texts
    found = Report(classifier, texts).contents
    assert len(json.dumps(found, separators=(",", ":"))) < 60_100
    assert sizes(found) == Counter(classifier.predict(texts))
    assert 30 < len(found["texts"]) < 300
    assert all(text["text"] == texts[text["row"]] for text in found["texts"])
    assert len({text["topics"][0] for text in found["texts"]}) == len(news.names)


def test_private_details_are_masked_everywhere_unless_wanted(classifier, news):
    at_the_cut = " " * (entries.LONGEST_TEXT - 16) + SECRET
    texts = [*news.texts, *[SECRET] * 9, at_the_cut]
    settings = {"groups": ["jo.hara@example.org"] * len(texts), "title": SECRET}
    html = Report(classifier, texts, **settings).to_html()
    assert not re.search(r"jo\.hara|415-555", html)
    assert "about the rocket launch" in html
    assert SECRET in Report(classifier, texts, mask=False).to_html()


def test_without_texts_none_is_in_the_file(model, news):
    html = Report(model, show_texts=False).to_html()
    assert not any(text[:25] in html for text in news.texts)
    assert stored(html)["reasons"] == []
    assert stored(html)["texts"][0].keys() == {"row", "topics", "score", "place"}


@pytest.mark.parametrize("labels", [None, ["space", "health"]])
def test_without_texts_no_rare_word_is_shown(labels):
    texts = [f"The rocket reached orbit on day {day}" for day in range(5)]
    texts += ["Patient Quillfeather has cancer; password hunterzwei9"] * 9
    texts += ["Quillfeather needs chemotherapy; password hunterzwei9"]
    model = (TopicClassifier(labels) if labels else TopicModel(2)).fit(texts)
    found = json.dumps(Report(model, texts, show_texts=False).contents).lower()
    assert not re.search("quillfeather|hunterzwei|cancer|chemotherapy|password|patient", found)
    assert "rocket" in found


def test_without_texts_a_tiny_topic_has_no_name():
    model = TopicModel(2).fit(["A rocket in orbit", "Mars probe", "Cancer drug", "Chemotherapy"])
    assert sizes(Report(model, show_texts=False).contents).keys() == {"topic 0", "topic 1"}


def test_a_labels_words_come_from_its_own_long_texts():
    texts = ["\n\n".join([line * 9] * 9) for line in ("A rocket in orbit. ", "A football match. ")]
    found = Report(TopicClassifier(["space", "sport"], multi_label=True), texts).contents
    assert ["football" in " ".join(topic["words"]) for topic in found["topics"]] == [False, True]


@pytest.mark.parametrize("at", ["@", " @ ", " (at) "])
def test_pieces_of_addresses_and_numbers_are_no_topic_words(model, news, at):
    texts = [f"{text} Ask siobhan.o'rourke{at}example.ie or 555-010-4478" for text in news.texts]
    leaky = copy(model)
    leaky.topics_ = [replace(t, words=["rourke", "4478", "rocket"]) for t in model.topics_]
    leaky.topics_[0] = replace(leaky.topics_[0], name="siobhan")
    found = Report(leaky, texts).contents
    assert not re.search("siobhan|rourke|4478", json.dumps(found))
    assert next(t["name"] for t in found["topics"] if t["id"] == 0).startswith("rocket")


def test_a_users_own_names_are_not_masked(news):
    classifier = TopicClassifier({"Cost centre 4100200": "space", "help@example.org": "sport"})
    for show_texts in True, False:
        found = Report(classifier, news.texts, show_texts=show_texts).contents
        assert sizes(found).keys() == set(classifier.classes_)
        assert "•" not in json.dumps(found, ensure_ascii=False)


def test_ids_are_shown_unless_they_are_private(classifier):
    ids = ["R_17", 10002345, "TKT-2026-000123", "jo@example.org", "+44 20 7946 0958", None]
    ids += ["612345678", "20123456", "ES612345678"]
    found = Report(classifier, ["a rocket"] * 9, ids=ids).contents
    assert [text.get("id") for text in found["texts"]] == [*map(str, ids[:3]), *[None] * 6]


def test_groups_and_periods_count_texts_not_labels():
    texts = ["Astronauts in orbit played football and tennis on the space station.", "", "space"]
    classifier = TopicClassifier(["space", "sport"], multi_label=True)
    times = ["2026-01-01", "2026-01-01", None]
    found = Report(classifier, texts, groups=["chat"] * 3, times=times).contents
    shares = {topic: series["shares"] for topic, series in found["groups"]["series"].items()}
    assert (found["groups"]["totals"], shares) == ([2], {0: [1], 1: [0.5]})
    assert found["time"]["totals"] == [1]
    assert "Texts with no date (1) are left out." in found["time"]["notes"]


def test_a_report_takes_weights_and_waves():
    texts, waves = ["a rocket", "football"] * 100, ["Wave 10"] * 100 + ["wave 9"] * 100
    settings = {
        "times": waves,
        "weights": [3, 1] * 50 + [1, 3] * 50,
        "waves": ("Wave 9", "Wave 10"),
    }
    chart = Report(TopicClassifier(["space", "sport"]), texts, **settings).contents["time"]
    assert (chart["names"], chart["series"][0]["shares"]) == (["wave 9", "Wave 10"], [0.25, 0.75])
    assert chart["findings"][0]["text"].startswith("is rising: 25% in wave 9, and 75% in Wave 10")


def test_the_page_without_scripts_has_praise_and_complaints():
    texts = ["The food was delicious.", "The food was awful.", "Terrible food."]
    html = Report(TopicClassifier(["food", "staff"]), texts, sentiment=True).to_html()
    assert "<th>praise</th><th>complaints</th></tr><tr><td>food</td>" in html
    assert "<td>1</td><td>2</td></tr>" in html


def test_many_groups_are_lumped(model, news):
    chart = Report(model, groups=range(len(news.texts)), show_texts=False).contents["groups"]
    assert chart["names"][30:] == [f"({len(news.texts) - 30} more)"]


def test_groups_of_any_kind_come_in_natural_order(model, news):
    groups = [10.0, 9.0, None, "half \ud83d"] * (len(news.texts) // 4)
    chart = Report(model, groups=groups, show_texts=False).contents["groups"]
    assert chart["names"] == ["9", "10", "half ?", "(empty)"]


def test_bad_input_names_its_cause(model, classifier, news):
    with pytest.raises(InputError, match="needs texts"):
        Report(classifier)
    with pytest.raises(InputError, match="but 2 groups"):
        Report(model, groups=["a", "b"])
    with pytest.warns(WhytopicWarning, match="no time chart"):
        assert "time" not in Report(model, times=["soon"] * len(news.texts)).contents


def test_charts_are_saved_as_images(classifier, news, news_file, tmp_path):
    groups = [r"$\oops$", "b"] * (len(news.texts) // 2)
    report = Report(classifier, news.texts, times=pl.read_csv(news_file)["date"], groups=groups)
    report.save_charts(tmp_path)
    for name in "sizes", "map", "hierarchy", "time", "groups":
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    bars = report.chart("sizes").axes[0].patches
    shares = [size / len(news.texts) for size in sizes(report.contents).values()]
    assert [bar.get_width() for bar in bars] == pytest.approx(sorted(shares)[::-1], abs=1e-4)
    panels = report.chart("time", ["Sport", "space"]).axes
    assert [axes.get_title("left") for axes in panels] == ["sport", "space"]
    series = report.contents["time"]["series"][list(classifier.classes_).index("sport")]
    assert list(panels[0].lines[0].get_ydata()) == series["shares"]
    with pytest.raises(InputError, match="no label 'spice' to chart"):
        report.chart("time", ["spice"])
    with pytest.raises(InputError, match="It has: sizes, map"):
        report.chart("pie")


def test_both_commands_write_a_report_and_find_its_columns(cli, news_file, news, tmp_path):
    path = tmp_path / "report.html"
    run = cli("discover", news_file, "--topics", 3, "--report", path, "--no-texts")
    found = stored(path.read_text("utf-8"))
    assert {t["id"]: t["size"] for t in found["topics"]} == Counter(r["topic"] for r in run.rows)
    assert (found["time"]["column"], found["groups"]["column"]) == ("date", "label")
    assert not found["hasTexts"]
    cli(
        "classify",
        news_file,
        "--labels",
        ",".join(news.names),
        "--examples",
        "label",
        "--report",
        path,
    )
    assert sizes(stored(path.read_text("utf-8"))) == Counter(news.labels)


def test_the_map_has_a_legend_for_the_names_that_find_no_room(classifier, news):
    report = Report(classifier, news.texts)
    for topic in report.contents["topics"]:
        topic |= {"name": f"{topic['name']} " * 9, "place": report.contents["topics"][0]["place"]}
    (axes,) = report.chart("map").axes
    named, listed = axes.texts, axes.get_legend().get_texts()
    assert named and sorted(x.get_text().split()[0] for x in [*named, *listed]) == news.names


def test_no_passage_cuts_a_number_in_two(cli, tmp_path):
    text = (
        "A rocket is in orbit. " * 16 + "Ring 07700.\n\n900125 now. " + "We played football. " * 18
    )
    pl.DataFrame({"text": [text]}).write_csv(tmp_path / "in.csv")
    options = "--labels", "space,sport", "--passages", "--report", tmp_path / "report.html"
    cli("classify", tmp_path / "in.csv", *options)
    shown = " ".join(
        x["text"] for x in stored((tmp_path / "report.html").read_text("utf-8"))["texts"]
    )
    assert "football" in shown and not re.search(r"\d", shown)


def test_the_command_writes_charts_without_a_report(cli, tmp_path):
    (tmp_path / "texts.txt").write_text("A rocket in orbit\nThe striker scored\n")
    charts = "--charts", tmp_path / "new", "--chart-topics", "sport, space"
    cli("classify", tmp_path / "texts.txt", "--labels", "space,sport", *charts)
    assert {path.name for path in (tmp_path / "new").iterdir()} == {"sizes.png", "map.png"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--no-texts"], "Add --report"),
        (["--chart-topics", "space"], "Add --charts"),
        (["--time-column", "date", "--since", "2999"], "no texts since 2999"),
        (["--report", "report.pdf"], ".html"),
        (["--report", "missing/report.html"], "no folder"),
        (["--report", "report.html", "--time-column", "label"], "not a date"),
    ],
)
def test_the_command_refuses_before_the_work(
    cli, news_file, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    run = cli("classify", news_file, "--labels", "space,sport", *arguments)
    assert (run.code, run.out, cause in run.err) == (1, "", True)


def test_the_sample_of_long_texts_is_bounded_and_the_counts_are_whole(news, monkeypatch):
    monkeypatch.setattr("whytopic.results.sample.SAMPLE_BYTES", 2000)
    contents = Report(TopicClassifier(news.names), news.texts).contents
    assert contents["total"] == len(news.texts) > 2 * len(contents["texts"]) > 0
