"""The free-level and spline posteriors against dense algebra, SciPy and their own draws."""

import numpy as np
import pytest
from scipy import interpolate, optimize

from bandviz import Scene
from bandviz.errors import InputError
from bandviz.priors.local.brownian import GlobalBrownian
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.spline import SplinePosterior


def sample(n=40, seed=0):
    rng = np.random.default_rng(seed)
    x = np.concatenate([[0], np.sort(rng.random(n - 2)), [1]])
    sigma = 0.1 + 0.6 * x
    return x, 3 + np.sin(6 * x) + sigma * rng.standard_normal(n), sigma


def free_level(x, y, sigma, c):
    return GlobalBrownian.fit(Likelihood.of(x, y, sigma), c)


def brownian(s, t):
    return np.minimum.outer(s, t)


def integrated(s, t):
    low, high = np.minimum.outer(s, t), np.maximum.outer(s, t)
    return low**2 * (3 * high - low) / 6


class Kriging:
    """Universal kriging with `free` polynomial terms, as one dense system."""

    def __init__(self, kernel, free, x, y, sigma, c):
        self.x, self.y, self.sigma, self.free = x, y, sigma, free
        self.kernel = lambda s, t: c * np.median(sigma) ** 2 * kernel(s, t)
        terms = np.vander(x, free)
        covariance = self.kernel(x, x) + np.diag(sigma**2)
        self.system = np.block([[covariance, terms], [terms.T, np.zeros((free, free))]])

    def at(self, points):
        cross = np.vstack([self.kernel(self.x, points), np.vander(points, self.free).T])
        weights = np.linalg.solve(self.system, cross)
        return self.y @ weights[: len(self.x)], self.kernel(points, points) - cross.T @ weights

    def likelihood(self):
        padded = np.pad(self.y, (0, self.free))
        return np.linalg.slogdet(self.system)[1] + padded @ np.linalg.solve(self.system, padded)

    def risk(self):
        mean, covariance = self.at(self.x)
        return np.sum(((self.y - mean) ** 2 + 2 * np.diag(covariance)) / self.sigma**2)


@pytest.mark.parametrize("c", [0.01, 5, 1e4])
@pytest.mark.parametrize("near_tie", [False, True])
def test_free_level_matches_kriging(c, near_tie):
    x, y, sigma = sample()
    if near_tie:
        x[20] = np.nextafter(x[19], 1)
    points = np.union1d(x, np.linspace(0, 1, 57))
    mean, covariance = Kriging(brownian, 1, x, y, sigma, c).at(points)
    posterior = free_level(x, y, sigma, c)
    np.testing.assert_allclose(posterior.mean_at(points)[0], mean, rtol=1e-9)
    np.testing.assert_allclose(posterior.sd_at(points)[0] ** 2, np.diag(covariance), rtol=1e-8)
    on = np.searchsorted(points, x)
    sd = np.sqrt(np.diag(covariance))[on]
    expected = covariance[on[:-1], on[1:]] / (sd[:-1] * sd[1:])
    np.testing.assert_allclose(posterior.neighbour_correlation[0], expected, atol=1e-8)


@pytest.mark.parametrize("c", [1, 16])
def test_spline_matches_kriging_and_scipy(c):
    x, y, sigma = sample()
    variance = c**2 * len(x)
    points = np.linspace(0, 1, 57)
    posterior = SplinePosterior.fit(x, y, sigma, c, (0, 1))
    _, covariance = Kriging(integrated, 2, x, y, sigma, variance).at(points)
    spline = interpolate.make_smoothing_spline(x, y, (np.median(sigma) / sigma) ** 2, 1 / variance)
    np.testing.assert_allclose(posterior.mean_at(points)[0], spline(points), atol=1e-4)
    np.testing.assert_allclose(posterior.sd_at(points)[0] ** 2, np.diag(covariance), rtol=1e-3)


