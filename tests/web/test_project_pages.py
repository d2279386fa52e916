import re

import pytest
from playwright.sync_api import expect

from whytopic import TopicClassifier

NAME = "<img src=x onerror=alert(1)>.csv"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def press(page, name):
    button = page.get_by_role("button", name=name, exact=True).last
    expect(button).to_be_enabled()
    button.press("Enter")


def topic(page, name):
    return page.locator(".topics > li").filter(has=page.get_by_text(name, exact=True))


def edit_topic(page, name, action):
    expect(page.get_by_role("dialog")).to_have_count(0)  # the last one closes when its fit ends
    button = topic(page, name).locator("> button")
    if button.get_attribute("aria-pressed") == "false":
        button.press("Enter")
    press(page, action)


def rename(page, name, new):
    edit_topic(page, name, "Rename")
    page.get_by_role("dialog").get_by_role("textbox").fill(new)
    page.keyboard.press("Enter")


def merge(page, name, target):
    edit_topic(page, name, "Merge")
    page.get_by_role("dialog").get_by_role("combobox").select_option(label=target)
    press(page, "Merge")


def text(page, row):
    return page.locator(".texts > li > button").nth(row)


def correct(page, row, label, *others):
    text(page, row).press("Enter")
    page.locator("#correction").select_option(label=label)
    expect(page.locator(".correction")).to_contain_text("Saved.")
    for other in others:
        page.get_by_label("Add another label").select_option(label=other)
        expect(page.locator(".correction .chips")).to_contain_text(other)
    page.keyboard.press("Escape")


def test_from_a_dropped_file_to_its_results(
    page, client, news_file, news, downloaded, fits_a_phone
):
    page.goto(str(client.base_url.join("/explore")))
    page.evaluate(DROP, [NAME, news_file.read_text("utf-8")])
    expect(page.locator("h1")).to_have_text(NAME)
    expect(page.get_by_role("checkbox", name="text", exact=True)).to_be_checked()
    assert fits_a_phone()

    page.get_by_label("Number of topics").fill("4")
    press(page, "Start")
    expect(page.locator(".topics > li")).to_have_count(4)
    expect(page.get_by_role("region", name="Over time")).to_be_visible()
    first, second = page.locator(".topics .named").all_inner_texts()[:2]
    rename(page, first, "<b>Mine</b>")
    merge(page, "<b>Mine</b>", second)
    expect(page.locator(".topics > li")).to_have_count(3)
    expect(page.locator(".topics .named").first).to_have_text(second)
    page.locator("#latest").get_by_role("button", name="Undo").click()  # or the merge would stay
    expect(page.locator(".topics > li")).to_have_count(4)

    press(page, "Change the settings")
    page.get_by_role("radio", name="Classify").check()
    page.get_by_role("combobox", name="Labels", exact=True).fill("xqzvw")
    press(page, "Start")
    expect(page.locator("#problem")).to_contain_text('type "xqzvw=some words"')
    for _ in range(5):
        page.get_by_role("combobox", name="Labels", exact=True).press("Backspace")
    page.get_by_role("combobox", name="Labels", exact=True).fill(", ".join(news.names))
    press(page, "Start")
    expect(page.locator(".topics > li")).to_have_count(len(news.names))
    text(page, 0).press("Enter")
    expect(page.locator("dialog .graph .goal")).to_have_text("space")
    page.get_by_label("Why this and not").select_option(label="sport")
    expect(page.get_by_role("region", name="For space")).to_contain_text("+")
    assert fits_a_phone()
    page.keyboard.press("Escape")
    press(page, "Results as CSV")
    assert [row["topic"] for row in downloaded()][:3] == news.labels[:3]

    page.get_by_role("link", name="All projects").click()
    expect(page.get_by_role("link", name=NAME)).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)
    assert fits_a_phone()
    press(page, f"Delete {NAME}")
    press(page, "Delete")
    expect(page.get_by_role("link", name=NAME)).to_have_count(0)


def test_finer_topics_keep_a_correction_and_show_their_coherence(page, upload):
    project = upload()
    size = len(project.run("discover")["topics"])
    project.run("rename", topic=0, name="Desk 7")
    page.goto(project.address)
    expect(page.locator(".topics > li").first).to_contain_text(
        re.compile(r"Coherence \d.*stability")
    )
    correct(page, 0, "Desk 7")
    expect(text(page, 0)).to_contain_text("your answer")
    press(page, "Finer topics")
    expect(page.locator("#latest")).to_contain_text(re.compile(r"Discovered \d+ topics. "))
    expect(page.locator(".topics > li").nth(size)).to_be_visible()
    expect(text(page, 0)).to_contain_text("Desk 7")


