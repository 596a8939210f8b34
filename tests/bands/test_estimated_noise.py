"""With the noise estimated, each set still reaches its level."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bandviz.model.noise_estimate import SecondDifferences
from bandviz.model.observations import Observations
from bandviz.model.truths import TRUTHS
from bandviz.scene import Scene
from bandviz.sets.assuming.lipschitz import lipschitz_lower_bound
from bandviz.sets.balls.pivot import simultaneous_z
from tests.support.bands import assert_at_least
from tests.support.estimated_noise import hits_on_data
from tests.support.scenes import coverage_of, experiment_of


@pytest.mark.parametrize(
    "settings",
    [
        *({"set": name} for name in ("bonferroni", "monotone", "convex", "pretest", "tube")),
        {"set": "lipschitz", "lipschitz": 200},
        {"set": "cosine", "terms": 4},
        {"set": "besov", "besov": 100, "n": 16},
        {"set": "pivot-ball", "truth": "f2"},
        {"set": "pivot-ball", "truth": "f2", "modulator": "nested"},
        {"set": "wavelet-ball", "n": 16},
        {"set": "baraud-ball"},
        {"set": "chi2-ball"},
    ],
    ids=str,
)
def test_a_small_simulation(settings):
    scene = Scene(**{"n": 10, "truth": "f0", "noise": "estimated"} | settings)
    assert_at_least(coverage_of(scene, 500).hits, 500)


@pytest.mark.parametrize("name", ["bonferroni", "monotone", "lipschitz"])
def test_a_band_on_a_users_data(name):
    scene = Scene(set=name, lipschitz=0, level=0.99)
    assert_at_least(hits_on_data(scene, np.zeros_like, 20, 300), 300, 0.99)


@pytest.mark.parametrize("reading", [{"given": True}, {}, {"ties": 2}], ids=str)
def test_the_pivot_ball_on_a_users_data_with_jumps(reading):
    curve = TRUTHS["f2"]().truth().function
    assert_at_least(hits_on_data(Scene(set="pivot-ball"), curve, 60, 300, **reading), 300)


@pytest.mark.parametrize("name", ["pivot-ball", "baraud-ball"])
def test_spikes_are_not_taken_for_noise(name):
    curve = TRUTHS["bumps"]().truth().function
    assert_at_least(hits_on_data(Scene(set=name), curve, 100, 300, even=True), 300)


def test_the_pivot_ball_on_a_fitted_curve():
    x, scene = np.arange(120), Scene(set="pivot-ball")
    observations = Observations.of(x, np.random.default_rng(0).normal(np.sin(x / 9), 0.2))
    assert_at_least(coverage_of(scene, 300, experiment_of(scene, observations)).hits, 300)


def test_the_lower_bound_on_the_slope():
    experiment = experiment_of(Scene(set="lipschitz", truth="f0", n=10, noise="estimated"))
    bounds = [lipschitz_lower_bound(experiment.sample(k), 0.95) for k in range(400)]
    assert_at_least(bounds.count(0), 400)


def test_degrees_of_freedom_against_the_variance_of_the_estimates():
    y = np.random.default_rng(0).normal(size=(20_000, 150))
    few = SecondDifferences(12)
    assert 2 / np.var(few(y[:, :12]) ** 2) == pytest.approx(few.freedom.overall, rel=0.05)
    estimator = Observations.of(np.arange(150), y[0]).estimator(correlated=False)
    simulated = 2 / np.var(estimator(y) ** 2, axis=0).mean()
    assert simulated == pytest.approx(estimator.freedom.local, rel=0.1)


@pytest.mark.parametrize("from_ties", [0, 1])
def test_added_variance_against_simulation(from_ties):
    n, (y, other) = 200, np.random.default_rng(0).normal(size=(2, 10_000, 200))
    estimator = SecondDifferences(n)
    estimate = estimator(other if from_ties else y)[:, 0] ** 2
    added = replace(estimator.freedom, from_ties=from_ties).added_variance(np.array(n))
    assert np.var(np.sum(y**2, axis=1) - n * estimate) == pytest.approx(2 * n + added, rel=0.1)


def test_the_simultaneous_z_against_simulated_nested_pivots():
    n, choices = 400, 50
    squares = np.random.default_rng(0).normal(size=(10_000, n)) * np.sqrt(2)
    pivots = 2 * np.cumsum(squares[:, :choices], axis=1) - squares.sum(axis=1, keepdims=True)
    needed = np.quantile(pivots.max(axis=1) / np.sqrt(2 * n), 0.95)
    assert stats.norm.ppf(0.95) + 0.3 < needed < simultaneous_z(n, choices, 0.95) < needed + 0.5
    assert simultaneous_z(n, 1, 0.95) == pytest.approx(stats.norm.ppf(0.95))
