"""Every prior's own solver against the dense one, which needs only the prior's covariance."""

import numpy as np
import pytest

from bandviz import Scene
from bandviz.model.designs import Observed
from bandviz.model.sample import Sample
from bandviz.priors.empirical import search_range
from bandviz.priors.registry import PRIORS, Brownian, Series, Spline

EVERY_PRIOR = [*(kind() for kind in PRIORS.values()), Brownian(start="free")]
EVERY_PRIOR += [Series(order=0.2, start="free"), Series(order=3, start="free")]


def sample_on(design):
    if design == "regular":
        return Scene(set="posterior", truth="f1", n=60, sigma=0.3).setup().sample()
    rng = np.random.default_rng(0)
    x, sigma = np.sort(rng.uniform(2, 7, 60)), rng.uniform(0.1, 0.5, 60)
    grid = np.union1d(x, np.linspace(1.5, 7.5, 200))
    return Sample(x, np.sin(2 * x) + sigma * rng.standard_normal(60), sigma, grid, Observed())


def variance_factor(prior, c, n):
    return c**2 * n if isinstance(prior, Spline) else c


@pytest.mark.parametrize("design", ["regular", "uneven"])
@pytest.mark.parametrize("prior", EVERY_PRIOR, ids=repr)
class TestAgainstTheDenseSolver:
    def test_mean_and_sd_everywhere(self, prior, design):
        sample = sample_on(design)
        fast = prior.posterior(sample, 9.0)
        dense = prior.dense_posterior(sample, variance_factor(prior, 9.0, sample.n), (1, 1))
        points = sample.grid[1:]
        # The spline's solver holds the curve on finitely many pieces.
        close = {"rtol": 0, "atol": 2e-4 if isinstance(prior, Spline) else 1e-7}
        np.testing.assert_allclose(fast.mean_at(points), dense.mean_at(points), **close)
        np.testing.assert_allclose(fast.sd_at(points), dense.sd_at(points), **close)
        np.testing.assert_allclose([fast.mean, fast.sd], [dense.mean, dense.sd], **close)

    @pytest.mark.parametrize("rule", ["likelihood", "risk"])
    def test_the_estimate_of_c(self, prior, design, rule):
        sample = sample_on(design)
        own_range = prior == Brownian() and design == "regular"
        span = search_range(sample.n) if own_range else (1, 1e8)
        span = prior.scale_range(sample) if isinstance(prior, Series) else span
        fast = variance_factor(prior, prior.posterior(sample, rule).c, sample.n)
        assert fast == pytest.approx(prior.dense_posterior(sample, rule, span).c, rel=0.01)

    def test_the_simultaneous_quantile_and_the_draws(self, prior, design):
        sample = sample_on(design)
        fast = prior.posterior(sample, 9.0)
        dense = prior.dense_posterior(sample, variance_factor(prior, 9.0, sample.n), (1, 1))
        points = np.union1d(sample.x, np.linspace(*sample.grid[[0, -1]], 200))
        judged = np.full(len(points), prior.everywhere) | np.isin(points, sample.x)
        for solver in (dense, fast):
            draws = solver.draws_at(points, 4000, np.random.default_rng(1))
            deviations = (draws - dense.mean_at(points))[:, judged] / dense.sd_at(points[judged])
            held = np.abs(deviations).max(axis=1) <= fast.simultaneous_quantile(0.9)
            assert held.mean() == pytest.approx(0.9, abs=0.02)


def test_a_free_start_covers_a_truth_that_the_pin_misses(cli_json):
    flags = "coverage", "--set", "posterior", "--truth", "parabola", "--reps", 200
    assert cli_json(*flags)["rate"] < 0.05
    assert cli_json(*flags, "--start", "free")["rate"] > 0.95
