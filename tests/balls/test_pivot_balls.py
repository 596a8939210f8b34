from dataclasses import replace

import numpy as np
import pytest
import pywt
from scipy import optimize, stats

from bandviz.errors import InputError
from bandviz.scene import Scene
from bandviz.sets.balls.modulators import modulate, monotone_shrinkage
from bandviz.sets.balls.wavelet_ball import wavelet_levels
from tests.support.bands import assert_at_least
from tests.support.scenes import coverage_of, experiment_of, method_of, outcomes_of

Z95 = stats.norm.ppf(0.95)


def built(replicate=0, **settings):
    scene = Scene(**settings)
    sample = experiment_of(scene).sample(replicate)
    return scene, sample, method_of(scene).build(sample)


def cosine_matrix(n):
    basis = np.sqrt(2) * np.cos(np.pi * np.outer(np.arange(n), np.arange(n) + 0.5) / n)
    basis[0] = 1
    return basis


def risk(b, z, s2):
    return np.sum(s2 * b**2 + (1 - b) ** 2 * (z**2 - s2))


@pytest.mark.parametrize("seed", range(5))
def test_monotone_shrinkage_against_a_general_optimiser(seed):
    z = np.random.default_rng(seed).normal(size=12) + 6 / np.arange(1, 13)
    z[7] = 0
    best = optimize.minimize(
        risk,
        np.full(12, 0.5),
        (z, 1.0),
        method="SLSQP",
        bounds=[(0, 1)] * 12,
        constraints={"type": "ineq", "fun": lambda b: -np.diff(b)},
        tol=1e-12,
    )
    assert monotone_shrinkage(z[None] ** 2, np.ones(1))[0] == pytest.approx(best.x, abs=1e-4)


def test_optimism_is_steins_divergence_by_finite_differences():
    z = np.random.default_rng(0).normal(size=20) + 8 / np.arange(1, 21)

    def fit(rows):
        return modulate(rows, np.zeros(len(rows)), 20, np.full(len(rows), 0.7), monotone=True)

    nudge = 1e-6 * np.eye(20)
    divergence = np.trace(fit(z + nudge).estimate - fit(z - nudge).estimate) / 2e-6
    pivot = fit(z[None])
    assert pivot.optimism.item() > 0
    assert pivot.optimism == pytest.approx(2 * 0.7 * (divergence - pivot.freedom), rel=1e-5)


@pytest.mark.parametrize("n", [64, 75])
@pytest.mark.parametrize("noise", ["known", "estimated"])
def test_nested_ball_against_the_formula_with_dense_matrices(noise, n):
    settings = {"modulator": "nested", "radius": "published", "noise": noise}
    _, sample, ball = built(set="pivot-ball", truth="f2", n=n, sigma=0.4, **settings)
    basis, upper = cosine_matrix(n), np.arange(1, n + 1) > n / 2
    z = basis @ sample.y / n
    s2 = 0.4**2 / n if noise == "known" else np.mean(z[upper] ** 2)
    b = min(np.tril(np.ones((n, n))), key=lambda b: risk(b, z, s2))
    share = upper / upper.sum() * np.sum(1 - 2 * b) * (noise == "estimated")
    bias = np.sum((1 - b) ** 2 * (z**2 - s2))
    variance = 2 * s2**2 * np.sum((2 * b - 1 + share) ** 2) + 4 * s2 * max(bias, 0)
    assert ball.terms == b.sum()
    assert ball.centre == pytest.approx((b * z) @ basis)
    assert ball.radius**2 == pytest.approx(risk(b, z, s2) + Z95 * np.sqrt(variance))


@pytest.mark.parametrize("truth", ["f0", "f1", "f2"])
def test_default_ball_covers_for_little_more_radius(truth):
    scene = Scene(set="pivot-ball", truth=truth, n=1024)
    default = coverage_of(scene, 2000)
    published = coverage_of(scene.replace(radius="published"), 2000)
    assert default.rate >= 0.945
    assert default.rms_size <= 1.12 * published.rms_size
    assert default.mean_size <= 1.12 * published.mean_size


@pytest.mark.parametrize("name", ["pivot-ball", "wavelet-ball"])
def test_only_the_published_radius_is_ever_zero(name):
    scene = Scene(set=name, truth="f0", n=256)
    assert outcomes_of(scene, range(500)).sizes.min() > 0.1
    assert outcomes_of(scene.replace(radius="published"), range(500)).sizes.min() == 0


@pytest.mark.parametrize("name", ["pivot-ball", "wavelet-ball"])
def test_published_ball_covers_exactly_when_the_pivot_is_below_z(name):
    scene = Scene(set=name, truth="f2", n=128, radius="published")
    batch = experiment_of(scene).batch(range(200))
    hits = method_of(scene).judge(batch).hits
    assert 0 < hits.sum() < 200
    assert np.array_equal(method_of(scene).pivot_values(batch) <= Z95, hits)


@pytest.mark.parametrize("name", ["pivot-ball", "wavelet-ball"])
def test_estimated_noise_never_reads_the_given_sigma(name):
    scene, sample, ball = built(set=name, n=128, noise="estimated")
    assert method_of(scene).build(replace(sample, sigma=50.0)).radius == ball.radius


@pytest.mark.parametrize("noise", ["known", "estimated"])
def test_the_wavelet_ball_covers_a_strong_signal_that_the_published_radius_misses(noise):
    scene = Scene(set="wavelet-ball", truth="blocks", n=256, sigma=0.1, noise=noise)
    assert_at_least(coverage_of(scene, 1000).hits, 1000)
    assert coverage_of(scene.replace(radius="published"), 1000).rate < 0.85


@pytest.mark.parametrize("n", [16, 256])
def test_wavelet_transform_is_orthonormal(n):
    matrix = np.hstack(wavelet_levels(np.eye(n)))
    assert n * matrix @ matrix.T == pytest.approx(np.eye(n), abs=1e-9)


@pytest.mark.parametrize("rule", ["levelwise", "global", "universal"])
@pytest.mark.filterwarnings("ignore:Level value")
def test_wavelet_ball_against_a_search_over_thresholds(rule):
    n, settings = 256, {"thresholds": rule, "radius": "published"}
    _, sample, ball = built(set="wavelet-ball", truth="bumps", n=n, sigma=0.5, **settings)
    coarse, *details = pywt.wavedec(sample.y / 0.5, "sym8", "periodization", level=5)
    top = np.sqrt(2 * np.log(n))

    def sure(z, t):
        return np.sum(1 - 2 * (np.abs(z) <= t) + np.minimum(z**2, t**2))

    def threshold(z):
        tried = np.append(np.linspace(0.72 * top, top, 200), np.abs(z))
        return min(tried[(tried >= 0.72 * top) & (tried <= top)], key=lambda t: sure(z, t))

    chosen = {
        "levelwise": [threshold(z) for z in details],
        "global": [threshold(np.concatenate(details))] * 5,
        "universal": [top] * 5,
    }[rule]
    shrunk = [pywt.threshold(z, t, "soft") for z, t in zip(details, chosen, strict=True)]
    total = 8 + sum(sure(z, t) for z, t in zip(details, chosen, strict=True))
    assert ball.centre / 0.5 == pytest.approx(
        pywt.waverec([coarse, *shrunk], "sym8", "periodization")
    )
    assert (ball.radius / 0.5) ** 2 == pytest.approx(total / n + Z95 / np.sqrt(n / 2))


def test_wavelet_ball_names_the_nearest_powers_of_two():
    with pytest.raises(InputError, match="power of two, such as 256 or 512"):
        built(set="wavelet-ball", n=500)