def test_corrections_outlast_the_tab_a_refit_and_new_settings(page, classified, client, downloaded):
    closed = page.context.new_page()
    closed.goto(classified.address)
    correct(closed, 0, "sport")
    correct(closed, 1, "None of these")
    correct(closed, 2, "health", "business")
    closed.close()

    page.goto(str(client.base_url.join("/explore")))
    page.get_by_role("link", name="news").first.click()
    expect(page.locator("#unlearned")).to_have_text("3 corrections to learn from")
    given = [("sport", "user"), ("", "user"), ("health; business", "user")]
    press(page, "Results as CSV")
    assert [(row["topic"], row["decided_by"]) for row in downloaded()[:3]] == given
    press(page, "Refit")
    expect(page.locator("#latest")).to_contain_text("moved.")
    press(page, "Change the settings")
    page.get_by_label("Groups", exact=True).first.select_option("")
    page.get_by_role("checkbox", name="label", exact=True).check()
    press(page, "Start")
    expect(page.locator("#setup")).to_be_hidden()
    expect(text(page, 3)).to_contain_text(classified.rows()[3]["label"])
    assert classified.get().json()["started"]["settings"]["text_columns"] == ["text", "label"]
    press(page, "Results as CSV")
    assert [(row["topic"], row["decided_by"]) for row in downloaded()[:3]] == given

    page.locator("#history li", has_text="Gave a text “sport”").get_by_role("button").click()
    expect(text(page, 0)).to_contain_text("space")
    expect(text(page, 1)).to_contain_text("your answer")


def test_labels_are_added_described_and_merged_into_other(page, upload):
    project = upload()
    project.run("classify", labels=["space", "health", "Other"])
    page.goto(project.address)
    press(page, "Add a label")
    page.get_by_label("Its name").fill("Desk 7")
    page.get_by_label("Words that describe it").fill("cooking, baking")
    press(page, "Add")
    edit_topic(page, "Desk 7", "Describe")
    page.get_by_role("dialog").get_by_role("textbox").fill("sport, football")
    press(page, "Describe")
    expect(page.locator("#latest")).to_contain_text("football”. ")
    sizes = project.sizes()
    assert sizes["Desk 7"] >= 10
    merge(page, "Desk 7", "Other")
    size = topic(page, "Other").locator(".number").first
    expect(size).to_have_text(str(sizes["Other"] + sizes["Desk 7"]))
    page.locator("#latest").get_by_role("button", name="Undo").click()
    expect(size).to_have_text(str(sizes["Other"]))


def test_a_stale_tab_and_a_retry_edit_the_chosen_label(page, classified):
    sizes = classified.sizes()
    page.goto(classified.address)
    edit_topic(page, "politics", "Merge")
    page.get_by_role("dialog").get_by_role("combobox").select_option(label="sport")
    ids = classified.ids()
    classified.run("rename", topic=ids["space"], name="Astronomy")  # in another tab

    def lose_the_answer(route):
        classified.post("merge", topics=[ids["sport"], ids["politics"]])
        route.abort()

    page.route("**/merge", lose_the_answer, times=1)
    press(page, "Merge")
    expect(page.get_by_role("dialog")).to_contain_text("The server does not answer")
    press(page, "Merge")
    expect(topic(page, "Astronomy")).to_be_visible()
    sizes["sport"] += sizes.pop("politics")
    sizes["Astronomy"] = sizes.pop("space")
    assert classified.sizes() == sizes

    page.route("**/correct", lambda route: route.abort(), times=1)
    page.get_by_label("Show one label").select_option("all")
    text(page, 0).press("Enter")
    page.locator("#correction").select_option(label="health")
    expect(page.locator(".correction")).to_contain_text("Not saved.")
    expect(page.locator("#correction")).to_have_value("")


def test_edits_during_a_refit_and_a_download_are_kept(page, classified, held_fit, downloaded):
    page.goto(classified.address)
    correct(page, 0, "sport")
    expect(text(page, 0)).to_contain_text("your answer")
    held_fit.clear()
    press(page, "Refit")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    correct(page, 1, "health")
    held_fit.set()
    expect(text(page, 1)).to_contain_text("your answer")
    expect(page.locator("#unlearned")).to_have_text("1 correction to learn from")

    held_fit.clear()
    press(page, "Results as CSV")
    rename(page, "health", "Desk 7")
    expect(page.locator("#latest")).to_contain_text("Renamed")
    held_fit.set()
    assert downloaded()[0]["topic"] == "sport"
    expect(topic(page, "Desk 7")).to_be_visible()
    assert classified.topics()[:2] == ["sport", "Desk 7"]


