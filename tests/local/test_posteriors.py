"""The linear-time posteriors against dense Gaussian conditioning on the prior's covariance."""

import numpy as np
import pytest
from scipy import optimize

from bandviz.priors.empirical import choose_scale
from bandviz.priors.local.brownian import BrownianSteps
from bandviz.priors.local.envelope import RoughFit, global_scale, window_sums
from bandviz.priors.local.integrated import IntegratedSteps
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.local.smooth import fit_variances
from bandviz.priors.spline import SplinePosterior

N = 30
JUMPS = np.exp(2 * np.random.default_rng(3).standard_normal(N - 1))


def with_jumps(data, c):
    return IntegratedSteps(data, c, JUMPS)


PRIORS = {BrownianSteps: 20.0, IntegratedSteps: 3000.0, with_jumps: 3000.0}


def sample(rho, gap=None):
    rng = np.random.default_rng(4)
    x = np.sort(rng.random(N))
    if gap:
        x[11:14] = x[10] + gap * np.arange(1, 4)
    sigma = np.exp(rng.uniform(-2, -0.5, (2, N)))
    y = np.sin(5 * x) + 2 * (x > 0.5) + sigma * rng.standard_normal((2, N))
    return Likelihood.of(3 + 7 * x, y, sigma, rho)


def scales(prior):
    return PRIORS[prior] * np.exp(np.random.default_rng(5).standard_normal((2, N - 1)))


class Dense:
    """f = a free level (or line) + independent shocks, in standard units, for one sample.

    Shocks sit at two Gauss–Legendre nodes of each cell, which is exact for both priors.
    """

    def __init__(self, prior, data, c, row, points=(), jumps=JUMPS):
        self.smooth, self.jumps = prior is not BrownianSteps, prior is with_jumps
        self.data, self.row = data, row
        x = self.unit(data.x)
        cuts = np.union1d(x, self.unit(np.asarray(points)))
        cells = np.diff(cuts)
        self.nodes = (
            cuts[:-1, None] + cells[:, None] * (0.5 + np.array([-1, 1]) / 12**0.5)
        ).ravel()
        self.step = np.clip(np.searchsorted(x, self.nodes) - 1, 0, N - 2)
        self.size = np.sqrt(np.broadcast_to(c, N - 1)[self.step] * np.repeat(cells, 2) / 2)
        self.jump_size = np.sqrt(jumps[self.step] * np.repeat(cells, 2) / 2)
        sd, lags = np.sqrt(data.variance[row]), np.abs(np.subtract.outer(range(N), range(N)))
        noise = np.outer(sd, sd) * data.rho[row] ** lags
        design, self.free = self.design(data.x), 1 + self.smooth
        penalty = np.diag(np.arange(design.shape[1]) >= self.free)
        precision = design.T @ np.linalg.solve(noise, design) + penalty
        self.covariance = np.linalg.inv(precision)
        weighted = np.linalg.solve(noise, data.y[row])
        self.shocks = self.covariance @ design.T @ weighted
        form = weighted @ (data.y[row] - design @ self.shocks)
        self.deviance = np.linalg.slogdet(precision)[1] + form

    def unit(self, points):
        return (points - self.data.x[0]) / np.ptp(self.data.x)

    def design(self, points, slope=False):
        t = self.unit(points)[:, None]
        if slope:
            return np.hstack([0 * t, t**0, (t > self.nodes) * self.size]) / np.ptp(self.data.x)
        if self.smooth:
            jumps = [(t > self.nodes) * self.jump_size] if self.jumps else []
            return np.hstack([t**0, t, np.maximum(t - self.nodes, 0) * self.size, *jumps])
        return np.hstack([t**0, (t > self.nodes) * self.size])

    def moments(self, points, slope=False):
        design = self.design(points, slope) * self.data.unit[self.row]
        level = 0 if slope else self.data.level[self.row]
        return level + design @ self.shocks, design @ self.covariance @ design.T

    def roughness(self):
        squares = self.shocks[self.free :] ** 2
        freedom = 1 - np.diag(self.covariance)[self.free :]
        # The steps of the slope come first, and then any of the level.
        parts = np.reshape([squares, freedom], (2, -1, len(self.step)))
        return np.array([[np.bincount(self.step, part) for part in each] for each in parts])


