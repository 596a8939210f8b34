"""The O(n) posterior against dense Gaussian conditioning."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

from bandviz.priors import eigenbasis
from bandviz.priors.empirical import estimate_scale, search_range
from bandviz.priors.simultaneous import simultaneous_quantile
from bandviz.priors.zero_start import ZeroStartPosterior


def dense_posterior(y, sigma, c, points):
    x = np.arange(1, len(y) + 1) / (len(y) + 0.5)
    cross = c * np.minimum.outer(points, x)
    gain = np.linalg.solve(np.eye(len(x)) + c * np.minimum.outer(x, x), cross.T).T
    return gain @ y, sigma**2 * (c * np.minimum.outer(points, points) - gain @ cross.T)


def dense_criterion(y, c, method):
    x = np.arange(1, len(y) + 1) / (len(y) + 0.5)
    marginal = np.eye(len(y)) + c * np.minimum.outer(x, x)
    inverse = np.linalg.inv(marginal)
    if method == "likelihood":
        return y @ inverse @ y + np.linalg.slogdet(marginal)[1]
    return np.sum((inverse @ y) ** 2) + 2 * np.trace(np.eye(len(y)) - inverse)


def minimiser(criterion, n):
    grid = np.linspace(*np.log(search_range(n)), 60)
    best = np.argmin([criterion(np.exp(t)) for t in grid])
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, 59)]
    found = minimize_scalar(lambda t: criterion(np.exp(t)), bounds=bounds, options={"xatol": 1e-9})
    return np.exp(found.x)


def noisy_curve(n, seed, height=2.0):
    return height * np.sin(7 * eigenbasis.design(n)) + np.random.default_rng(seed).normal(size=n)


@given(st.integers(10, 150), st.floats(-6, 4), st.floats(-2, 1), st.integers(0, 99))
def test_mean_and_variance_match_dense_conditioning(n, log_c, log_sigma, seed):
    c, sigma, y = 10**log_c, 10**log_sigma, noisy_curve(n, seed)
    points = np.union1d(eigenbasis.design(n), np.linspace(0, 1, 41))
    mean, covariance = dense_posterior(y, sigma, c, points)
    posterior = ZeroStartPosterior.fit(y, sigma, c)
    np.testing.assert_allclose(posterior.mean_at(points)[0], mean, atol=1e-9, rtol=0)
    variance = posterior.sd_at(points)[0] ** 2
    np.testing.assert_allclose(variance / sigma**2, np.diag(covariance) / sigma**2, atol=1e-9)


def test_variance_at_the_middle_follows_the_chapters_asymptotics():
    variance = ZeroStartPosterior.fit(np.zeros(1000), 1, 1).sd_at(np.array([0.5])).item() ** 2
    assert variance / (0.5 * np.sqrt(1 / 1000)) == pytest.approx(0.9998, abs=5e-4)


@pytest.mark.parametrize("n", [10, 11, 26, 100, 128, 1000, 1024])
def test_transform_matches_the_eigenvectors(n):
    x, y = eigenbasis.design(n), noisy_curve(n, 0)
    vectors = np.sqrt(2 / (n + 0.5)) * np.sin(np.outer(np.arange(n) + 0.5, np.pi * x))
    np.testing.assert_allclose(eigenbasis.coefficients(y), vectors @ y, atol=1e-10)
    spectrum = np.linalg.eigvalsh(np.minimum.outer(x, x))[::-1]
    np.testing.assert_allclose(eigenbasis.eigenvalues(n), spectrum, rtol=1e-8)


@pytest.mark.parametrize("method", ["likelihood", "risk"])
@pytest.mark.parametrize(("n", "height"), [(10, 2), (26, 0), (60, 1), (150, 3), (60, 300)])
def test_estimated_scale_matches_the_dense_criterion(method, n, height):
    rows = np.array([noisy_curve(n, seed, height) for seed in range(3)])
    expected = [minimiser(lambda c, y=y: dense_criterion(y, c, method), n) for y in rows]
    np.testing.assert_allclose(estimate_scale(rows, method), expected, rtol=1e-5)


@pytest.mark.parametrize("method", ["likelihood", "risk"])
def test_pooling_eigenvalues_at_large_n_leaves_the_estimate(method):
    n = 30_000
    y = np.cumsum(np.random.default_rng(0).normal(size=n)) * 0.3 + noisy_curve(n, 1)
    energy, spectrum = eigenbasis.coefficients(y) ** 2, eigenbasis.eigenvalues(n)

    def criterion(c):
        d = 1 / (1 + c * spectrum)
        terms = d * energy - np.log(d) if method == "likelihood" else d**2 * energy + 1 - 2 * d
        return terms.sum()

    assert estimate_scale(y[None], method).item() == pytest.approx(
        minimiser(criterion, n), rel=1e-4
    )


def test_draws_have_the_posterior_covariance_between_design_points():
    y, points = noisy_curve(12, 0), np.linspace(0, 1, 30)
    mean, covariance = dense_posterior(y, 0.5, 8, points)
    draws = ZeroStartPosterior.fit(y, 0.5, 8).draws_at(points, 40_000, np.random.default_rng(0))
    largest = covariance.max()
    np.testing.assert_allclose(draws.mean(axis=0), mean, atol=4.5 * np.sqrt(largest / 40_000))
    np.testing.assert_allclose(
        np.cov(draws.T), covariance, atol=4.5 * largest * np.sqrt(2 / 40_000)
    )


@pytest.mark.parametrize(
    ("n", "c"), [(10, 1e-4), (10, 5), (100, 0.01), (100, 1e5), (400, 1), (400, 50)]
)
def test_simultaneous_quantile_holds_its_mass_of_dense_draws(n, c):
    _, covariance = dense_posterior(np.zeros(n), 1, c, eigenbasis.design(n))
    root = np.linalg.cholesky(covariance) / np.sqrt(np.diag(covariance))[:, None]
    draws = 30_000
    largest = np.abs(np.random.default_rng(0).normal(size=(draws, n)) @ root.T).max(axis=1)
    correlation = ZeroStartPosterior.fit(np.zeros(n), 1, c).chain.neighbour_correlation
    for level in (0.5, 0.8, 0.95, 0.99):
        mass = np.mean(largest <= simultaneous_quantile(correlation, level))
        assert mass == pytest.approx(level, abs=4 * np.sqrt(level * (1 - level) / draws))
