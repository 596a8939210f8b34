from urllib.parse import urlencode

import numpy as np
import pytest

import bandviz
from bandviz.diagnostics.misses import MissRate
from bandviz.model.streams import Stream
from bandviz.scene import Scene
from tests.support.pages import choose, count, plot_box, settle, trace, type_value
from tests.support.studies import download_rows, finish, progress


def test_panels_open_one_at_a_time_and_cost_nothing_while_closed(visit):
    page = visit("/?alpha=0.4&reps=60")
    asked = []
    page.on("request", lambda request: "/api/panel" in request.url and asked.append(request))
    type_value(page, "n", 300)
    assert not asked

    page.click("#panel-misses")
    finish(page, "panel")
    expected = MissRate.of(Scene(alpha=0.4, n=300, reps=60)).run()
    assert page.inner_text("#panel-summary") == expected.summary()
    rates = [float(row["miss_rate"]) for row in download_rows(page, "panel")]
    assert rates == pytest.approx(expected.miss_rate)

    for name, charts in {"scale": 3, "coefficients": 2, "error": 1}.items():
        page.click(f"#panel-{name}")
        settle(page)
        assert page.locator("#panels .plot:visible").count() == charts
        assert page.locator("#control-panel [aria-pressed=true]").get_attribute("value") == name
    # This band has no tab for the pivot, but a link may name that panel.
    page.evaluate("bandviz.scene.update({panel: 'pivot'})")
    settle(page)
    assert page.locator("#panels .plot:visible").count() == 0
    assert page.is_visible("#panel-pivot[aria-pressed=true]")
    assert "balls with a pivot" in page.inner_text("#panel-summary")
    choose(page, "set", "pivot-ball")
    finish(page, "panel")
    assert trace(page, "N(0, 1)", "panel-plot-2")

    page.click("#panel-pivot")
    asked.clear()
    type_value(page, "n", 200)
    assert not asked
    assert page.locator("#panel-summary").is_hidden()


def test_the_slope_panel_draws_the_librarys_band_for_each_sample(visit):
    page = visit("/?truth=f1&n=100&sigma=0.3&panel=slope&reps=2")
    for replicate in (0, 3):
        type_value(page, "replicate", replicate)
        finish(page, "panel")
        band = bandviz.simulate("f1", n=100, sigma=0.3, replicate=replicate).slope.table()
        drawn = trace(page, "band for the slope", "panel-plot-0")["y"]
        assert drawn == pytest.approx([*band.upper, *band.lower[::-1]], abs=1e-4)


def test_a_click_moves_the_point_of_the_weights(visit):
    page = visit("/?panel=weights")
    box = plot_box(page, "panel-plot-0")
    page.mouse.click(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    page.wait_for_url("**at=0.2*")
    settle(page)
    weights = trace(page, "weights aᵢ(x)", "panel-plot-0")
    assert weights["x"][np.argmax(weights["y"])] == pytest.approx(0.25, abs=0.01)


def test_a_long_panel_and_the_counter_take_turns(visit):
    page = visit("/?panel=misses&n=20000&reps=100000", full_speed=True)
    done, _ = progress(page, "panel", "done > 0")
    reps, _ = count(page, 1)
    assert count(page, reps + 30)[0] > reps
    assert progress(page, "panel", f"done > {done + 30}")[0] > done


def test_prior_draws_and_the_posterior_of_c_are_the_librarys(visit):
    settings = {"set": "credible-ball", "c": "hierarchical", "n": 60}
    page = visit(f"/?{urlencode(settings)}&prior_draws=1&panel=scale")
    fit = bandviz.simulate(**settings)
    (expected,) = fit.ball.draw_prior(1, fit.sample.rng(Stream.CURVES))
    _, density = bandviz.ScaleChoice(Scene(**settings)).density
    for _ in range(2):
        finish(page, "panel")
        assert trace(page, "prior draws")["y"][:60] == pytest.approx(expected, abs=1e-5)
        drawn = trace(page, "posterior of c", "panel-plot-0")["y"]
        assert drawn[: len(density)] == pytest.approx(density, abs=1e-5)
        page.reload()
        settle(page)