def roughness(fast):
    """(2, parts, R, n − 1), as `Dense.roughness` has it for one sample."""
    if isinstance(fast, BrownianSteps):
        return np.array(fast.roughness())[:, None]
    level = [fast.jumps * fast.level_scores] if np.any(fast.jumps) else []
    return np.stack([fast.c * fast.slope_scores, *level], axis=1)


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("gap", [None, 1e-12])
def test_moments_roughness_and_evidence(prior, gap):
    data, c = sample([0, 0.7], gap), scales(prior)
    fast, other = prior(data, c), prior(data, 5 * c)
    points = np.concatenate([np.linspace(2, 11, 41), [data.x[11:13].mean()]])
    for row in range(2):
        dense = Dense(prior, data, c[row], row, points)
        for part, slope in [(fast, False)] + (
            [(fast.slope, True)] if prior is IntegratedSteps else []
        ):
            for at, mean, sd in [
                (data.x, part.mean, part.sd),
                (points, part.mean_at(points), part.sd_at(points)),
            ]:
                expected, covariance = dense.moments(at, slope)
                np.testing.assert_allclose(mean[row], expected, atol=1e-4)
                np.testing.assert_allclose(sd[row], np.sqrt(np.diag(covariance)), rtol=1e-4)
        np.testing.assert_allclose(roughness(fast)[:, :, row], dense.roughness(), atol=1e-4)
        change = (sum(other.evidence()) - sum(fast.evidence()))[row]
        expected = Dense(prior, data, 5 * c[row], row).deviance - dense.deviance
        assert change == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("prior", PRIORS)
def test_draws_and_the_simultaneous_quantile(prior):
    both = sample(0.5)
    data, c = Likelihood.of(both.x, both.y[0], np.sqrt(both.variance[0]), 0.5), scales(prior)[:1]
    fast, rng = prior(data, c), np.random.default_rng(6)
    points = np.linspace(2.5, 10.5, 60)
    dense = Dense(prior, data, c[0], 0, points)
    mean, covariance = dense.moments(points)
    whitened = np.linalg.solve(
        np.linalg.cholesky(covariance), (fast.draws_at(points, 20_000, rng) - mean).T
    )
    np.testing.assert_allclose(whitened @ whitened.T / 20_000, np.eye(60), atol=0.04)
    for part, slope in [(fast, False)] + ([(fast.slope, True)] if prior is IntegratedSteps else []):
        draws = rng.multivariate_normal(np.zeros(N), dense.moments(data.x, slope)[1], 20_000)
        held = (np.abs(draws) <= part.simultaneous_quantile(0.95) * part.sd).all(axis=1).mean()
        # The tube formula is a bound, and is loose where the design is as coarse as this.
        assert 0.94 < held < (0.975 if dense.smooth and not slope else 0.96)


def test_window_sums():
    rng = np.random.default_rng(7)
    values, lengths = rng.random((2, 3, 20)), 10 ** rng.uniform(-14, 1, (3, 20))
    middles = np.cumsum(lengths, axis=1) - lengths / 2
    kernel = np.exp(-np.abs(middles[:, :, None] - middles[:, None]))
    expected = np.einsum("rij,krj->kri", kernel, values)
    np.testing.assert_allclose(window_sums(values, lengths), expected, rtol=1e-9)


