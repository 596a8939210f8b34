from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

import bandviz
from bandviz.catalogs.claims import ask
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.assuming.lipschitz import Lipschitz, LipschitzBands
from bandviz.sets.base import judge_each
from tests.support.bands import assert_honest, uneven
from tests.support.scenes import experiment_of

SIGNS = {"rising": 1, "falling": -1}


def extreme(cost, x, slopes, bounds):
    """The least of cost·f over curves on `x` with slopes in a range, by a linear programme."""
    rises, gaps = np.diff(np.eye(len(x)), axis=0), np.diff(x)
    limits = np.concatenate([max(slopes) * gaps, -min(slopes) * gaps])
    return linprog(cost, np.vstack([rises, -rises]), limits, bounds=bounds).fun


@pytest.mark.parametrize("trend", SIGNS)
def test_the_band_is_what_linear_programmes_give(trend):
    slopes = (0, 3 * SIGNS[trend])
    sample = experiment_of(Scene(n=20, sigma=0.2), Truth(lambda x: SIGNS[trend] * x**2)).sample()
    bands = LipschitzBands(sample, 0.95, trend)
    fit, smoother, knots = bands.fit(3), bands.smoother(3), bands.cells.knots
    weights = smoother.estimate(smoother.cells.sums(np.eye(20))).T
    for knot in (0, 1, 9, 20):
        error = np.append(0, weights[knot]) - np.eye(21)[knot]
        least, most = (s * extreme(s * error, knots, slopes, (-9, 9)) for s in (1, -1))
        estimate, noise = weights[knot] @ sample.y, fit.q * 0.2 * np.linalg.norm(weights[knot])
        assert fit.centre[knot] - fit.width[knot] == pytest.approx(estimate - most - noise)
        assert fit.centre[knot] + fit.width[knot] == pytest.approx(estimate - least + noise)

    corners = fit.envelope.corners()
    intervals = list(zip(fit.centre - fit.width, fit.centre + fit.width, strict=True))
    for place in (0.013, 0.28, 0.512, 0.99):
        at = np.searchsorted(knots, place)
        x, bounds = np.insert(knots, at, place), [*intervals[:at], (None, None), *intervals[at:]]
        edges = [s * extreme(s * np.eye(22)[at], x, slopes, bounds) for s in (1, -1)]
        assert np.ravel(fit.envelope.at(np.array([place]))) == pytest.approx(edges)
        assert [np.interp(place, corners, e) for e in fit.envelope.at(corners)] == pytest.approx(
            edges
        )


def test_on_any_design_it_is_the_band_for_half_the_constant_around_a_line():
    sample = uneven(Truth(np.sin)).sample()
    rising = Lipschitz(lipschitz=4, trend="rising").build(sample)
    level = Lipschitz(lipschitz=2).build(replace(sample, y=sample.y - 2 * sample.x))
    np.testing.assert_allclose(rising.upper, level.upper + 2 * sample.grid, atol=1e-7)
    np.testing.assert_allclose(rising.lower, level.lower + 2 * sample.grid, atol=1e-7)
    assert np.diff(rising.centre).min() > -1e-12
    assert rising.size < Lipschitz(lipschitz=4).build(sample).size


@pytest.mark.parametrize("trend", SIGNS)
@pytest.mark.parametrize("steps", [1, 4, 32])
def test_it_covers_staircases_at_the_edge_of_its_class(trend, steps):
    def stairs(x):
        whole, part = np.divmod(x * steps, 1)
        return SIGNS[trend] * 5 * (whole / 2 + np.minimum(part, 0.5)) / steps

    scene = Scene(set="lipschitz", lipschitz=5, trend=trend, n=64, sigma=0.1, level=0.8)
    assert_honest(scene, experiment_of(scene, Truth(stairs)), 300)


def test_the_count_agrees_with_the_built_bands_and_a_wrong_trend_is_named():
    scene = Scene(set="lipschitz", lipschitz=2, trend="rising", truth="wave", n=60, sigma=0.17)
    method, experiment = scene.setup().method, experiment_of(scene.replace(noise="estimated"))
    batch = experiment.batch(range(30))
    fast, slow = method.judge(batch), judge_each(method.build, batch)
    assert fast.hits.tolist() == slow.hits.tolist()
    np.testing.assert_allclose(fast.sizes, slow.sizes)
    assert "falls somewhere" in method.assumptions(experiment).text


def test_data_that_refute_the_trend_at_every_constant_support_no_claim():
    x = np.linspace(0, 1, 50)
    asked = bandviz.catalog(x, -10 * x, 0.01, trend="rising", claim="not-constant")
    assert {entry.status for entry in asked} == {"refuted"}
    assert (ask(asked.catalog).largest or 0) < asked.lower_bound
    asked = bandviz.catalog(x, -10 * x, 0.01, trend="falling", claim="not-constant")
    assert ask(asked.catalog).largest == np.inf
