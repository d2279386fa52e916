import re

import pytest
from playwright.sync_api import expect

from whytopic import TopicClassifier
from whytopic.web.access import Access

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def opened(page, client):
    page.goto(str(client.base_url))
    expect(page.locator("#verdict")).to_have_text("Why space")
    return page


def test_every_view_follows_the_text(opened, fits_a_phone):
    opened.get_by_label("Text", exact=True).fill("🏆🏆 The striker scored in the cup final.")
    expect(opened.locator("#verdict")).to_have_text("Why sport")
    expect(opened.locator("#scores li").first).to_contain_text("sport")
    expect(opened.locator("mark[data-term=striker]")).to_have_text("striker")
    expect(opened.locator(".graph [data-term=striker]")).to_be_visible()
    expect(opened.locator(".reasons [data-term=striker]")).to_be_visible()
    assert fits_a_phone()


def test_a_label_is_completed_and_chosen_by_keyboard(opened):
    opened.get_by_role("combobox", name="Labels").press_sequentially("astronom")
    expect(opened.get_by_role("option", name="astronomy", exact=True)).to_be_visible()
    first = opened.locator("#suggestion-0").inner_text()
    opened.keyboard.press("ArrowDown")
    opened.keyboard.press("Enter")
    expect(opened.locator("#scores")).to_contain_text(first)
    opened.locator("#scores button", has_text="sport").press("Enter")
    expect(opened.locator("#verdict")).to_have_text("The case for sport")
    expect(opened.locator("#scores button", has_text="sport")).to_be_focused()


def test_a_relation_can_be_switched_off(opened):
    expect(opened.locator(".reasons")).to_contain_text("is derived from")
    opened.get_by_text("Relations").click()
    opened.get_by_label("is derived from").uncheck()
    expect(opened.locator(".reasons")).not_to_contain_text("is derived from")


def test_an_unknown_label_is_explained_and_markup_stays_text(opened):
    field = opened.get_by_role("combobox", name="Labels")
    field.fill("xqzvw,")
    expect(opened.get_by_role("alert")).to_contain_text('type "xqzvw=some words"')
    field.press("Backspace")
    field.fill("<b>x</b>=cooking")
    field.press("Enter")
    opened.get_by_label("Text", exact=True).fill(f"{MARKUP} bake the bread in the oven")
    expect(opened.locator("#verdict")).to_have_text("Why <b>x</b>")
    expect(opened.locator(".passage")).to_contain_text(MARKUP)
    expect(opened.locator("main img")).to_have_count(0)


def chips(page):
    return page.locator(".chips li > :first-child").all_inner_texts()[5:]


def paste(page, field, text):
    source = page.get_by_label("Text", exact=True)
    source.evaluate("(area, text) => { area.value = text; area.select() }", text)
    source.press("ControlOrMeta+c")
    source.evaluate("(area) => { area.value = area.defaultValue }")
    field.press("ControlOrMeta+v")


def test_a_description_may_have_commas_and_a_list_may_be_pasted(opened):
    field = opened.get_by_role("combobox", name="Labels")
    field.press_sequentially("cooking, RMA=return, refund, exchange\n")
    assert chips(opened) == ["cooking", "RMA=return, refund, exchange"]
    paste(opened, field, "travel\r\nCrime, law and justice\n\nTier 2\tpassword, login\n")
    assert chips(opened)[2:] == ["travel", "Crime, law and justice", "Tier 2=password, login"]
    field.fill("music, pets=dog, cat, cars=truck, van")
    field.press("Enter")
    assert chips(opened)[5:] == ["music", "pets=dog, cat", "cars=truck, van"]


@pytest.mark.parametrize(
    "codebook",
    [
        'label,words\r\nRMA,"return, refund"\r\ntravel,\r\n',
        "label,words\nRMA,return,refund\ntravel\n",
        'id;Name;Description\n1;RMA;"return,\nrefund"\n2;travel;\n',
        "Code\tDefinition\nRMA\treturn, refund\ntravel\n",
        'RMA,"return, refund"\ntravel\n',
    ],
)
def test_a_pasted_codebook_gives_labels_and_their_words(opened, codebook):
    paste(opened, opened.get_by_role("combobox", name="Labels"), codebook)
    assert chips(opened) == ["RMA=return, refund", "travel"]


def test_the_address_holds_the_question(opened):
    text = "Bake the bread & add 100% #flour"
    opened.get_by_role("combobox", name="Labels").fill("Desk 7=cooking, baking")
    opened.keyboard.press("Enter")
    opened.get_by_role("button", name="Remove politics").click()
    opened.get_by_text("Relations").click()
    opened.get_by_label("is derived from").uncheck()
    opened.get_by_label("Text", exact=True).fill(text)
    address = opened.evaluate("location.href")

    def check(page):
        expect(page.locator("#verdict")).to_have_text("Why Desk 7")
        expect(page.get_by_label("Text", exact=True)).to_have_value(text)
        expect(page.locator("#scores li")).to_have_count(5)
        expect(page.locator("#switched-off")).to_have_text("(1 off)")

    opened.reload()
    check(opened)
    opened.get_by_role("link", name="Explore").click()
    expect(opened.get_by_text("Drop a file here")).to_be_visible()
    opened.go_back()
    check(opened)
    shared = opened.context.new_page()
    shared.goto(address)
    check(shared)


