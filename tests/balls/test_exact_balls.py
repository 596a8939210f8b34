import numpy as np
import pytest
from scipy import fft, optimize, stats

from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.balls.baraud import squared_radius, subspace_radii
from tests.support.scenes import coverage_of, experiment_of, method_of


def test_baraud_radii_match_the_reference_tables():
    dimensions, radii = subspace_radii(1024, 512, 0.95)
    assert list(dimensions) == [2**k for k in range(11)]
    table = [192.4, 192.3, 192.3, 193.7, 198.6, 210.8, 238.1, 295.9, 415.2, 657.7, 1145.9]
    assert 1024 * radii**2 == pytest.approx(table, abs=0.05)
    second = [squared_radius(1000, 2 ** (k + 1) + 1, 0.1 / 2**k, 0.2) for k in range(1, 9)]
    table = [118.0, 135.7, 155.5, 181.5, 222.0, 292.7, 425.0, 681.2]
    assert second == pytest.approx(table, abs=0.05)


def accept_and_miss(n, dimension, rho2, bias):
    accepted = stats.ncx2.cdf(stats.chi2.ppf(0.9, n - dimension), n - dimension, bias)
    return accepted * stats.chi2.sf(rho2 - bias, dimension)


@pytest.mark.parametrize(("n", "dimension"), [(10, 4), (200, 1), (200, 16), (5000, 2048)])
def test_baraud_radius_spends_its_error_and_no_more(n, dimension):
    rho2 = squared_radius(n, dimension, 0.01)
    worst = accept_and_miss(n, dimension, rho2, np.linspace(1e-9, rho2, 20_000)).max()
    assert 0.0095 < worst <= 0.01


@pytest.mark.parametrize("dimension", [1, 8, 64])
def test_baraud_covers_the_least_favourable_functions(dimension):
    n = 256
    dimensions, radii = subspace_radii(n, n // 2, 0.95)
    rho2 = n * radii[list(dimensions).index(dimension)] ** 2
    biases = np.linspace(1e-9, rho2, 2000)
    worst = biases[accept_and_miss(n, dimension, rho2, biases).argmax()]
    # Smaller subspaces are rejected outright; the worst bias hides outside all of them.
    coefficients = np.zeros(n)
    coefficients[[dimension - 1, n - 1]] = 100, np.sqrt(worst)
    x, values = np.arange(1, n + 1) / n, fft.idct(coefficients, norm="ortho")
    experiment = Experiment(x, Truth(lambda at: np.interp(at, x, values)), 1.0, 0)
    result = coverage_of(Scene(set="baraud-ball", n=n), 4000, experiment)
    assert 0.95 <= result.rate < 1


@pytest.mark.parametrize(("truth", "sigma"), [("f1", 1), ("f2", 0.5), ("bumps", 0.01)])
def test_baraud_takes_the_smallest_accepted_ball(truth, sigma):
    n, scene = 128, Scene(set="baraud-ball", n=128, truth=truth, sigma=sigma)
    sample = experiment_of(scene).sample()
    ball = method_of(scene).build(sample)
    dimensions, radii = subspace_radii(n, n // 2, 0.95)
    basis = np.cos(np.pi * np.outer(np.arange(n) + 0.5, np.arange(n)) / n)
    fits = {d: basis[:, :d] @ optimize.lsq_linear(basis[:, :d], sample.y).x for d in dimensions}
    accepted = {
        d: radius
        for d, radius in zip(dimensions, radii, strict=True)
        if d == n or np.sum((sample.y - fits[d]) ** 2) <= sigma**2 * stats.chi2.ppf(0.9, n - d)
    }
    chosen = min(accepted, key=accepted.get)
    assert ball.facts["accepted"] == ", ".join(map(str, accepted))
    assert (ball.terms, ball.radius) == (chosen, pytest.approx(sigma * accepted[chosen]))
    assert ball.centre == pytest.approx(fits[chosen], abs=1e-8)


def test_chi2_ball_covers_at_its_level():
    result = coverage_of(Scene(set="chi2-ball", n=1024, truth="doppler"), 4000)
    assert result.rate == pytest.approx(0.95, abs=3 * 0.0034)
    assert result.rms_size**2 == pytest.approx(1.074, abs=5e-4)
