from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from bandviz.scene import Scene
from tests.support.drawn import OUTLINE, assert_band_is_drawn
from tests.support.live import serving
from tests.support.pages import (
    add_latency,
    choose,
    count,
    drag,
    settle,
    trace,
    type_value,
    wait_for_rest,
)
from tests.support.scenes import outcomes_of


def paused_count(page, at_least):
    count(page, at_least)
    page.evaluate(
        """bandviz.byId("coverage").dataset.state === "running"
        && bandviz.byId("counter-play").click()"""
    )
    return count(page)


def y_range(page):
    return page.evaluate("bandviz.plot.graph('main-plot')._fullLayout.yaxis.range")


def test_a_drag_repaints_as_it_goes_with_still_axes_and_ends_on_the_last_value(visit, cli_json):
    page = visit("/", full_speed=True)
    page.evaluate("""() => {
        window.painted = [];
        const graph = bandviz.plot.graph("main-plot");
        graph.on("plotly_afterplot", () => bandviz.controls.dragging() && painted.push(
            [graph._fullData.find((t) => t.name === "band").y[0], ...graph._fullLayout.yaxis.range]
        ));
    }""")
    drag(page, "ell", 0.45, 0.99, seconds=2)
    settle(page)
    widths, *axis = np.transpose(page.evaluate("painted"))
    assert len(set(widths)) >= 5
    assert np.ptp(axis, axis=1).tolist() == [0, 0]
    fit = cli_json("fit", "--ell", page.input_value("#value-ell"))
    assert float(page.input_value("#value-ell")) > 15
    assert max(trace(page, "band")["y"]) == pytest.approx(max(fit["upper"]), rel=1e-5)


@pytest.mark.parametrize("latency", [0, 0.25])
def test_the_counter_equals_the_command_line(visit, cli_json, latency):
    page = visit("/?alpha=0.9", full_speed=True)
    add_latency(page, latency)
    count(page, 1)
    # Changed twice while batches are on their way.
    page.evaluate("bandviz.scene.update({alpha: 0.2})")
    type_value(page, "alpha", 0.5)
    reps, hits = paused_count(page, 1500)
    assert 0 < hits < reps
    assert hits == cli_json("coverage", "--alpha", 0.5, "--reps", reps)["hits"]
    page.wait_for_timeout(200 + 1000 * latency)
    assert count(page) == (reps, hits)


def test_the_data_sit_in_a_drag_where_their_markers_do_after_it(visit):
    page = visit("/?n=50")
    # The count's verdict would lengthen the sentence, and so move the plot in between.
    page.click("#counter-play")
    page.click("#counter-reset")
    page.hover("#control-ell [role=slider]")
    page.mouse.down()
    settle(page)
    extent = """selector => {
        const nodes = [...document.querySelectorAll(selector)];
        const boxes = nodes.map((node) => node.getBoundingClientRect());
        const [xs, ys] = [["left", "right"], ["top", "bottom"]].map(
            (sides) => boxes.flatMap((box) => sides.map((side) => box[side])));
        return [xs, ys].map((all) => (Math.min(...all) + Math.max(...all)) / 2);
    }"""
    hurried = page.evaluate(extent, "#main-plot path.dots")
    page.mouse.up()
    expect(page.locator("#main-plot path.dots")).to_have_count(0)
    assert page.evaluate(extent, "#main-plot .trace:first-child .point") == pytest.approx(
        hurried, abs=0.5
    )