@pytest.mark.parametrize("method", ["likelihood", "risk"])
@pytest.mark.parametrize("spline", [False, True])
def test_scale_minimises_the_dense_criterion(method, spline):
    x, y, sigma = sample()
    model = (integrated, 2) if spline else (brownian, 1)

    def criterion(log_c):
        return getattr(Kriging(*model, x, y, sigma, np.exp(log_c)), method)()

    scan = np.linspace(-2, 14, 65)
    start = scan[np.argmin([criterion(point) for point in scan])]
    best = optimize.minimize_scalar(criterion, bounds=(start - 0.3, start + 0.3)).x
    if spline:
        found = SplinePosterior.fit(x, y, sigma, method, (0, 1)).c.item() ** 2 * len(x)
    else:
        found = free_level(x, y, sigma, method).c.item()
    assert np.log(found) == pytest.approx(best, abs=0.01)


def test_draws_have_the_posterior_covariance():
    x, y, sigma = sample(12)
    points = np.union1d(x, np.linspace(0, 1, 9))
    mean, covariance = Kriging(brownian, 1, x, y, sigma, 5).at(points)
    posterior = free_level(x, y, sigma, 5)
    draws = posterior.draws_at(points, 40_000, np.random.default_rng(0))
    sd = np.sqrt(np.diag(covariance))
    np.testing.assert_allclose((draws.mean(axis=0) - mean) / sd, 0, atol=0.025)
    np.testing.assert_allclose((np.cov(draws.T) - covariance) / np.outer(sd, sd), 0, atol=0.03)


UNIFORM = np.sort(np.random.default_rng(0).random(120))
DESIGNS = {
    "random": UNIFORM,
    "pairs": np.sort(np.concatenate([UNIFORM[::2], UNIFORM[::2] + 1e-9])),
    "geometric": np.exp(12 * UNIFORM),
    "five": UNIFORM[::24],
    "tight clusters": np.sort(np.arange(120) % 8 + 0.001 * UNIFORM),
    "loose clusters": np.sort(np.arange(120) % 8 + 0.05 * UNIFORM),
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("c", [1, 30])
def test_the_band_holds_its_posterior_mass(design, c):
    x = DESIGNS[design]
    posterior = free_level(x, np.zeros(len(x)), np.linspace(0.1, 0.7, len(x)), c)
    q = posterior.simultaneous_quantile(0.95)
    draws = posterior.draws_at(x, 30_000, np.random.default_rng(1))
    # Four Monte Carlo errors, and the error of the formula itself.
    assert np.mean(np.abs(draws / posterior.sd).max(axis=1) <= q) == pytest.approx(0.95, abs=0.008)


def test_the_spline_band_holds_its_posterior_mass():
    x, y, sigma = sample()
    posterior, points = SplinePosterior.fit(x, y, sigma, 16, (0, 1)), np.linspace(0, 1, 300)
    draws = posterior.draws_at(points, 12_000, np.random.default_rng(1))
    largest = np.abs((draws - posterior.mean_at(points)) / posterior.sd_at(points)).max(axis=1)
    q = posterior.simultaneous_quantile(0.95)
    assert np.mean(largest <= q) == pytest.approx(0.95, abs=0.008)


def test_the_spline_refuses_detail_finer_than_its_knots():
    x = np.linspace(0, 1, 20_000)
    y = np.sin(2400 * x) + 0.01 * np.random.default_rng(0).standard_normal(len(x))
    with pytest.raises(InputError, match="prior brownian"):
        SplinePosterior.fit(x, y, 0.01, "likelihood", (0, 1))


@pytest.mark.parametrize("start", ["free", "pinned"])
def test_the_series_sd_by_transform_is_the_one_by_solving(start):
    setup = Scene(set="posterior", prior="series", design="random", n=60, start=start).setup()
    sample = setup.sample()
    posterior = setup.method.prior.posterior(sample, 3.0)
    # A few points at a time are too few for the transform.
    solved = np.hstack([posterior.sd_at(part) for part in np.array_split(sample.grid, 5)])
    np.testing.assert_allclose(posterior.sd_at(sample.grid), solved, rtol=1e-9)
