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
    field.fill("polytics,")
    expect(opened.get_by_role("alert")).to_contain_text('type "polytics=some words"')
    field.press("Backspace")
    field.fill("<b>x</b>=cooking,")
    opened.get_by_label("Text", exact=True).fill(f"{MARKUP} bake the bread in the oven")
    expect(opened.locator("#verdict")).to_have_text("Why <b>x</b>")
    expect(opened.locator(".passage")).to_contain_text(MARKUP)
    expect(opened.locator("main img")).to_have_count(0)


def test_a_guarded_server_asks_for_its_token_and_offers_its_model(page, serve):
    token = "a-token-for-the-tests"
    client = serve(TopicClassifier(["astronomy", "cooking"]), access=Access(token=token))
    page.goto(str(client.base_url))
    page.get_by_label("This server's token").last.fill(token)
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
        page.get_by_label("This server's token").last.fill(token)
        page.keyboard.press("Enter")
    expect(operation.locator(".live-responses-table")).to_contain_text('"label": "space"')


def test_the_pack_can_be_changed(page, serve, english, tmp_path):
    (tmp_path / "ours.csv").write_text("term,relation,other\nzorblat,IsA,sport\n")
    page.goto(str(serve(knowledge=english.extend(tmp_path / "ours.csv")).base_url))
    expect(page.locator("#verdict")).to_have_text("Why space")
    page.get_by_label("Text", exact=True).fill("zorblat")
    expect(page.locator("#verdict")).to_have_text("Why sport")
    page.get_by_text("Knowledge and method").click()
    page.get_by_label("Pack", exact=True).select_option("english")
    expect(page.locator("#verdict")).to_have_text("No label applies")
