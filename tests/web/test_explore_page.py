import csv

from playwright.sync_api import expect

NAME = "<img src=x onerror=alert(1)>.csv"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
FIRST_FIT = 120_000  # milliseconds; it may have to compile


def test_from_a_dropped_file_to_its_results(page, client, news_file, news, fits_a_phone):
    def press(name):
        page.get_by_role("button", name=name, exact=True).last.press("Enter")

    page.goto(str(client.base_url.join("/explore")))
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    page.evaluate(DROP, [NAME, news_file.read_text("utf-8")])
    expect(page.locator("h1")).to_have_text(NAME, timeout=FIRST_FIT)
    expect(page.get_by_label("Texts", exact=True)).to_have_value("text")
    assert fits_a_phone()

    page.get_by_label("Number of topics").fill("4")
    press("Start")
    expect(page.locator(".topics > li")).to_have_count(4, timeout=FIRST_FIT)
    expect(page.get_by_role("region", name="Over time")).to_be_visible()
    page.locator(".topics > li > button").first.press("Enter")
    press("Rename")
    page.keyboard.type("<b>Mine</b>\n")
    expect(page.locator(".topics .named").first).to_have_text("<b>Mine</b>")
    page.locator(".topics > li > button").last.press("Enter")
    press("Merge")
    press("Merge")
    expect(page.locator(".topics > li")).to_have_count(3)
    page.reload()
    expect(page.locator(".topics .named").first).to_have_text("<b>Mine</b>")

    press("Change the settings")
    page.get_by_role("radio", name="Classify").check()
    page.get_by_role("combobox", name="Labels").fill("polytics")
    press("Start")
    expect(page.locator("#problem")).to_contain_text("close spellings: politics")
    press("Remove polytics")
    page.get_by_role("combobox", name="Labels").fill(", ".join(news.names))
    press("Start")
    expect(page.locator(".topics > li")).to_have_count(len(news.names), timeout=FIRST_FIT)

    page.locator(".texts button").first.press("Enter")
    expect(page.locator("dialog .graph .goal")).to_have_text("space")
    page.get_by_label("The right label").select_option(label="sport")
    assert fits_a_phone()
    page.keyboard.press("Escape")
    press("Refit")
    expect(page.locator(".texts button").first).to_contain_text("your answer")

    with page.expect_download() as download:
        press("Results as CSV")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["topic"]) == (len(news.texts), "sport")
    expect(page.locator("main img")).to_have_count(0)

    page.on("dialog", lambda dialog: dialog.accept())
    press("Close the file")
    expect(page.get_by_text("Drop a file here")).to_be_visible()