def test_the_whole_brownian_fit():
    data = sample([0, 0.4])
    fit = RoughFit.of(data)
    centre, lower, upper = fit.band(0.9)
    for row, lift in enumerate([1, 1.4 / 0.6]):

        def dense(c, data=data, row=row):
            return Dense(BrownianSteps, data, c, row)

        start = optimize.minimize_scalar(lambda t: dense(np.exp(t)).deviance, bounds=(0, 16)).x
        c = np.full(N - 1, np.exp(start))
        for _ in range(8):
            squares, freedom = dense(c).roughness()[:, 0]
            typical, middles = freedom.sum() / (freedom / c).sum(), np.cumsum(freedom) - freedom / 2
            kernel = np.exp(-np.abs(middles[:, None] - middles) / 0.7)
            c = (kernel @ (squares * c) + 0.5 * typical) / (kernel @ freedom + 0.5)
            c = np.maximum(c, lift * 20 / N)
        # The fast fit starts from a rough global scale, which the rounds nearly forget.
        np.testing.assert_allclose(fit.scales[row], c, rtol=0.05)

        c, factor = fit.scales[row], 1.5 ** (1 / lift)
        mean, covariance = dense(factor * c).moments(data.x)
        plain, plain_covariance = dense(factor * np.minimum(c, fit.typical[row])).moments(data.x)
        sd, plain_sd = np.sqrt(np.diag(covariance)), np.sqrt(np.diag(plain_covariance))
        rest = data.level + data.unit * data.y - mean
        rest = Likelihood.of(data.x, rest, data.unit * np.sqrt(data.variance), data.rho)
        missed = dense(factor * c, rest).moments(data.x)[0]
        q = fit.posterior.simultaneous_quantile(0.9)[row]
        np.testing.assert_allclose(centre[row], mean, atol=1e-5)
        for side, limit in [(-1, lower), (1, upper)]:
            reach = np.clip(7 * (side * missed / sd - 0.25), 0, 2)
            expected = np.maximum(side * mean + (q + reach) * sd, side * plain + q * plain_sd)
            np.testing.assert_allclose(side * limit[row], expected, atol=1e-4)


def test_the_smooth_fits_variances():
    data, gaps = sample([0, 0.4]), sample(0).gaps
    found = fit_variances(data, jumps=True)
    for row in range(2):
        information = data.information[row, 0]
        b = start = global_scale(IntegratedSteps, data, 400 / data.information, 3.0)[row, 0]
        level, slope, noise = 12 * N / information, start, data.variance[row]
        a = level * np.maximum(noise[:-1], noise[1:]) / np.median(noise)
        for done in range(8):
            dense = Dense(with_jumps, data, slope + b, row, jumps=level + a)
            (r_b, r_a), (e_b, e_a) = dense.roughness() / [slope + b + 0 * gaps, level + a]
            freedom = (level + a) * e_a + (slope + b) * e_b
            middles = np.cumsum(freedom) - freedom / 2
            near_a, near_b = (np.exp(-abs(middles[:, None] - middles) / w) for w in (2.5, 3))
            toll, power = min((done + 1) / 3, 1), min(done + 1, 2)
            a = a * (near_a @ (a * r_a) / (near_a @ (a * e_a) + 1.9 * toll)) ** power
            b = b * (near_b @ (b * r_b) / (near_b @ (b * e_b) + toll)) ** power
            level *= (level * r_a.sum() / (level * e_a.sum() + 1.5 * toll)) ** power
            slope = max(slope * r_b.sum() / e_b.sum(), 400 / information)
        for fast, expected in zip(found, (level, a, slope, b), strict=True):
            np.testing.assert_allclose(fast[row], expected, rtol=1e-2, atol=1e-6)


def test_one_global_scale_gives_the_global_spline():
    rng = np.random.default_rng(8)
    x = np.sort(rng.random(150))
    y = np.sin(7 * x) + 0.3 * rng.standard_normal(150)
    data = Likelihood.of(x, y, 0.3)
    span = IntegratedSteps.scale_range(data)
    scale = choose_scale(lambda c: IntegratedSteps(data, c).evidence(), "likelihood", 1, span)
    posterior = IntegratedSteps(data, scale)
    expected = SplinePosterior.fit(x, y, 0.3, "likelihood", (x[0], x[-1]))
    np.testing.assert_allclose(posterior.mean[0], expected.mean_at(x).ravel(), atol=1e-3)
    np.testing.assert_allclose(posterior.sd[0], expected.sd_at(x).ravel(), rtol=1e-2)
