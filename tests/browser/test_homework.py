"""What a student hands in, and a shared deck in a frame that may store nothing."""

import base64
import gzip
import json

from playwright.sync_api import expect

from tests.support.pages import settle, type_value

CATALOG = {
    "title": "Slopes",
    "page": "catalog",
    "settings": {"n": 40, "entries": "1, 4, 8", "reps": 30},
    "ask": "Narrower?",
    "choices": ["Yes", "No"],
}
CUSP = {"title": "Cusp", "settings": {"n": 30}, "controls": ["n"], "ask": "Why?"}
# What a browser that blocks third-party storage does to a frame of another site.
BLOCK_STORAGE = """for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
    const get = () => { throw new DOMException("Access is denied.", "SecurityError"); };
    Object.defineProperty(window, name, { get });
}"""
# An answer and its view, as format 1 keeps them: with no `seen`, and each word of the key twice.
STORE_FORMAT_1 = """async () => {
    const key = 'answer ["Week 1","Cusp","<p>Why?</p>\\\\n",[]] 0';
    const link = location.origin + "/?n=77";
    localStorage["bandviz." + key] = JSON.stringify({ reply: "Bias", found: "A miss", link });
    const figure = { data: [{ x: [0, 1], y: [0, 1] }], layout: { paper_bgcolor: "#fff" } };
    const figures = [{ figure, label: "Old", key: [["truth", "black"], ["truth", "black"]] }];
    await bandviz.store.set(key, { link, figures, facts: ["Replicate 0: missed"] });
}"""


def deck_link(*scenes):
    deck = json.dumps({"format": 1, "title": "Week 1", "scenes": scenes})
    text = base64.urlsafe_b64encode(gzip.compress(deck.encode())).decode().rstrip("=")
    return f"/lessons?deck=shared#{text}"


def hand_in(page):
    """The downloaded page, in a tab of its own."""
    with page.expect_download() as download:
        page.click("#hand-in")
    sheet = page.context.new_page()
    sheet.set_content(download.value.path().read_text("utf-8"))
    return sheet


def test_the_hand_in_holds_the_name_the_first_prediction_and_the_finished_view(visit):
    page, held = visit(deck_link(CATALOG, CUSP)), []
    page.fill("#student", "A. Student")
    page.get_by_role("button", name="No", exact=True).click()
    page.click("#step-previous")
    expect(page.get_by_role("button", name="Yes", exact=True)).to_be_disabled()
    expect(page.locator("#step-words")).to_contain_text("You predicted: No")
    page.click("#step-next")

    # The student picks an entry, reloads, and leaves before the charts have come.
    page.locator("#catalog-scrub").press("ArrowLeft")
    page.wait_for_url("**frame=1*")
    page.route("**/catalog-coverage", lambda route: held.append(route))
    page.reload()
    settle(page)
    expect(page.locator("#catalog-value")).to_contain_text("L = 4")
    page.click("#step-next")
    expect(page.locator("#step-words h2")).to_have_text("Cusp")
    page.unroute_all(behavior="ignoreErrors")
    page.fill("#step-box", "Bias")
    page.click("#step-next")
    page.click("#step-previous")
    expect(page.locator("#step-box")).not_to_be_editable()

    sheet = hand_in(page)
    expect(page.locator("#step-words h2")).to_have_text("Cusp")
    expect(sheet.locator(".answer").first).to_have_text("Name: A. Student")
    slopes = sheet.locator("section").first
    for words in ("My prediction: No", "L = 4", "At least 30 samples each"):
        expect(slopes).to_contain_text(words)
    expect(slopes.locator("img")).to_have_count(3)
    expect(slopes.locator("figcaption").first.get_by_text("truth", exact=True)).to_have_count(1)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my answers").click()
    expect(page.get_by_role("button", name="Yes", exact=True)).to_be_enabled()
    expect(page.locator("#student")).to_have_value("")


def test_homework_of_format_1_opens_whole(visit):
    page = visit(deck_link(CUSP))
    page.evaluate(STORE_FORMAT_1)
    page.reload()
    expect(page.locator("#step-box")).to_have_value("Bias")
    page.click("#step-next")
    expect(page.locator("#step-box")).to_have_value("A miss")
    sheet = hand_in(page)
    expect(sheet.locator("section .answer")).to_have_text(
        ["My answer: Bias", "What I found: A miss"]
    )
    expect(sheet.locator("figcaption")).to_have_text("truth")
    expect(sheet.locator("section")).to_contain_text("Replicate 0: missed")
    assert sheet.get_attribute("a", "href").endswith("/?n=77")


def test_a_shared_deck_runs_reloads_and_is_handed_in_where_storage_is_blocked(visit, server):
    page = visit("/lessons", own_tab=True)
    page.add_init_script(BLOCK_STORAGE)
    page.goto(server.url + deck_link(CUSP))
    expect(page.locator("#step-words h2")).to_have_text("Cusp")
    page.wait_for_url("**step=1*")
    page.reload()
    page.fill("#step-box", "Bias")
    expect(page.locator("#notices")).to_contain_text("Download them before you close")
    page.click("#step-next")
    type_value(page, "n", 40)
    sheet = hand_in(page)
    expect(sheet.locator("section")).to_contain_text("My answer: Bias")
    expect(sheet.locator("img")).to_have_count(1)
    assert sheet.get_attribute("a", "href").endswith("/?n=40")
