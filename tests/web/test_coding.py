"""The coding view, the random sample, and a language model in the app."""

from playwright.sync_api import expect

from whytopic import LanguageModel


def test_questions_follow_the_answers(classified, news):
    ids, seen = classified.ids(), []
    for _ in range(3):
        found = classified.post("questions", passed=[0]).json()
        assert found["answers"] == len(seen)
        rows = [question["row"] for question in found["questions"]]
        assert [question["text"] for question in found["questions"]] == [
            news.texts[x] for x in rows
        ]
        classified.post("correct", rows={row: [ids[news.labels[row]]] for row in rows})
        seen += rows
    assert len(set(seen) - {0}) == 36
    assert classified.post("questions").json()["gain"] > 0
    classified.run("refit", anew=True)
    assert classified.get().json()["unlearned"] == 0


def test_no_stop_is_advised_before_two_answers_a_label(upload, news):
    project = upload()
    others = "art bread cats chess dance dogs fashion gardens law music poetry rain ships trains"
    project.run("classify", labels=[*news.names, *others.split()])
    ids = project.ids()
    project.run("correct", rows={row: [ids[news.labels[row]]] for row in range(35)})
    found = project.post("questions").json()
    assert (found["latest"], found["gain"], found["is_enough"]) == (38, None, False)


def test_a_random_sample_corrects_the_shares_and_is_not_learned(classified, news):
    ids, before = classified.ids(), classified.rows()
    for _ in range(3):
        questions = classified.post("questions?purpose=check").json()["questions"]
        view = classified.run("check", rows={x["row"]: [ids["space"]] for x in questions})
    assert classified.post("questions?purpose=check").json()["answers"] == 36
    assert classified.rows() == before
    space = next(topic for topic in view["topics"] if topic["name"] == "space")
    assert space["corrected"]["estimate"] > 0.6


def test_the_only_checked_row_may_be_corrected(classified):
    space = classified.ids()["space"]
    classified.run("check", rows={0: [space]})
    view = classified.run("refit", corrections={0: "health"})
    assert not any("corrected" in topic for topic in view["topics"])
    assert "not corrected" in " ".join(classified.finished()["warnings"])


def test_the_warnings_are_those_of_the_present_result(upload):
    project = upload()
    project.run("classify", labels=["violin", "bread", "hammer"])
    [earlier] = project.finished()["warnings"]
    project.run("correct", rows={row: [row % 3] for row in range(30)})
    project.run("refit", anew=True)
    assert earlier not in project.finished()["warnings"]


def test_a_server_with_no_language_model_sends_nothing(classified):
    assert classified.get().json()["llm"] is None
    assert "no language model" in classified.post("ask").json()["error"]


def test_a_language_model_teaches_a_project(serve, upload, news, llm_server, page):
    client = serve(llm=LanguageModel("tiny", llm_server.url))
    project = upload(client=client)
    project.run("classify", labels=news.names)
    project.run("correct", rows={0: [project.ids()["health"]]})
    page.goto(project.address)
    page.get_by_role("button", name="Ask the language model").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"to tiny at {llm_server.url}")
    assert not llm_server.requests
    page.get_by_label("The most texts to send").fill("20")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.locator("#history")).to_contain_text("Learned 20 answers from tiny")
    rows = project.rows()
    assert {row["text"] for row in rows if row["decided_by"] == "tiny"} == set(llm_server.texts)
    assert (rows[0]["topic"], rows[0]["decided_by"]) == ("health", "user")
    project.run("ask", budget=25)
    assert len(llm_server.requests) == 25
    project.run("undo")
    project.run("undo")
    assert "tiny" not in {row["decided_by"] for row in project.rows()}


def test_coding_by_keys(classified, page):
    page.goto(classified.address)
    expect(page.locator(".topics")).to_be_visible()
    page.get_by_role("button", name="Teach it").click()
    view = page.get_by_role("dialog", name="Teach it")
    text, second = view.locator(".question"), view.locator("[aria-keyshortcuts='2']")
    expect(second).to_be_visible()
    given = {}
    for key in "2s2u222":
        shown, label = text.inner_text(), second.inner_text().removeprefix("2").strip()
        page.keyboard.press(key)
        assert text.inner_text() not in (shown, "Choosing texts…")
        if key == "2":
            given[shown] = label
        elif key == "u":
            assert text.inner_text() == given.popitem()[0]
    expect(view.get_by_role("status")).to_contain_text("by the model's own estimate")
    view.get_by_role("button", name="Finish").click()
    expect(page.locator("#history")).to_contain_text("Refitted with 4 corrections")
    rows = classified.rows()
    assert {row["text"]: row["topic"] for row in rows if row["decided_by"] == "user"} == given