def test_a_description_shows_its_sense_and_its_misspelt_word(opened):
    opened.get_by_role("combobox", name="Labels").fill("RMA=refund, exchagne")
    opened.keyboard.press("Enter")
    meaning = opened.locator("#meanings li", has_text="RMA")
    expect(meaning).to_contain_text("Read as refund")
    expect(meaning).to_contain_text(
        "“exchagne” was not understood, so it matches only itself. Close spellings: exchange"
    )


def test_no_label_or_number_is_cut_or_covered(opened, fits_a_phone):
    start = "Questions from the public about the exploration of"
    paste(opened, opened.get_by_role("combobox", name="Labels"), f"{start} space\n{start} oceans")
    opened.locator("#scores button", has_text=f"{start} space").click()
    expect(opened.locator(".graph .goal")).to_have_text(f"{start} space")
    overflowing = """[...document.querySelectorAll(":is(.chips, .scores, .reasons) li *")]
        .filter((element) => element.clientWidth && element.scrollWidth > element.clientWidth + 1)
        .map((element) => element.textContent)"""
    assert opened.evaluate(overflowing) == []
    opened.get_by_role("button", name=f"Remove {start} space").click()
    opened.get_by_text("Knowledge and method").click()
    opened.get_by_label("Method", exact=True).select_option("zeste")
    expect(opened.locator(".reasons .number").first).to_have_text(re.compile(r"0\.00+\d"))
    assert fits_a_phone()
    assert opened.evaluate(overflowing) == []


def test_every_wording_of_a_path_is_among_the_relations(opened, client):
    body = {"text": opened.get_by_label("Text", exact=True).input_value(), "labels": ["space"]}
    evidence = client.post("/api/explain", json=body).json()["evidence"]
    phrases = {step["phrase"] for item in evidence for step in item["path"]}
    listed = opened.locator("#relations label").all_text_contents()
    assert phrases
    assert phrases <= {wording for line in listed for wording in line.split(" / ")}


def test_a_long_text_is_shown_by_passage_and_two_labels_are_compared(opened):
    text = "A striker won the football match. " * 24 + "\n\n" + "There is a rocket over there. " * 6
    opened.get_by_label("Text", exact=True).evaluate(
        """(area, text) => {
            area.value = text;
            area.dispatchEvent(new Event("input", { bubbles: true }));
        }""",
        text,
    )
    expect(opened.locator(".shares li").first).to_contain_text("sport")
    opened.get_by_label("Why this and not").select_option("space")
    expect(opened.get_by_role("region", name="For sport")).to_contain_text("striker")
    expect(opened.get_by_role("region", name="For space")).to_contain_text("rocket")
    opened.reload()
    expect(opened.get_by_role("region", name="For space")).to_contain_text("rocket")


def test_a_guarded_server_asks_for_its_token_and_offers_its_model(page, serve):
    token = "a-token-for-the-tests"
    client = serve(TopicClassifier(["astronomy", "cooking"]), access=Access(token=token))
    page.goto(str(client.base_url))
    for wrong in "not-the-right-token", "clé":
        page.get_by_label("This server's token").fill(wrong)
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("That token is wrong")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Enter the token").click()
    page.get_by_label("This server's token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text("Why astronomy")
    page.get_by_label("Use the server's saved model").uncheck()
    expect(page.locator("#verdict")).to_have_text("Why space")


@pytest.mark.parametrize("token", [None, "0123456789abcdef"])
def test_the_reference_sends_its_example(page, serve, token):
    page.goto(str(serve(access=Access(token=token)).base_url.join("/docs")))
    operation = page.locator(".opblock", has_text="/api/explain")
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Execute").click()
    if token:
        page.get_by_label("This server's token").fill(token)
        page.keyboard.press("Enter")
    expect(operation.locator(".live-responses-table")).to_contain_text('"label": "space"')


def test_the_pack_can_be_changed(page, serve, english, tmp_path):
    (tmp_path / "ours.csv").write_text("term,relation,other\nxqzvw,IsA,sport\n")
    page.goto(str(serve(knowledge=english.extend(tmp_path / "ours.csv")).base_url))
    expect(page.locator("#verdict")).to_have_text("Why space")
    page.get_by_label("Text", exact=True).fill("xqzvw")
    expect(page.locator("#verdict")).to_have_text("Why sport")
    page.get_by_text("Knowledge and method").click()
    page.get_by_label("Pack", exact=True).select_option("english")
    expect(page.locator("#verdict")).to_have_text("No label applies")