def test_a_step_that_only_moves_the_curves_draws_the_librarys_band_and_data(visit):
    page = visit("/?set=lipschitz&truth=f1&n=60")
    page.click("#counter-play")
    page.click("#counter-reset")
    # A held button puts off the full redraw, which would hide a fault of the quick one.
    # As in a slider's drag, the axes stay still too.
    page.evaluate("bandviz.byId('sentence').dataset.drags = ''")
    page.hover("#sentence")
    page.mouse.down()
    page.evaluate("""() => {
        const animate = Plotly.animate;
        window.moves = 0;
        Plotly.animate = (...given) => (moves++, animate(...given));
    }""")
    dots = """() => {
        const {toValue} = bandviz.plot.geometry(bandviz.plot.graph("main-plot")).axis("y");
        const paths = [...document.querySelectorAll("#main-plot path.dots")];
        const heights = paths.flatMap((path) => path.getAttribute("d").match(/(?<=,)[-.\\d]+/g));
        return heights.map((height) => toValue(Number(height)));
    }"""
    for seed in range(1, 5):
        page.evaluate("seed => bandviz.scene.update({seed})", seed)
        settle(page)
        page.evaluate("bandviz.nextFrame()")
        setup = Scene(set="lipschitz", truth="f1", n=60, seed=seed).setup()
        outline = page.evaluate(OUTLINE)
        assert_band_is_drawn(outline, setup.method.build(setup.sample()))
        assert sorted(page.evaluate(dots)) == pytest.approx(
            sorted(setup.sample().y), abs=outline["pixel"]
        )
    assert page.evaluate("moves") >= 3


def test_two_users_do_not_disturb_each_other(visit, cli_json):
    first, second = visit("/?alpha=0.5&seed=1"), visit("/?alpha=0.5&seed=2")
    band = trace(first, "band")
    type_value(second, "n", 80)
    for page, flags in ((first, ["--seed", 1]), (second, ["--seed", 2, "--n", 80])):
        reps, hits = paused_count(page, 500)
        assert hits == cli_json("coverage", "--alpha", 0.5, "--reps", reps, *flags)["hits"]
    assert trace(first, "band") == band


def test_step_last_miss_and_reset(visit):
    page = visit("/?alpha=0.55")
    reps, _ = paused_count(page, 100)
    page.click("#last-miss")
    settle(page)
    last = np.flatnonzero(~outcomes_of(Scene(alpha=0.55), range(reps)).hits)[-1]
    expect(page.locator("#facts")).to_contain_text(f"Replicate {last:,}: missed")
    assert trace(page, "✕ miss")
    page.click("#counter-reset")
    assert count(page) == (0, 0)
    page.click("#counter-step")
    page.click("#counter-step")
    expect(page.locator("#facts")).to_contain_text("Replicate 1:")
    assert count(page)[0] == 2


def test_slow_pace_shows_each_sample_and_a_hidden_tab_rests(visit):
    page = visit("/?pace=slow")
    count(page, 2)
    expect(page.locator("#facts")).not_to_contain_text("Replicate 0:")
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hide, True)
    choose(page, "pace", "fast")
    page.wait_for_timeout(1200)
    resting, _ = count(page)
    assert resting < 20
    page.evaluate(hide, False)
    assert count(page, 500)[0] > resting


def test_the_counter_rests_once_more_replicates_add_nothing(visit):
    page = visit("/?n=10&set=pointwise&c=1", full_speed=True)
    expect(page.locator("#coverage")).to_have_attribute("data-state", "resting", timeout=60_000)
    assert count(page)[0] == 40_000
    choose(page, "pace", "slow")
    expect(page.locator("#facts")).to_contain_text("Replicate 40,00")


def test_the_slow_pace_waits_on_a_linked_or_typed_sample(visit):
    page = visit("/?truth=prior&c=1&set=posterior&replicate=4642&pace=slow")
    state = page.locator("#coverage")
    expect(state).to_have_attribute("data-state", "paused")
    expect(page.locator("#facts")).to_contain_text("Replicate 4,642")
    assert "replicate=4642" in page.url
    page.click("#counter-play")
    count(page, 1)
    type_value(page, "replicate", 77)
    expect(state).to_have_attribute("data-state", "paused")
    expect(page.locator("#facts")).to_contain_text("Replicate 77")
    choose(page, "pace", "fast")
    count(page, 50)