def test_a_saved_model_is_applied_to_a_new_file(page, upload, tmp_path):
    TopicClassifier({"Desk 7": "sport", "space": None}).save(tmp_path / "ours.whytopic")
    page.goto(
        upload("new.txt", b"A rocket reached orbit\nShe scored a goal in the match\n").address
    )
    page.get_by_role("radio", name="Apply").check()
    page.get_by_label("The model's file").set_input_files(tmp_path / "ours.whytopic")
    press(page, "Start")
    expect(text(page, 1)).to_contain_text("Desk 7")


@pytest.fixture
def small(upload, small_server, news, page):
    """A classified project whose fits take a moment, open on the page."""
    project = upload(client=small_server[0])
    project.run("classify", labels=news.names)
    page.goto(project.address)
    expect(text(page, 0)).to_be_visible()
    return project


def add(page, name):
    press(page, "Add a label")
    page.get_by_label("Its name").fill(name)
    press(page, "Add")


def test_an_open_form_takes_in_edits_from_the_page_and_from_another_tab(page, small):
    press(page, "Change the settings")
    press(page, "Remove business")
    add(page, "rocket")
    expect(page.locator("#labels .chips")).to_contain_text("rocket")
    expect(page.get_by_role("dialog")).to_have_count(0)
    small.run("describe", topic=small.ids()["sport"], description="match")
    small.run("rename", topic=small.ids()["space"], name="Sky")
    press(page, "Start")
    expect(page.locator("#setup")).to_be_hidden()
    assert {x["name"]: x["description"] for x in small.get().json()["labels"]} == {
        **dict.fromkeys(["health", "politics", "rocket"], ""),
        "sport": "match",
        "Sky": "space",
    }


def test_a_failed_first_start_leaves_the_form_as_it_was_typed(page, upload, small_server):
    page.goto(upload(client=small_server[0]).address)
    page.get_by_role("radio", name="Classify").check()
    page.get_by_role("combobox", name="Labels", exact=True).fill("xqzvw, space=rocket")
    page.get_by_label("Allow several labels").check()
    press(page, "Start")
    expect(page.locator("#problem")).to_contain_text("xqzvw")
    page.reload()
    expect(page.locator("#labels .chips li")).to_have_text(["space=rocket×", "xqzvw×"])
    expect(page.get_by_label("Allow several labels")).to_be_checked()


def test_a_refused_label_stays_in_its_dialog_and_an_accepted_one_shows_its_moves(page, small):
    add(page, "xqzvw")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("xqzvw")
    page.get_by_label("Words that describe it").fill("rocket, orbit")
    press(page, "Add")
    moves = page.get_by_role("region", name="What moved")
    expect(moves).to_contain_text(f"xqzvw+{small.sizes()['xqzvw']}")
    moves.get_by_text("The texts").click()
    expect(moves.locator(".moved li").first).to_contain_text("→")


def test_quick_removals_on_a_slow_line_all_stand(page, small):
    ids, held = small.ids(), []
    small.run("correct", rows={0: [ids["sport"], ids["health"], ids["space"]]})
    page.reload()
    text(page, 0).press("Enter")
    page.route("**/correct", lambda route: held.append(route), times=1)
    press(page, "Remove sport")
    press(page, "Remove health")
    expect(page.locator(".correction")).to_contain_text("Saving…")
    held[0].continue_()
    expect(page.locator(".correction")).to_contain_text("Saved.")
    assert small.topics()[0] == "space"


def test_arrow_keys_save_nothing_and_a_double_click_undoes_one_edit(page, small):
    correct(page, 0, "sport")
    expect(text(page, 0)).to_contain_text("your answer")
    text(page, 0).press("Enter")
    for key in "ArrowDown", "ArrowDown", "Enter":
        page.get_by_label("Add another label").press(key)
    expect(page.locator(".correction")).to_contain_text("Saved.")
    assert small.topics()[0] == "sport; health"
    page.keyboard.press("Escape")
    expect(page.locator("#latest")).to_contain_text("health")
    undo = page.locator("#latest").get_by_role("button", name="Undo")
    undo.dispatch_event("click", {"detail": 1})
    expect(page.locator("#latest")).not_to_contain_text("health")
    undo.dispatch_event("click", {"detail": 2})
    press(page, "Rename the project")
    page.get_by_role("dialog").get_by_role("textbox").fill("Spring survey")
    press(page, "Rename")
    expect(page.locator("h1")).to_have_text("Spring survey")
    assert small.topics()[0] == "sport"

    page.get_by_role("link", name="All projects").click()
    expect(page.locator("#projects li", has_text="Spring survey")).to_contain_text(" MB")
    deletions = []
    page.on("request", lambda sent: sent.method == "DELETE" and deletions.append(sent))
    press(page, "Delete Spring survey")
    page.get_by_role("dialog").locator("form").evaluate(
        "f => { f.requestSubmit(); f.requestSubmit() }"
    )
    expect(page.get_by_role("link", name="Spring survey")).to_have_count(0)
    assert len(deletions) == 1
