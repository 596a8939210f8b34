from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from bandviz.model.drawn import parse_handles
from tests.support.pages import count, settle, trace, type_value


def link_of(page):
    """The path and the settings in the address bar, once it has caught up."""
    page.wait_for_function("location.search === '?' + new URLSearchParams(bandviz.scene.given())")
    query = urlsplit(page.evaluate("location.href")).query
    return f"/?{query}", dict(parse_qsl(query))


def handles(page):
    return np.column_stack(parse_handles(page.evaluate("bandviz.scene.get('handles')")))


def middle(page, index):
    """Of a handle, once the plot has taken the size of its place."""
    page.wait_for_function("""() => {
        const graph = bandviz.plot.graph("main-plot");
        return Math.abs(bandviz.plot.geometry(graph).height - graph.clientHeight) <= 1;
    }""")
    box = page.locator(".handle").nth(index).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_formula_and_a_drawing_reopen_with_the_counts_of_the_command_line(visit, cli_json):
    def reopened(page):
        path, settings = link_of(page)
        flags = [word for key, value in settings.items() for word in (f"--{key}", value)]
        again = visit(path, has_touch=True)
        for tab in (page, again):
            reps, hits = count(tab, 30)
            assert 0 < hits == cli_json("coverage", "--reps", reps, *flags)["hits"] < reps
        page.close()
        return again

    page = visit("/?set=pointwise&n=60&level=0.99", tolerate="status of 400")
    expect(page.locator("#value-start")).to_have_value("pinned")
    page.click("#type-formula")
    expect(page.locator("#value-start")).to_have_value("free")
    type_value(page, "formula", "1 + a*coss(2pix)")
    expect(page.locator("#note-formula")).to_contain_text("“coss” at character 7")
    type_value(page, "formula", "1 + a*cos(2pix)")
    expect(page.locator("#control-b")).to_be_hidden()
    type_value(page, "a", 3)
    page = reopened(page)
    truth = trace(page, "truth")
    assert truth["y"] == pytest.approx(1 + 3 * np.cos(2 * np.pi * np.array(truth["x"])), abs=1e-4)

    page.click("#draw-it")
    page.wait_for_selector(".handle")
    settle(page)
    traced = handles(page)
    assert traced[:, 1] == pytest.approx(1 + 3 * np.cos(2 * np.pi * traced[:, 0]), abs=0.01)
    x, y = middle(page, 2)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 8, y - 40, steps=4)
    settle(page)
    assert middle(page, 2) == pytest.approx((x + 8, y - 40), abs=1.5)
    page.mouse.up()
    dragged = handles(page)
    assert np.argwhere(dragged > traced).tolist() == [[2, 0], [2, 1]]
    page = reopened(page)
    truth = trace(page, "truth")
    assert np.interp(dragged[:, 0], truth["x"], truth["y"]) == pytest.approx(
        dragged[:, 1], abs=0.01
    )

    page.locator(".handle").first.press("ArrowDown")
    page.keyboard.press("Enter")
    assert handles(page)[0, 1] < dragged[0, 1]
    assert len(handles(page)) == len(dragged) + 1
    page.keyboard.press("Delete")
    assert len(handles(page)) == len(dragged)
    for _ in range(3):
        page.keyboard.press("Control+z")
    np.testing.assert_array_equal(handles(page), dragged)

    # A finger pulls a new handle out of the curve, and a double tap removes it.
    page.click("#flatten")
    settle(page)
    x, y = np.mean([middle(page, index) for index in (2, 3)], axis=0)
    touch = page.context.new_cdp_session(page)
    for kind, rise in (
        ("touchStart", [0]),
        ("touchMove", [30]),
        ("touchMove", [90]),
        ("touchEnd", []),
    ):
        points = [{"x": x, "y": y - pixels} for pixels in rise]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    settle(page)
    assert handles(page)[3, 0] == pytest.approx(0.5, abs=0.005)
    assert max(trace(page, "truth")["y"]) == pytest.approx(handles(page)[3, 1], abs=0.01)
    assert handles(page)[3, 1] > 1
    place = middle(page, 3)
    page.touchscreen.tap(*place)
    page.touchscreen.tap(*place)
    expect(page.locator(".handle")).to_have_count(6)

    page.click("#nav-probes")
    expect(page.locator("#value-handles")).to_have_value("0_0 0.2_0 0.4_0 0.6_0 0.8_0 1_0")
