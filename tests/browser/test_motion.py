"""What moves on a page is what the library computes."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import bandviz
from bandviz.studies.animation import played_values
from tests.support.drawn import OUTLINE, assert_band_is_drawn
from tests.support.pages import count, save, settle, trace, type_value, wait_for_rest

CUSP = {"set": "posterior", "sigma": 0.3, "n": 100, "alpha": 0.5}
LINK = "/?set=posterior&sigma=0.3&n=100&alpha=0.5"
# Each faint trace, read off its paths, in the data's units.
TRACES = """() => {
    const {xaxis, yaxis} = bandviz.plot.graph("main-plot")._fullLayout;
    const groups = [...document.querySelectorAll("#traces g")];
    const last = document.getElementById("coverage").dataset.reps - 1;
    if (groups.length < 36 || groups.some((g, at) => g.dataset.replicate != last - 35 + at)) return;
    return groups.map((group) => {
        const pixels = group.firstChild.getAttribute("d").match(/[-.\\d]+,[-.\\d]+/g);
        const points = pixels.map((pair) => pair.split(",").map(Number));
        return {
            replicate: +group.dataset.replicate,
            crossed: Boolean(group.lastChild.getAttribute("d")),
            x: points.map(([x]) => xaxis.p2d(x)),
            y: points.map(([, y]) => yaxis.p2d(y)),
            pixel: yaxis.p2d(0) - yaxis.p2d(1),
        };
    });
}"""
RECORD = """key => {
    window.seen = [];
    bandviz.on("view", ({name}) => name === "explore" && seen.push(
        [bandviz.scene.get(key), String(bandviz.plot.graph("main-plot")._fullLayout.yaxis.range)]));
}"""


def assert_traces_are_the_last_counted(page, less_truth=False):
    for drawn in page.wait_for_function(TRACES, polling=200).json_value():
        fit = bandviz.simulate(replicate=drawn["replicate"], **CUSP)
        shift = fit.sample.truth_at(fit.x) * less_truth
        assert_band_is_drawn(
            drawn, replace(fit.band, lower=fit.lower - shift, upper=fit.upper - shift)
        )
        assert drawn["crossed"] != fit.band.covers(fit.sample)


def pause(page):
    count(page, 100)
    page.click("#counter-play")


def test_the_traces_are_the_last_counted_bands_in_either_view_and_after_a_reload(visit):
    page = visit(LINK)
    pause(page)
    assert_traces_are_the_last_counted(page)
    page.check("#value-less_truth")
    settle(page)
    assert_traces_are_the_last_counted(page, less_truth=True)
    page.wait_for_url("**less_truth=true")
    page.reload()
    settle(page)
    assert not any(trace(page, "truth")["y"])
    pause(page)
    assert_traces_are_the_last_counted(page, less_truth=True)
    type_value(page, "sigma", 0.5)
    assert page.locator("#traces g").count() == 0


@pytest.mark.thorough
def test_with_reduced_motion_the_traces_stand_still_until_the_count_stops(visit):
    page = visit(LINK, reduced_motion="reduce")
    page.wait_for_selector("#traces g", state="attached")
    count(page, count(page)[0] + 300)
    drawn = page.locator("#traces g").evaluate_all("all => all.map((g) => +g.dataset.replicate)")
    assert drawn == list(range(36))
    pause(page)
    assert_traces_are_the_last_counted(page)


def play(page, key):
    """The value and the y range of each frame."""
    page.evaluate("seen.length = 0")
    page.click(f"#play-{key}")
    page.wait_for_selector(f"#play-{key}[aria-pressed=false]")
    return zip(*page.evaluate("seen"), strict=True)


def test_a_slider_plays_twice_on_still_axes_and_a_second_tab_shows_the_same(visit):
    page = visit(LINK + "&speed=30&mode=present")
    page.evaluate(RECORD, "alpha")
    fit = bandviz.simulate(**CUSP | {"alpha": 0.1})
    for expected in ([0.4, 0.3, 0.2, 0.1], played_values("alpha", fit.setup.method)):
        values, ranges = play(page, "alpha")
        assert list(values) == expected
        assert len(set(ranges)) == 1
        assert_band_is_drawn(page.evaluate(OUTLINE), fit.band)
    reps, hits = count(page, 1)
    assert hits == bandviz.count_coverage(reps=reps, **CUSP | {"alpha": 0.1}).hits
    page.wait_for_url("**alpha=0.1**")
    assert_band_is_drawn(visit("/?" + page.url.partition("?")[2]).evaluate(OUTLINE), fit.band)


def test_a_play_keeps_the_zoom_yields_to_the_hand_and_is_saved_as_a_gif(visit):
    page = visit("/?set=wavelet-ball&n=64&reps=20&zoom=0.2,0.8,-1,2")
    page.evaluate(RECORD, "n")
    page.click("#play-n")
    page.wait_for_function("seen.length")
    type_value(page, "sigma", 0.5)
    assert page.get_attribute("#play-n", "aria-pressed") == "false"
    assert {y_range for _, y_range in page.evaluate("seen")} == {"-1,2"}
    page.evaluate("bandviz.scene.update({n: 64})")
    with Image.open(io.BytesIO(save(page, "gif"))) as gif:
        assert gif.n_frames == len(range(5, 14)), "n runs over the powers of two from 32 to 8,192"


def pull(page, target, across, down):
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=4)
    page.mouse.up()
    settle(page)


def test_one_pull_of_a_handle_breaks_the_band(visit):
    page = visit("/")
    page.locator("#example-by-hand").dispatch_event("click")
    page.wait_for_selector(".handle")
    settle(page)
    wait_for_rest(page)
    reps, hits = count(page, 100)
    assert hits > 0.9 * reps
    pull(page, page.locator(".handle").nth(8), 4, -90)
    reps, hits = count(page, 100)
    assert hits < 0.3 * reps


def test_a_probe_is_moved_and_resized_by_mouse_keyboard_and_touch(visit):
    page = visit("/probes?probes=0.1 to 0.2, 0.7 to 0.9 minus 0.4 to 0.5", has_touch=True)
    wait_for_rest(page)
    grip = page.locator(".probe-grip").nth(2)
    tenth = grip.bounding_box()["width"]

    def assert_subtracts(start, end):
        settle(page)
        listed = page.evaluate("bandviz.scene.get('probes')")
        kept, _, block = listed.partition(" minus ")
        assert kept == "0.1 to 0.2, 0.7 to 0.9"
        assert [float(x) for x in block.split(" to ")] == pytest.approx([start, end], abs=0.004)
        expected = bandviz.probe(truth="peaks", set="pivot-ball", probes=block).table().iloc[0]
        heights = np.array(trace(page, "averages")["y"], dtype=float)
        assert np.isclose(heights, expected["low"], atol=1e-5).any()

    pull(page, grip, -tenth, 0)
    assert_subtracts(0.3, 0.4)
    pull(page, grip.locator("[data-end=end]"), tenth, 0)
    assert_subtracts(0.3, 0.5)
    for key in ("ArrowRight", "ArrowRight", "ArrowUp"):
        grip.press(key)
    assert_subtracts(0.31, 0.53)

    box, screen = grip.bounding_box(), page.context.new_cdp_session(page)
    for kind, moved in (("Start", 0), ("Move", 0.5), ("Move", 1), ("End", None)):
        place = {"x": box["x"] + tenth * (1 + (moved or 0)), "y": box["y"] + 50}
        points = [] if moved is None else [place]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert_subtracts(0.41, 0.63)
