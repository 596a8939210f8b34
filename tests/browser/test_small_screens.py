"""A phone, and a frame in a course page."""

from playwright.sync_api import expect

from tests.support.pages import choose, count, settle


def above_the_sheet(page, selector):
    part, sheet = (page.locator(each).bounding_box() for each in (selector, ".sidebar"))
    return -1 <= part["y"] < part["y"] + part["height"] <= sheet["y"]


def y_span(page):
    low, high = page.evaluate("bandviz.plot.graph('main-plot')._fullLayout.yaxis.range")
    return high - low


def swipe_up(page, selector):
    box, touch = page.locator(selector).bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.8
    for kind, rise in [("Start", 0), ("Move", 40), ("Move", 80), ("Move", 120)]:
        point = {"x": x + rise / 4, "y": y - rise}
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [point]})
    # A finger that lifts while it moves would leave the page coasting.
    page.wait_for_timeout(200)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_phone_scrolls_and_shows_each_control_with_its_plot(visit):
    page = visit("/?n=50", viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
    swipe_up(page, "#main-plot .nsewdrag")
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
