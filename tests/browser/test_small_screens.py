"""A phone, and a frame in a course page."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import choose, count, settle

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def above_the_sheet(page, selector):
    part, sheet = (page.locator(each).bounding_box() for each in (selector, ".sidebar"))
    return -1 <= part["y"] < part["y"] + part["height"] <= sheet["y"]


def y_span(page):
    low, high = page.evaluate("bandviz.plot.graph('main-plot')._fullLayout.yaxis.range")
    return high - low


def swipe(page, selector, across=0.25, up=1.0):
    page.locator(selector).scroll_into_view_if_needed()
    box, touch = page.locator(selector).bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.7
    for length in (0, 12, 18, 40, 80, 120):
        point = {"x": x + across * length, "y": y - up * length}
        kind = "touchMove" if length else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    # A finger that lifts while it moves would leave the page coasting.
    page.wait_for_timeout(200)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_phone_scrolls_and_shows_each_control_with_its_plot(visit):
    page = visit("/?n=50", **PHONE)
    swipe(page, "#main-plot .nsewdrag")
    page.wait_for_function("scrollY > 40")
    assert "zoom" not in page.url

    page.evaluate("bandviz.pages.go('catalog', {n: 50, reps: 20})")
    settle(page)
    page.click("#sheet-toggle")
    expect(page.locator("#control-catalog")).to_be_in_viewport()
    for part in ("#catalog-value", "#main-plot", "#catalog-play"):
        assert above_the_sheet(page, part)

    page.evaluate("bandviz.pages.go('probes', {n: 64, probes: '0.1 to 0.5, 0.6 to 0.8'})")
    settle(page)
    assert page.locator("#probe-answers").evaluate("box => box.scrollWidth <= box.clientWidth")
    remove = page.get_by_role("button", name="Remove 2")
    assert remove.bounding_box()["height"] >= 44
    remove.click()
    expect(remove).to_have_count(0)
    expect(page.locator("#probe-answers")).to_be_focused()


@pytest.mark.thorough
def test_a_swipe_changes_nothing_where_a_tap_or_a_sideways_drag_does(visit):
    page = visit("/probes?n=64&sigma=5", **PHONE)

    def given():
        return page.evaluate("bandviz.scene.given()")

    opened, slider = given(), "#control-sigma [role=slider]"
    swipe(page, "#main-plot .nsewdrag", across=0.6)
    assert given() == opened
    swipe(page, "#main-plot .nsewdrag", across=1, up=0.1)
    assert " to " in given()["probes"]

    page.click("#sheet-toggle")
    position = page.input_value(slider)
    swipe(page, slider)
    assert (given()["sigma"], page.input_value(slider)) == (5, position)
    page.tap(slider)
    tapped = given()["sigma"]
    swipe(page, slider, across=1, up=0.1)
    assert len({5, tapped, given()["sigma"]}) == 3

    page.evaluate("bandviz.pages.go('compare', {study: 'map', map_size: 3, n: 32, reps: 5})")
    expect(page.locator("#compare-progress")).to_have_attribute("data-state", "finished")
    settle(page)
    swipe(page, "#main-plot .nsewdrag")
    settle(page)
    assert given()["study"] == "map"
    page.touchscreen.tap(*centre(page, "#main-plot .nsewdrag"))
    page.wait_for_function("bandviz.pages.current().name === 'explore'")


def centre(page, selector):
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_probes_cross_stays_in_view_and_a_double_click_removes_one(visit):
    page = visit("/probes?n=64&probes=0.1 to 0.2, 0.3 to 0.4, 0.5 to 0.6")
    crosses = page.locator("[name=remove-probe]")
    page.add_style_tag(content="#probe-answers td:nth-child(2) { min-width: 1500px }")
    expect(crosses.first).to_be_in_viewport(ratio=1)
    page.mouse.click(*centre(page, "[name=remove-probe] >> nth=0"))
    expect(crosses).to_have_count(2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.evaluate("bandviz.scene.get('probes')") == "0.3 to 0.4, 0.5 to 0.6"


def test_a_slow_counter_that_waits_on_a_links_sample_says_so(visit):
    page = visit("/?n=50&pace=slow&replicate=7")
    expect(page.locator(".tally-count")).to_have_text("Paused on replicate 7. Press Play to count.")
    page.click("#counter-play")
    expect(page.locator(".tally-count")).to_contain_text("covered")


def test_a_lesson_on_a_phone_shows_the_count_after_the_prediction(visit):
    page = visit("/lessons?deck=pointwise", viewport={"width": 390, "height": 780}, has_touch=True)
    expect(page.locator(".step-choices")).to_be_visible()
    expect(page.locator("#sheet-rate")).to_be_hidden()
    page.locator(".step-choices button").first.click()
    count(page, 1)
    expect(page.locator("#sheet-rate")).to_be_in_viewport(ratio=1)
    toolbar, graph = (
        page.locator(f"#main-plot {part}").bounding_box() for part in (".modebar", ".plot-graph")
    )
    assert toolbar["y"] + toolbar["height"] / 2 < graph["y"]


def test_a_frame_shows_a_slider_the_plot_and_the_count_together(visit):
    page = visit("/?mode=embed&n=50&alpha=0.4", viewport={"width": 760, "height": 560})
    count(page, 1)
    for part in ("#control-n", "#main-plot", "#sheet-rate"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    shown = "[...document.querySelectorAll('#sheet-count, .tally-count')].map(p => p.textContent)"
    repeated, counted = page.evaluate(shown)
    assert repeated == counted

    narrow = y_span(page)
    choose(page, "set", "bonferroni")
    assert y_span(page) > narrow
    choose(page, "set", "sniekers")
    assert y_span(page) == narrow
