import base64
import re

import numpy as np
import plotly.graph_objects as go
import pytest

import bandviz
from bandviz.fitting.figures import band_figure
from bandviz.plotting.files import packed
from bandviz.plotting.look import PALETTES, Look
from bandviz.plotting.traces import data_points, thin
from bandviz.scene import Scene
from bandviz.web.app import create_app
from tests.support.scenes import experiment_of, method_of


def figure_of(**settings):
    scene = Scene(**settings)
    sample = experiment_of(scene).sample()
    return band_figure(sample, method_of(scene).build(sample), scene, Look())


def traces_of(**settings):
    return {trace["name"]: trace for trace in figure_of(**settings)["data"]}


def test_thinning_keeps_a_spike_of_one_point():
    x = np.linspace(0, 1, 100_001)
    y = np.sin(9 * x)
    y[31_234] = 7
    kept_x, kept_y = thin(x, y)
    assert len(kept_x) < 800
    assert kept_x[kept_y.argmax()] == x[31_234]


def test_the_density_counts_every_point_in_view():
    rng = np.random.default_rng(0)
    x, y = np.sort(rng.random(50_000)), rng.normal(size=50_000)
    counts = data_points(x, y, Look(), (-2, 3))["z"]
    expected, *_ = np.histogram2d(y, x, counts.shape, [(-2, 3), (x[0], x[-1])])
    np.testing.assert_array_equal(counts, expected)


def test_a_miss_is_marked_at_the_cusp_and_hidden_with_the_truth():
    assert 0.7 in traces_of(alpha=0.2)["✕ miss"]["x"]
    assert not {"truth", "✕ miss"} & traces_of(alpha=0.2, reveal=False).keys()


def test_nothing_is_marked_where_nothing_is_claimed():
    figure = figure_of(truth="cusp", alpha=1, sigma=0.05, ell=2)
    band = next(trace for trace in figure["data"] if trace["name"] == "band")
    assert band["y"][0] < 0.7, "the truth at x = 0 is above the band"
    assert "✕ miss" not in [trace["name"] for trace in figure["data"]]
    assert figure["layout"]["shapes"][0]["x1"] == pytest.approx(1 / np.sqrt(np.log(500)))


def drawn(fit):
    """A fit's traces by their names, and its labels by their words."""
    figure = fit.draw(Look())
    return {t["name"] or t.get("text"): t for t in figure["data"]}, figure["layout"]["yaxis"]


@pytest.mark.parametrize(
    ("settings", "mark", "words"),
    [
        ({"alpha": 0.2}, "✕ miss", "miss"),
        ({"set": "posterior", "alpha": 0.5, "sigma": 0.3}, "△ escape, not counted", None),
    ],
)
def test_an_escape_is_labelled_at_the_same_place_with_and_without_the_truth(settings, mark, words):
    plain, less = (drawn(bandviz.simulate(less_truth=on, **settings))[0] for on in (False, True))
    label = f"<b>{words or mark[2:]}</b>"
    assert plain[label]["x"] == less[label]["x"] == [0.7]
    np.testing.assert_array_equal(plain[mark]["x"], less[mark]["x"])
    assert not less[mark]["y"].any()


def test_the_band_less_the_truth_is_the_librarys_and_keeps_a_hidden_truth_hidden():
    fit = bandviz.simulate("f1", set="posterior", n=100, less_truth=True)
    traces, axis = drawn(fit)
    x, y = traces["band"]["x"], traces["band"]["y"]
    edges = np.array([np.interp(x, fit.x, edge) for edge in (fit.upper, fit.lower)])
    assert np.abs(edges - fit.sample.truth_at(x) - y).min(axis=0).max() < 1e-12
    assert axis["title"]["text"] == "y − truth"
    with pytest.warns(bandviz.UnusedSettingWarning, match="less_truth"):
        hidden = bandviz.simulate("f1", set="posterior", n=100, less_truth=True, reveal=False)
    np.testing.assert_array_equal(drawn(hidden)[0]["data"]["y"], fit.sample.y)


@pytest.mark.parametrize("settings", [{}, {"n": 20_000}, {"truth": "f1", "set": "posterior"}])
def test_the_band_and_the_truth_fill_the_height(settings):
    traces, axis = drawn(bandviz.simulate(**settings))
    held, (low, high) = np.append(traces["band"]["y"], traces["truth"]["y"]), axis["range"]
    assert low < held.min()
    assert held.max() < high
    assert np.ptp(held) > 0.75 * (high - low)


def test_a_users_data_stay_in_view_and_carry_the_answers():
    x = np.linspace(0, 1, 400)
    y = np.sin(np.pi * x) + np.random.default_rng(0).normal(0, 0.2, 400)
    fit = bandviz.fit(x, y)
    traces, axis = drawn(fit)
    assert axis["range"][0] < y.min() < y.max() < axis["range"][1]
    assert tuple(traces["peak"]["x"][:2]) == fit.peak
    assert "trough" not in traces, "the lowest point may be at either end"
    falls = traces["falls"]
    np.testing.assert_allclose(falls["y"], np.interp(falls["x"], fit.band.x, fit.band.centre))
    assert f"<b>{fit.lead.size}</b>" in traces


@pytest.mark.parametrize("n", [50, 5000])
def test_figures_are_valid_plotly(n):
    assert len(go.Figure(figure_of(n=n, alpha=0.2, draws=2)).data) == 8


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_packing_keeps_the_digits_that_a_plot_shows(offset):
    values = offset + np.linspace(0, 1, 100)
    spec = packed(values)
    unpacked = np.frombuffer(base64.b64decode(spec["bdata"]), spec["dtype"])
    np.testing.assert_allclose(unpacked, values, rtol=0, atol=1e-6)


def test_the_page_has_the_figures_colours():
    page = create_app("/").server.test_client().get("/").text
    for theme, palette in PALETTES.items():
        (block,) = re.findall(rf'data-bs-theme="{theme}"\] {{(.*?)}}', page)
        assert palette == dict(re.findall(r"--bv-(\w+): (#\w+)", block))
