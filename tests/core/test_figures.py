import base64
import re

import numpy as np
import plotly.graph_objects as go
import pytest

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
