"""One visitor's way through links and decks, where work or a view could be lost."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from bandviz.decks.files import read_deck
from tests.support.archive import spectrum_file
from tests.support.pages import add_latency, plot_box, settle, trace


def go(page, path, **settings):
    page.evaluate("([path, settings]) => bandviz.pages.go(path, settings)", [path, settings])
    settle(page)


def linked(page, key):
    return parse_qs(urlsplit(page.url).query).get(key, [None])[0]


def x_range(page):
    return page.evaluate("bandviz.plot.graph('main-plot')._fullLayout.xaxis.range")


def test_nothing_is_lost_on_the_way(visit):
    page = visit("/?n=50&pace=slow", own_tab=True)
    the_tab_key_passes_every_control(page)
    a_zoom_is_in_the_link(page)
    a_dropped_spectrum_stays_in_the_deck(page)
    undo_reaches_past_two_replacements(page)
    quick_presses_add_up_and_back_returns(page)


def the_tab_key_passes_every_control(page):
    page.press("#save .dropdown-toggle", "Enter")
    expect(page.locator("#save-svg")).to_be_visible()
    page.keyboard.press("Escape")
    reached = []
    for _ in range(70):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.id"))
    assert {"value-set", "value-alpha", "counter-play", "value-replicate"} <= set(reached)


def a_zoom_is_in_the_link(page):
    whole, box = x_range(page), plot_box(page)
    page.mouse.move(box["x"] + 100, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 300, steps=3)
    page.mouse.up()
    page.wait_for_url("**zoom=**")
    zoomed = x_range(page)
    page.reload()
    settle(page)
    assert x_range(page) == pytest.approx(zoomed, abs=1e-6) != whole
    page.locator("#main-plot [data-title='Reset axes']").click()
    page.wait_for_url(lambda url: "zoom" not in url)
    assert x_range(page) == whole


def a_dropped_spectrum_stays_in_the_deck(page):
    go(page, "cmb")
    with page.expect_file_chooser() as chooser:
        page.click("#cmb-open")
    chooser.value.set_files({"name": "tt.txt", "mimeType": "text/plain", "buffer": spectrum_file()})
    expect(page.locator("#facts")).to_contain_text("tt.txt")
    facts, power = page.text_content("#facts"), trace(page, "data")
    page.click("#add-view")
    expect(page.locator("#notices")).to_contain_text("with your data")
    # As in a new tab, only the deck now has the spectrum.
    page.evaluate("sessionStorage.clear()")
    page.reload()
    settle(page)
    go(page, "lessons", deck="mine")
    # A deck holds the three columns that were used, and not their places in the file.
    expect(page.locator("#facts")).to_have_text(facts.replace(" · errors from column 3", ""))
    assert trace(page, "data") == power


def undo_reaches_past_two_replacements(page):
    go(page, "lessons")
    first = page.get_by_label("Scene 1", exact=True)
    first.fill("My spectrum")
    page.on("dialog", lambda dialog: dialog.accept())
    for lesson, title in (("balls", "A set of curves"), ("universe", "Are the peaks real?")):
        page.click(f"#lesson-{lesson} [name=copy-lesson]")
        expect(first).to_have_value(title)
    for way in ("undo", "undo", "undo", "redo"):
        page.click(f"#deck-{way}")
    with page.expect_download() as download:
        page.click("#deck-download")
    deck = read_deck(download.value.path().read_bytes())
    assert [step.title for step in deck.scenes] == ["My spectrum"]
    assert len(deck.data["tt.txt"].splitlines()) == 900


def quick_presses_add_up_and_back_returns(page):
    go(page, "lessons", deck="credible", step=1, stage="explain", mode="present")
    add_latency(page, 0.1)
    page.keyboard.press("PageDown")
    settle(page)
    page.go_back()
    expect(page.locator("#step-words")).to_contain_text("When nature draws")
    for _ in range(8):
        page.keyboard.press("PageDown", delay=40)
    settle(page)
    assert (linked(page, "step"), linked(page, "stage")) == ("4", "try")
    add_latency(page, 0)