def test_c_shows_the_estimate_until_it_is_moved(visit, cli_json):
    page = visit("/")
    assert float(page.input_value("#value-c")) == pytest.approx(cli_json("fit")["c"], rel=5e-3)
    page.get_by_role("slider", name="Prior scale c").press("ArrowRight")
    assert isinstance(page.evaluate("bandviz.scene.get('c')"), float | int)
    page.select_option("#control-c select", "risk")
    settle(page)
    expected = cli_json("fit", "--c", "risk")["c"]
    assert float(page.input_value("#value-c")) == pytest.approx(expected, rel=5e-3)


def test_the_url_reproduces_the_view(visit):
    page = visit("/")
    choose(page, "set", "posterior")
    expect(page.locator("#control-ell")).to_be_hidden()
    type_value(page, "n", "1,500")
    page.click("#new-sample")
    page.wait_for_url("**replicate=1")
    settle(page)
    query = urlsplit(page.url).query
    assert dict(parse_qsl(query)) == {"set": "posterior", "n": "1500", "replicate": "1"}
    assert trace(visit(f"/?{query}"), "band") == trace(page, "band")


def test_bad_values_get_a_message_and_the_page_still_works(visit):
    page = visit("/?n=3&alpha=0.7&<b>x</b>=1")
    expect(page.locator("#notices")).to_contain_text("“Sample size n” must be a whole number")
    expect(page.locator("#notices")).to_contain_text("Unknown setting '<b>x</b>'")
    type_value(page, "alpha", "9")
    expect(page.locator("#control-alpha")).to_contain_text("α” must be a number from 0.1 to 2")
    assert page.evaluate("bandviz.scene.given()") == {"alpha": 0.7}
    assert len(trace(page, "data")["x"]) == 500


def test_a_zoom_outlives_a_change_until_a_double_click(visit):
    page = visit("/")
    whole = y_range(page)
    page.mouse.move(600, 220)
    page.mouse.down()
    page.mouse.move(800, 380, steps=4)
    page.mouse.up()
    zoomed = y_range(page)
    type_value(page, "alpha", 0.2)
    assert y_range(page) == zoomed != whole
    # A slow redraw between the clicks would part them by more than Plotly allows.
    expect(page.locator("#count-verdict")).not_to_be_empty()
    wait_for_rest(page)
    page.mouse.dblclick(700, 300, delay=30)
    page.wait_for_function(
        """span => {
            const [low, high] = bandviz.plot.graph("main-plot")._fullLayout.yaxis.range;
            return high - low > span;
        }""",
        arg=np.ptp(whole),
    )


def test_plot_and_counter_fit_a_projector_and_a_phone(visit):
    page = visit("/")
    for part in ("#main-plot", "#coverage-readout", "#sentence", "#control-ell"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("document.documentElement.scrollWidth <= 360")
    expect(page.locator("#main-plot")).to_be_in_viewport(ratio=1)


def test_the_page_keeps_its_picture_without_the_server_and_recovers(visit, cli_json):
    with serving(workers=1) as first:
        page = visit("/?alpha=0.5", at=first, tolerate="Failed to load resource")
        count(page, 1)
    band = trace(page, "band")
    page.evaluate("bandviz.scene.update({n: 60})")
    expect(page.locator("#notices")).to_contain_text("not answering")
    assert trace(page, "band") == band
    with serving(workers=1, port=urlsplit(first.url).port):
        settle(page)
        reps, hits = paused_count(page, 100)
        expect(page.locator("#notices")).to_be_empty()
    assert len(trace(page, "data")["x"]) == 60
    assert hits == cli_json("coverage", "--alpha", 0.5, "--n", 60, "--reps", reps)["hits"]


def test_a_shortfall_of_an_asymptotic_claim_names_the_small_n(visit):
    verdict = visit("/?n=30").locator("#count-verdict")
    expect(verdict).to_contain_text("n = 30 is too small")
