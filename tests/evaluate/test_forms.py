import json
from html.parser import HTMLParser

import pytest

from whytopic import TopicModel
from whytopic.errors import InputError, WhytopicWarning
from whytopic.evaluate import TopicBaseline, score_forms, write_forms


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.buttons = [], "", set()
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "input":
            self.buttons.add((dict(attributes)["name"], int(dict(attributes)["value"])))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def models(news):
    return {
        "Alpha": TopicModel(4).fit(news.texts),
        "Omega": TopicBaseline("NMF", 4).fit(news.texts),
    }


@pytest.fixture
def study(models, news, tmp_path):
    write_forms(models, news.texts, tmp_path, labels=news.names, raters=4, questions=3)
    return tmp_path


def key_of(folder):
    return json.loads((folder / "key.json").read_text())


def answer(folder, rater, rating=4, name=None):
    """A rater who is right about Alpha, prefers it, and thinks little of Omega."""
    key, answers = key_of(folder), {}
    for number, question in enumerate(key["forms"][(rater - 1) // 2]):
        is_alpha = "Alpha" in question["models"]
        wanted = [
            ("Alpha" in gainers) if is_alpha else not gainers for gainers in question["credits"]
        ]
        answers[f"choice-{number}"] = wanted.index(max(wanted))
        if question["task"] != "intrusion":
            answers[f"rating-{number}"] = rating if is_alpha else 1
    assert set(answers.items()) <= Page(folder / "forms" / f"rater-{rater:02}.html").buttons
    saved = {"study": key["study"], "rater": rater, "answers": answers}
    (path := folder / "answers" / (name or f"{rater}.json")).write_text(json.dumps(saved))
    return path


def test_forms_are_blind_shuffled_and_shared_by_pairs(study, models):
    pages = [path.read_text() for path in sorted((study / "forms").iterdir())]
    assert not any(name in page for page in pages for name in ("Alpha", "Omega", "NMF", "http:"))
    bodies = [page[page.index("<form>") : page.index("</form>")] for page in pages]
    assert bodies[0] == bodies[1] != bodies[2] == bodies[3]
    intrusions = [q for form in key_of(study)["forms"] for q in form if q["task"] == "intrusion"]
    places = [question["credits"].index(question["models"]) for question in intrusions]
    assert len(set(places)) > 2
    for question, place in zip(intrusions, places, strict=True):
        topics = [topic.words for topic in models[question["models"][0]].topics_]
        intruder = question["options"].pop(place)
        own = next(words for words in topics if set(words[:5]) == set(question["options"]))
        assert intruder not in own
        assert any(intruder in words[:5] for words in topics)


def test_a_users_text_stays_text(models, news, tmp_path):
    text = '<script>alert("$rater")</script> <img src=x> & ' + " ".join(news.texts[:6])
    [form] = write_forms(models, [text], tmp_path, labels=["<i>a</i>"], raters=1)
    page = Page(form)
    assert " ".join(text.split()[:50]) in page.text
    assert " ".join(text.split()[:51]) not in page.text
    assert "<i>a</i>" in page.text
    assert page.tags.count("script") == 1
    assert not {"img", "i"} & set(page.tags)


def test_raters_see_no_address_or_phone_number(models, news, tmp_path):
    text = f"Ask jo@example.org or ring 415-555-0132. {news.texts[0]}"
    [form] = write_forms(models, [text], tmp_path, raters=1)
    assert "Ask ••@•••••••.••• or ring •••-•••-••••." in Page(form).text


def test_answers_become_the_papers_table(study):
    for rater in 1, 2, 3:
        answer(study, rater)
    answer(study, 3, name="sent twice.json")
    result = score_forms(study)
    shares = {model: [s.share for s in its.values()] for model, its in result.scores.items()}
    assert shares == {"Alpha": pytest.approx([1, 0.8, 0.8]), "Omega": pytest.approx([0, 0.2, 0])}
    assert result.scores["Alpha"]["intrusion"].answers == 9
    assert (result.raters, result.missing, result.pairs) == (3, 1, 1)
    assert result.correlation == pytest.approx(1)
    answer(study, 2, rating=0)
    assert score_forms(study).correlation < 0.6


def test_a_question_left_half_open_is_skipped(study):
    path = answer(study, 1)
    saved = json.loads(path.read_text())
    saved["answers"].popitem()
    path.write_text(json.dumps(saved))
    result = score_forms(study)
    assert (result.skipped, result.correlation) == (1, None)
    assert result.scores["Alpha"]["classification"].answers == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rater": 9}, "not from 1 to 4"),
        ({"answers": {"choice-0": -1}}, "not from 0 to 5"),
        ({"answers": None}, "Save my answers"),
    ],
)
def test_a_wrong_file_is_named(study, change, message):
    saved = json.loads(answer(study, 1).read_text())
    (study / "answers" / "odd.json").write_text(json.dumps(saved | change))
    with pytest.raises(InputError, match=rf"odd\.json.*{message}"):
        score_forms(study)


def test_two_files_of_one_rater_must_agree(study):
    saved = json.loads(answer(study, 1).read_text())
    whole, first = score_forms(study), saved["answers"]["choice-0"]
    (study / "answers" / "2.json").write_text(json.dumps(saved | {"answers": {"choice-0": first}}))
    assert score_forms(study) == whole
    other = {"answers": {"choice-0": (first + 1) % 6}}
    (study / "answers" / "2.json").write_text(json.dumps(saved | other))
    with pytest.raises(InputError, match=r"2\.json is a second, different"):
        score_forms(study)


def test_stray_files_are_named_and_left_out(study):
    saved = answer(study, 1).read_text()
    whole = score_forms(study)
    strays = {
        "Thumbs.db": b"\xd0\xcf\x11\xe0\0\0\xff",
        "notes.txt": b"Rater 2 is away",
        "empty.json": b"",
        "list.json": b"[1]",
        "rater-01.html": (study / "forms" / "rater-01.html").read_bytes(),
        "last-year.json": json.dumps(json.loads(saved) | {"study": "other"}).encode(),
    }
    for name, content in strays.items():
        (study / "answers" / name).write_bytes(content)
    with pytest.warns(WhytopicWarning, match="left out") as caught:
        assert score_forms(study) == whole
    assert len(caught) == len(strays)
    (study / "answers" / "0-cut.json").write_text(saved[:60])
    with pytest.raises(InputError, match=r"cut\.json"):
        score_forms(study)


def test_a_snippet_is_masked_before_it_is_cut(models, news, tmp_path):
    texts = [" ".join([*(text.split() * 9)[:48], "415 555 0132"]) for text in news.texts]
    [path] = write_forms(models, texts, tmp_path / "cut", raters=1)
    assert "••• •••" in path.read_text("utf-8")
    assert "415 555" not in path.read_text("utf-8")


def test_a_key_is_never_replaced(study, models, news):
    with pytest.raises(InputError, match="in use"):
        write_forms(models, news.texts, study)
    with pytest.raises(InputError, match="has no answers"):
        score_forms(study)


def test_from_the_command_line(cli, news_file, models, tmp_path):
    models["Alpha"].save(tmp_path / "Alpha.whytopic")
    folder, options = tmp_path / "study", ["--model", tmp_path / "Alpha.whytopic", "--baselines"]
    assert cli("forms", news_file, *options, "--gold", "label", "-o", folder).code == 0
    answer(folder, 12)
    [result] = cli("ratings", folder, "--json").rows
    assert list(result["scores"]) == ["Alpha", "CSTM", "K-Means", "LDA", "NMF"]
    assert "100.0% of 4" in cli("ratings", folder).out
