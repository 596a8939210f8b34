"""The engine, and the coverage that the Brownian sets claim."""

import numpy as np
import pytest
from scipy import stats

from bandviz.coverage.rate import wilson_interval
from bandviz.coverage.runner import Task
from bandviz.model.streams import Stream, generator, normals
from bandviz.model.truths import sine_series
from bandviz.priors.zero_start import ZeroStartPosterior
from bandviz.scene import Scene
from bandviz.sets.base import Method
from tests.support.scenes import coverage_of, experiment_of, method_of, outcomes_of


def standard_errors_from(result, level):
    return abs(result.rate - level) / np.sqrt(level * (1 - level) / result.reps)


@pytest.mark.parametrize(("n", "c", "level"), [(500, 1, 0.95), (30, 20, 0.8), (20_000, 1, 0.8)])
def test_posterior_band_covers_truths_from_its_prior_at_its_level(n, c, level):
    scene = Scene(set="posterior", truth="prior", n=n, c=c, level=level, sigma=0.4)
    assert standard_errors_from(coverage_of(scene, 10_000 if n < 1000 else 700), level) < 3.5


def test_pointwise_intervals_cover_each_point_but_not_the_curve():
    scene = Scene(set="pointwise", truth="prior", c=1)
    assert coverage_of(scene, 1000).rate < 0.1
    experiment = experiment_of(scene)
    samples = map(experiment.sample, range(300))
    missed = [method_of(scene).build(s).misses(s).sum() / s.n for s in samples]
    assert np.mean(missed) == pytest.approx(0.05, abs=3.5 * stats.sem(missed))


# The reference ranges span three draws of the signs, each from 400 replicates.
@pytest.mark.parametrize(
    ("method", "alpha", "low", "high"),
    [
        ("likelihood", 0.2, 0, 0),
        ("likelihood", 0.4, 0.07, 0.12),
        ("likelihood", 0.6, 0.88, 0.95),
        ("likelihood", 0.8, 0.99, 1),
        ("likelihood", 1, 1, 1),
        ("likelihood", 2, 1, 1),
        ("risk", 0.2, 0, 0),
        ("risk", 0.4, 0.02, 0.06),
        ("risk", 0.6, 0.53, 0.64),
        ("risk", 0.8, 0.91, 0.96),
        ("risk", 1, 0.98, 1),
        ("risk", 2, 0.98, 1),
    ],
)
def test_band_3_4_agrees_with_the_reference_table(method, alpha, low, high):
    ours = coverage_of(Scene(n=1000, c=method, alpha=alpha), 2000).interval
    assert ours[1] >= wilson_interval(round(400 * low), 400)[0]
    assert ours[0] <= wilson_interval(round(400 * high), 400)[1]


def test_a_cusp_between_design_points_is_judged():
    scene = Scene(alpha=0.4, n=100)
    batch = experiment_of(scene).batch(range(500))
    outcomes = method_of(scene).judge(batch)
    error = np.abs(ZeroStartPosterior.fit(batch.y, 1.0, "likelihood").mean - batch.truth)
    on_the_design = error[:, batch.x >= 1 / np.sqrt(np.log(100))].max(axis=1) <= outcomes.sizes
    assert on_the_design[outcomes.hits].all()
    assert outcomes.hits.mean() < on_the_design.mean() - 0.2


@pytest.mark.parametrize("name", ["sniekers", "sniekers-design", "posterior", "pointwise"])
@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0.55, "n": 200},
        {"n": 10, "sigma": 0.3, "c": "risk"},
        {"truth": "prior", "c": 9, "n": 25, "level": 0.7},
        {"truth": "f2", "n": 64, "noise": "estimated", "ell": 1.5},
    ],
)
def test_batched_judging_equals_building_each_band(name, settings):
    scene = Scene(set=name, **settings)
    batch = experiment_of(scene).batch(range(60))
    fast, slow = method_of(scene).judge(batch), Method.judge(method_of(scene), batch)
    np.testing.assert_array_equal(fast.hits, slow.hits)
    np.testing.assert_allclose(fast.sizes, slow.sizes, rtol=1e-9)


def test_a_replicate_does_not_depend_on_its_batch():
    scene = Scene(alpha=0.5, seed=7)
    whole = outcomes_of(scene, range(300)).hits
    pieces = [outcomes_of(scene, range(a, b)).hits for a, b in [(0, 1), (1, 77), (77, 300)]]
    np.testing.assert_array_equal(np.concatenate(pieces), whole)
    assert 0 < whole.sum() == coverage_of(scene, 300).hits < 300


def test_a_slice_of_no_time_still_makes_progress():
    task = Task(experiment_of(Scene()), lambda batch: np.c_[batch.replicates])
    assert task.rows(range(5, 5000), seconds=0).tolist() == [[5]]


def test_noise_stays_fixed_as_settings_move_and_changes_with_the_seed():
    def noise(**settings):
        sample = experiment_of(Scene(**settings)).sample(3)
        return (sample.y - sample.truth_at(sample.x))[:50] / sample.sigma

    np.testing.assert_allclose(noise(), noise(n=70, alpha=0.3, sigma=2), atol=1e-12)
    assert not np.allclose(noise(), noise(seed=1))
    fresh = generator(5, 9, Stream.NOISE).standard_normal(11)
    np.testing.assert_array_equal(normals(5, range(8, 10), 11)[1], fresh)


def test_prior_truths_are_brownian_between_design_points():
    experiment = experiment_of(Scene(truth="prior", c=4, sigma=0.5, n=10))
    at = np.searchsorted(experiment.grid, [0.04, 0.33, 0.36, 1.0])
    paths = Task(experiment, lambda batch: batch.truth_on_grid[:, at]).rows(range(2000))
    x = experiment.grid[at]
    steps = np.diff(paths, prepend=0) / np.sqrt(np.diff(x, prepend=0))
    np.testing.assert_allclose(np.cov(steps.T), np.eye(4), atol=4 * np.sqrt(2 / 2000))


def test_sine_series_equals_its_sum():
    weights, x = np.array([1.0, -0.5, 0.25]), np.linspace(0, 1, 37)
    direct = np.sqrt(2) * np.sin(np.pi * np.outer(x, [0.5, 1.5, 2.5])) @ weights
    np.testing.assert_allclose(sine_series(weights)(x), direct, atol=1e-9)


def test_wilson_interval_matches_scipy():
    for hits in (0, 188, 200):
        expected = stats.binomtest(hits, 200).proportion_ci(method="wilson")
        assert wilson_interval(hits, 200) == pytest.approx(tuple(expected), abs=1e-7)
